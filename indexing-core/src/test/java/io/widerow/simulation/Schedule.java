package io.widerow.simulation;

import com.google.common.collect.Iterables;
import io.widerow.error.UniqueViolationException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.store.Intent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The story of one seed: a calm or a stormy run, a recovery, and what must be true after each. */
final class Schedule {
  /** Close together, so that timestamps tie with each other and with raised versions. */
  static final List<Integer> OFFSETS = List.of(5, 10, 11, 12, 13, 20, 21, 30, 40);

  private static final long LONGEST_LIFE = 200;
  private static final long LAST_UNINDEXED_WRITE = Scheduler.START + 20;

  private final Simulation world;
  private final Scheduler dice;
  private final Workload workload;
  private final List<Client> clients = new ArrayList<>();
  private boolean late;
  private boolean movedAfterAnExpiry;
  private long latest = Scheduler.START + Collections.max(OFFSETS);

  private Schedule(Simulation world) {
    this.world = world;
    dice = world.scheduler;
    workload = new Workload(world.scenario, dice);
    world.ignoresDefaultTtl = !world.scenario.isUnique() && dice.chance(0.2);
  }

  /** Throws a {@link Violation} if a promise breaks. */
  static void run(Simulation world) {
    Schedule schedule = new Schedule(world);
    if (schedule.dice.chance(0.1)) {
      schedule.calm();
    } else {
      schedule.stormy();
    }
  }

  /** With no fault and no race, nothing stale stays, and nobody has to ask. */
  private void calm() {
    List<Client> writers = List.of(world.newClient(0), world.newClient(0));
    for (int i = 0; i < 5; i++) {
      world.alone(write(dice.anyOf(writers), nextTimestamp(), false));
      // So that the next write is later than a conditional one, whose clock is the server's.
      world.sleep(workload.conditional > 0 ? 2 * Client.MAX_SKEW / Scheduler.SECOND + 1 : 0);
      if (workload.hasTtls()) {
        world.sleep(dice.oneOf(0, 2, 30));
      } else {
        world.oracle.checkNothingStale("after a write", index -> true);
      }
    }
    world.sleep(LONGEST_LIFE);
    world.oracle.checkNothingStale("after expiry", this::expiresByItself);
    if (workload.hasTtls()) {
      world.scenario.keys.forEach(entity -> world.alone(world.backfill(writers.get(0), entity)));
      world.oracle.checkNothingStale("after expiry and a settle", index -> true);
    }
  }

  /**
   * Where some cells have a TTL and others none, the library is not told when one element of a
   * collection goes, or a row as a whole. Those rows wait for a settle, as do those of any
   * collection on a server that hides its TTL.
   */
  private boolean expiresByItself(BoundIndex index) {
    if (world.hidesCollectionTimes && index.inputs().stream().anyMatch(Column::isMultiCell)) {
      return false;
    } else if (index.followsExistence()
        && world.history.writes.stream()
            .anyMatch(
                write ->
                    write.condition != null
                        || (write.change.ttlIsDefault()
                            && write.change.edits().stream()
                                .allMatch(edit -> edit.value() == null)))) {
      // Only a plain write passes on when the row will go, and a default TTL must show in a cell.
      return false;
    }
    return !(index.followsExistence() || index.keyInputs().stream().anyMatch(Column::isMultiCell))
        || world.history.writes.stream()
                .map(write -> write.change)
                .filter(change -> change.kind() != Change.Kind.DELETE)
                .map(
                    change ->
                        change.ttl() > 0 && !(change.ttlIsDefault() && world.ignoresDefaultTtl))
                .distinct()
                .count()
            < 2;
  }

