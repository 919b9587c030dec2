package io.widerow.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.widerow.internal.async.Futures;
import io.widerow.internal.catalog.RangeCatalog;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.RangeState;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.ranges.PartitionPager;
import io.widerow.internal.ranges.RangeMover;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.RangeRows;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Races with a move that random schedules seldom reach. The oracle judges every step. */
class MoveSimulationTest {
  private static final Scenario SCENARIO = Scenario.COVERING;
  private static final EntityKey ENTITY = SCENARIO.keys.get(0);

  private Simulation world;
  private long timestamp;

  @Test
  void clientsThatAreAPhaseApartWriteBetweenTheStepsOfAMove() {
    for (long seed = 0; seed < 600; seed++) {
      start(seed);
      Workload workload = new Workload(SCENARIO, world.scheduler);
      Client informed = world.newClient(0);
      Client behind = world.newClient(0);
      world.alone(write(behind, workload.save(ENTITY)));
      Client starter = world.newClient(0);
      var unused = world.watch(world.moves.move(starter));
      world.scheduler.run(
          0,
          () -> {
            if (world.moves.revision() > 0) {
              starter.crash();
            }
          });

      Supplier<CompletableFuture<Void>> writes =
          () -> {
            informed.views.renew();
            return Futures.inTurn(
                List.of(informed, behind),
                client ->
                    world.scheduler.chance(0.4)
                        ? write(client, workload.change(ENTITY))
                        : Futures.done());
          };
      world.alone(writes.get());
      while (index().ranges().isMoving()) {
        Client mover = world.newClient(0);
        mover.views.renew();
        InterruptedRanges ranges = new InterruptedRanges(new SimulatedRanges(world, mover), writes);
        PartitionPager pager = new PartitionPager(ranges, mover, 0);
        world.alone(
            new RangeMover(ranges, mover.views, pager, mover.unrouted, index())
                .run()
                .thenAccept(ended -> {}));
      }

      world.sleep(200);
      world.moves.finishAll();
    }
  }

  @Test
  void aDeleteThatAMoveOvertakesLeavesNoRow() {
    for (long seed = 0; seed < 50; seed++) {
      start(seed);
      Client client = world.newClient(0);
      world.alone(write(client, save(1)));

      overtake(Mutation.DeleteRow.class, () -> write(client, save(2)), this::move);

      assertThat(world.database.entries.values())
          .filteredOn(entry -> entry.views().get(0) != null)
          .hasSize(1);
    }
  }

  @Test
  void aBackfillThatAMoveOvertakesMissesNothing() {
    for (long seed = 0; seed < 50; seed++) {
      start(seed);
      world.indexes = SCENARIO.bind(timestamp);
      world.bypass(save(1), timestamp);

      overtake(Mutation.OnRow.class, () -> world.backfill(world.newClient(0), ENTITY), this::move);
    }
  }

  @Test
  void aConfirmationThatAWriteAndAMoveOvertakeIsDropped() {
    for (long seed = 0; seed < 50; seed++) {
      start(seed);
      overtake(
          Mutation.ConfirmRow.class,
          () -> write(world.newClient(0), save(1)),
          () -> write(world.newClient(0), save(2)).thenCompose(done -> move()));
    }
  }

  /** All of {@code meanwhile} happens while the first statement of a kind is on its way. */
  private void overtake(
      Class<? extends Mutation> kind,
      Supplier<CompletableFuture<Void>> operation,
      Supplier<CompletableFuture<Void>> meanwhile) {
    AtomicBoolean overtaken = new AtomicBoolean();
    world.delivers =
        statement -> {
          if (kind.isInstance(statement) && !overtaken.getAndSet(true)) {
            world.alone(meanwhile.get());
          }
          return true;
        };
    world.alone(operation.get());
    assertThat(overtaken).isTrue();
  }

  private void start(long seed) {
    world = new Simulation(SCENARIO, seed, null);
    timestamp = Scheduler.START;
  }

  private BoundIndex index() {
    return world.moves.indexes().get(0);
  }

  private CompletableFuture<Void> move() {
    return world.moves.move(world.newClient(0));
  }

  /** It gives the clean-up time to end. */
  private CompletableFuture<Void> write(Client client, Change change) {
    timestamp = Math.max(timestamp + 10, world.scheduler.now());
    return world
        .watch(world.write(client, change, timestamp))
        .thenCompose(done -> world.scheduler.giveWay(40));
  }

  private static Change save(int value) {
    return new Change(
        Change.Kind.SAVE,
        ENTITY,
        List.copyOf(
            Lists.transform(
                SCENARIO.columns,
                column -> Change.Edit.set(column, SCENARIO.shape.encode(column, value)))),
        0);
  }

  /** Lets others write around each change of phase, after which a successor may take over. */
  private record InterruptedRanges(SimulatedRanges stored, Supplier<CompletableFuture<Void>> writes)
      implements RangeCatalog, RangeRows {
    @Override
    public CompletableFuture<Boolean> advance(long index, RangeState expected, RangeState next) {
      return writes
          .get()
          .thenCompose(done -> stored.advance(index, expected, next))
          .thenCompose(applied -> writes.get())
          .thenApply(done -> stored.world().scheduler.chance(0.5));
    }

    @Override
    public CompletableFuture<Void> awaitClients(long index, boolean readers) {
      return stored.awaitClients(index, readers);
    }

    /** A mover may pause between its read and its copy. */
    @Override
    public CompletableFuture<Page> read(String table, Bytes partition, KeyRange keys) {
      Duration pause = Duration.ofSeconds(stored.world().scheduler.oneOf(0, 0, 30));
      return stored
          .read(table, partition, keys)
          .thenCompose(page -> stored.client().delay(pause).thenApply(done -> page));
    }

    @Override
    public CompletableFuture<Void> delete(String table, Bytes partition, KeyRange keys) {
      return stored.delete(table, partition, keys);
    }
  }
}