  private void stormy() {
    EntityKey first = world.scenario.keys.get(0);
    boolean bypassed = !world.scenario.isUnique() && dice.chance(0.15);
    late = !world.scenario.isUnique() && !bypassed && dice.chance(0.15);
    if (bypassed || late) {
      world.indexes = world.scenario.bind(late ? LAST_UNINDEXED_WRITE : Scheduler.START + 10);
    }
    Client steward = world.newClient(0);
    if (late) {
      world.oracle.building = true;
      steward.startWithOldView();
    }
    if (bypassed) {
      world.bypass(workload.change(first), Scheduler.START + 10);
    } else if (dice.chance(0.9)) {
      world.alone(world.write(steward, workload.save(first), Scheduler.START + 10));
    }
    boolean faulty = dice.chance(0.5);
    storm(steward, faulty);
    if (world.oracle.building) {
      world.alone(build(world.newClient(0)));
    }
    if (dice.chance(0.65)) {
      if (!faulty
          && !world.hasFailedWrite
          && world.oracle.unindexed.isEmpty()
          && dice.chance(0.5)) {
        checkDeleteLeavesNothing(steward, dice.chance(0.3));
      } else if (faulty && dice.chance(0.3)) {
        checkDeleteRemovesIntents(first);
      }
      return;
    }
    world.database.synchronise();
    world.check();
    Client rescuer = world.newClient(0);
    if (world.scenario.isUnique() && dice.chance(0.7)) {
      checkNobodyIsBlocked(rescuer);
    }
    recover(rescuer);
    checkReadRepair(rescuer, faulty);
    if (dice.chance(0.2) && !world.scenario.isUnique()) {
      checkRepairOfABypass(rescuer, first);
    }
    repairPastTheHorizon(rescuer);
  }

  private void storm(Client steward, boolean faulty) {
    world.network.spread = dice.oneOf(0.0, 0.3, 0.8);
    world.network.failureRate = faulty ? dice.oneOf(0.0, 0.05) : 0;
    boolean byClock = !late && dice.chance(0.25);
    List<CompletableFuture<Void>> scripts = new ArrayList<>();
    for (int i = dice.oneOf(2, 2, 3, 3, 4); i > 0; i--) {
      // The steward comes back with the ledger id that it has used before.
      Client client =
          i == 1 && dice.chance(0.5)
              ? steward
              : world.newClient(
                  byClock ? dice.random.nextLong(-Client.MAX_SKEW, Client.MAX_SKEW) : 0);
      if (late && dice.chance(0.5)) {
        client.startWithOldView();
      }
      clients.add(client);
      scripts.add(script(client, dice.oneOf(1, 1, 1, 2, 3), () -> operation(client, byClock)));
    }
    boolean moving = dice.chance(0.4);
    if (moving) {
      addMoversAndAReader(scripts);
    }
    if (late) {
      Client builder = world.newClient(0);
      // It starts after a few steps of the others, or many.
      var unused =
          world.watch(
              Futures.inTurn(
                      Collections.nCopies(dice.oneOf(0, 2, 5), builder),
                      some -> some.delay(Duration.ZERO))
                  .thenCompose(done -> build(builder)));
    }
    double troubleRate = faulty ? 0.02 : 0;
    double pauseRate = workload.hasTtls() ? dice.oneOf(0.0, 0.04) : 0;
    dice.run(
        dice.oneOf(0.05, 0.15, 0.35),
        () -> {
          world.check();
          if (dice.chance(troubleRate)) {
            trouble(dice.anyOf(clients));
          } else if (dice.chance(pauseRate)) {
            world.sleep(dice.oneOf(1, 4, 25));
          }
        });
    for (int i = 0; i < clients.size(); i++) {
      Violation.unless(
          clients.get(i).isDead() || scripts.get(i).isDone(), () -> "an operation never ends");
    }
    world.network.spread = 0;
    world.network.failureRate = 0;
    if (moving) {
      world.moves.finishAll();
      movedAfterAnExpiry = world.history.hasExpiredFor(Client.TTL_MARGIN.toSeconds());
    }
  }

  /** A mover is a client of its own, or one that writes too. */
  private void addMoversAndAReader(List<CompletableFuture<Void>> scripts) {

    dice.stallRate = dice.oneOf(0.0, 0.02);
    for (int i = dice.oneOf(1, 2); i > 0; i--) {
      Client writer = dice.anyOf(clients);
      Client mover = late || dice.chance(0.5) ? world.newClient(0) : writer;
      clients.add(mover);
      scripts.add(script(mover, dice.oneOf(1, 2), () -> world.moves.move(mover)));
    }
    if (!late && dice.chance(0.4)) {
      Client reader = world.newReadOnlyClient();
      clients.add(reader);
      scripts.add(script(reader, 2, () -> world.query(reader)));
    }
  }

  /** Waits out the old leases, and backfills. */
  private CompletableFuture<Void> build(Client builder) {
    return builder
        .delay(Client.LEASE)
        .thenCompose(
            done -> Futures.inTurn(world.scenario.keys, key -> world.backfill(builder, key)))
        .thenRun(() -> world.oracle.building = false);
  }

  private void trouble(Client client) {
    if (dice.chance(0.5)) {
      client.crash();
    } else {
      client.cutOff(dice.oneOf(1, 5, 6));
    }
  }

  /** Each operation starts once the last is answered, while its clean-up may still run. */
  private CompletableFuture<Void> script(
      Client client, int operations, Supplier<CompletableFuture<Void>> operation) {
    return Futures.inTurn(
        Collections.nCopies(operations, client),
        unused -> client.delay(Duration.ZERO).thenCompose(ready -> world.watch(operation.get())));
  }

  private CompletableFuture<Void> operation(Client client, boolean byClock) {
    EntityKey entity = workload.entity();
    if (late) {
      long timestamp = Scheduler.START + dice.anyOf(OFFSETS);
      // The initial floor is above every write that does not know of the index.
      return client.hasOldView()
          ? world.write(client, workload.change(entity), Math.min(timestamp, LAST_UNINDEXED_WRITE))
          : write(client, timestamp, true);
    } else if (dice.chance(world.oracle.unindexed.isEmpty() ? 0.08 : 0.4)) {
      return world.backfill(client, entity);
    } else if (dice.chance(0.07)) {
      return world.repair(client, entity).thenCompose(done -> world.clearClaims(client));
    } else if (dice.chance(0.15)) {
      return world.query(client);
    }
    long timestamp = byClock ? client.timestamps.next() : Scheduler.START + dice.anyOf(OFFSETS);
    latest = Math.max(latest, timestamp);
    return write(client, timestamp, true);
  }

  /**
   * A plain write, a conditional one, one of a bulk load or a batch, whose changes tie if it {@code
   * mayTie}.
   */
  private CompletableFuture<Void> write(Client client, long timestamp, boolean mayTie) {
    Change change = workload.change(workload.entity());
    if (dice.chance(workload.conditional)) {
      return world.writeIf(client, change, workload.conditionFor(change), timestamp);
    } else if (change.kind() == Change.Kind.SAVE && dice.chance(workload.inBulk)) {
      return world.load(client, change, timestamp);
    }
    EntityKey other = dice.anyOf(world.scenario.keys);
    return dice.chance(workload.batched) && (mayTie || !other.equals(change.key()))
        ? world.writeAll(client, List.of(change, workload.change(other)), timestamp)
        : world.write(client, change, timestamp);
  }

  /** Races alone, without a fault, must leave no row that a later delete cannot find. */
  private void checkDeleteLeavesNothing(Client client, boolean withPlainCql) {
    world.sleep(5);
    for (Database.Entity entity :
        Iterables.filter(world.database.entities.values(), some -> !some.entries.isEmpty())) {
      if (withPlainCql) {
        world.database.synchronise();
        world.oracle.suspended = true;
        world.bypass(Change.delete(entity.key), nextTimestamp());
        world.sleep(1);
        world.alone(world.reindex(client, entity.key));
        world.oracle.suspended = false;
      } else {
        world.alone(world.write(client, Change.delete(entity.key), nextTimestamp()));
      }
    }
    if (workload.hasTtls()) {
      // A row that was about to expire may be left to do so.
      world.sleep(LONGEST_LIFE);
    }
    // In a blind index, what races of conditional or expiring writes leave needs a full repair.
    // So may a race with a bulk load, a cell that has come back after it expired, and a row that a
    // paused client puts into a new range when the record at its version has expired.
    boolean needsRepair =
        workload.inBulk > 0
            || movedAfterAnExpiry
            || world.scenario.keys.stream().anyMatch(world.history::hasRevivedCell)
            || (withPlainCql && (workload.conditional > 0 || workload.hasTtls()));
    world.oracle.checkNothingStale(
        withPlainCql ? "after a plain delete and a reindex" : "after races and a delete",
        index -> !(index.isBlind() && needsRepair));
    if (needsRepair) {
      repairPastTheHorizon(client);
    }
  }

  /** A dead client's intent holds values, which must go with the entity. */
  private void checkDeleteRemovesIntents(EntityKey entity) {
    world.database.synchronise();
    world.alone(world.write(world.newClient(0), Change.delete(entity), nextTimestamp()));
    Row ledger = world.database.entities.get(entity).ledger;
    Violation.unless(
        CellFormat.ledger(ledger.views(dice.second()).get(0)).sharedIntents().stream()
            .allMatch(Intent::conditional),
        () -> "stale intent after a delete");
  }

  /** A failed write's retry, the next write or a repair must close the gap that it left. */
  private void recover(Client client) {
    for (History.Write failed :
        world.history.writes.stream().filter(History.Write::isOpen).toList()) {
      EntityKey entity = failed.change.key();
      CompletableFuture<Void> recovery =
          switch (dice.random.nextInt(3)) {
            case 0 ->
                world.write(client, failed.change.withTtl(failed.change.ttl()), failed.timestamp);
            case 1 -> world.write(client, failed.change.withTtl(0), nextTimestamp());
            default -> world.repair(client, entity);
          };
      world.alone(recovery.thenRun(failed::answer));
    }
  }

  private void checkNobodyIsBlocked(Client client) {
    outlastConditionalClaims();
    Change save = workload.save(workload.entity()).withTtl(0);
    Database.View wanted =
        Database.View.of(
            world.scenario,
            save.applyTo(
                EntityState.absent(world.scenario.shape, save.key()), world.scenario.shape, 0));
    // Judged at the answer, since a value that a replay has just written may soon expire.
    world.alone(
        world
            .write(client, save, nextTimestamp())
            .exceptionally(
                failure -> {
                  Violation.unless(
                      Futures.cause(failure) instanceof UniqueViolationException
                          && world.scenario.indexes.stream()
                              .anyMatch(
                                  index ->
                                      world.oracle.isHeld(index, wanted.keysIn(index), save.key())),
                      () -> "a free value is blocked: " + failure);
                  return null;
                }));
  }

  /** Unless a dead client's intent is in the way, the rows that a query meets are put right. */
  private void checkReadRepair(Client client, boolean faulty) {
    world.alone(new QueryWatch(world, world.scenario.searches.get(0)).run(client));
    if (!faulty
        && !world.hasFailedWrite
        && !workload.hasTtls()
        && world.scenario.readsEveryRowFirst()) {
      // A blind tie leaves both rows to a repair.
      world.oracle.checkNoStaleRow("after a query", index -> !index.isBlind());
    }
  }

  /** Until the repair is over, the promises do not hold. */
  private void checkRepairOfABypass(Client client, EntityKey entity) {
    world.oracle.suspended = true;
    world.bypass(workload.change(entity).withTtl(0), nextTimestamp());
    world.sleep(1);
    world.alone(world.repair(client, entity));
    world.oracle.suspended = false;
    world.check();
  }

  /** A dead client's conditional claim may block its value for the margin, and no longer. */
  private void outlastConditionalClaims() {
    if (workload.conditional > 0) {
      world.sleep(Client.TTL_MARGIN.toSeconds() + Client.MAX_SKEW / Scheduler.SECOND + 1);
    }
  }

  private void repairPastTheHorizon(Client client) {
    outlastConditionalClaims();
    world.alone(world.clearClaims(client));
    Violation.unless(world.database.claims.isEmpty(), () -> "stale claim after a repair");
    world.sleep(Scenario.GC_GRACE_SECONDS + LONGEST_LIFE);
    for (Database.Entity entity : world.database.entities.values()) {
      if (!entity.cells.on(Row.ALL_REPLICAS).isEmpty()
          || !entity.ledger.on(Row.ALL_REPLICAS).isEmpty()
          || !entity.entries.isEmpty()) {
        world.alone(world.repair(client, entity.key));
      }
    }
    world.oracle.checkNothingStale("after a repair", index -> true);
  }

  private long nextTimestamp() {
    latest = Math.max(latest + 1, dice.now());
    return latest;
  }
}
