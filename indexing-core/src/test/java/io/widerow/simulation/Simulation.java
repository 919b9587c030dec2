package io.widerow.simulation;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.widerow.error.InvalidInputException;
import io.widerow.error.NoIndexException;
import io.widerow.error.WiderowException;
import io.widerow.error.WriteFailedException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.Precondition;
import io.widerow.internal.entity.WriteResult;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.write.shared.Write;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;

/**
 * One simulated world: a cluster, its clients and the oracle, on one thread and from one seed.
 *
 * <p>What it takes for granted, as the promises do:
 *
 * <ul>
 *   <li>Reads and writes are at quorum, with blocking read repair.
 *   <li>A write, with the library's retries, reaches a coordinator within {@link Network#MAX_DELAY}
 *       or never, and clocks are off by at most {@link Client#MAX_SKEW}: together less than the TTL
 *       margin. Replicas and replies may be late without limit, and clients may pause.
 *   <li>A stray copy of a write does not bring it back once it has expired: see {@link Copies}.
 *   <li>Nothing is late by {@code gc_grace_seconds}, and by then the replicas have been repaired.
 *   <li>Claims are linearizable, and conditional writes to entities behave as in {@link Paxos}.
 *   <li>An index that is added meanwhile is not unique.
 *   <li>A mover reads the leases rightly, as {@link Moves} does it for them.
 * </ul>
 */
final class Simulation {
  final Scenario scenario;
  final Scheduler scheduler;
  final Network network;
  final Database database;
  final History history;
  final Oracle oracle;
  final Paxos paxos;
  final Moves moves;

  /** As new clients see them. */
  List<BoundIndex> indexes;

  /** Whether the table's default TTL has just been removed, and the clients do not know yet. */
  boolean ignoresDefaultTtl;

  /** As on Cassandra 4.1, which tells neither the write time nor the TTL of a collection. */
  final boolean hidesCollectionTimes;

  /** Sees every statement. One that it refuses is acknowledged and lost, which must be noticed. */
  Predicate<Mutation> delivers = mutation -> true;

  /** A long pause alone can fail a write, by outlasting its lease or its TTL. */
  boolean hasFailedWrite;

  private Throwable unexpected;
  private int clients;

  /** {@code trace} may be null. */
  Simulation(Scenario scenario, long seed, List<String> trace) {
    this.scenario = scenario;
    scheduler = new Scheduler(seed, trace);
    hidesCollectionTimes = scheduler.chance(0.15);
    network = new Network(scheduler);
    database = new Database(scenario, scheduler);
    history = new History(scheduler, database);
    moves = new Moves(this);
    oracle = new Oracle(scenario, database, history, scheduler, moves, hidesCollectionTimes);
    paxos = new Paxos(this);
    indexes = scenario.indexes;
    scheduler.onExpiry(
        () -> {
          history.cellsExpired();
          database.cellsExpired();
          check();
        });
  }

  Client newClient(long skew) {
    return new Client(this, "client " + ++clients, skew, false);
  }

  Client newReadOnlyClient() {
    return new Client(this, "reader " + ++clients, 0, true);
  }

  List<Cell> cellsOf(Change change, long timestamp) {
    return CellFormat.ofEntity(
        change.ttlIsDefault() && ignoresDefaultTtl ? change.withTtl(0) : change, timestamp);
  }

  CompletableFuture<Void> write(Client client, Change change, long timestamp) {
    List<History.Write> writes = List.of(start(client, change, timestamp));
    return answered(client, writes, client.writer.write(change, timestamp).thenApply(done -> true));
  }

  CompletableFuture<Void> load(Client client, Change change, long timestamp) {
    List<History.Write> writes = List.of(start(client, change, timestamp));
    return answered(
        client,
        writes,
        client.writer.write(Write.inBulk(change, timestamp)).thenApply(WriteResult::applied));
  }

  CompletableFuture<Void> writeAll(Client client, List<Change> changes, long timestamp) {
    List<History.Write> writes =
        changes.stream().map(change -> start(client, change, timestamp)).toList();
    return answered(
        client, writes, client.writer.writeAll(changes, timestamp).thenApply(done -> true));
  }

  CompletableFuture<Void> writeIf(Client client, Change change, Precondition condition, long now) {
    History.Write write = start(client, change, now);
    scheduler.log(() -> "  if " + condition);
    write.condition = condition;
    return answered(
        client,
        List.of(write),
        client.writer.writeIf(change, condition, now).thenApply(WriteResult::applied));
  }

  private History.Write start(Client client, Change change, long timestamp) {
    scheduler.log(() -> client + " starts " + Trace.of(change, timestamp));
    History.Write write = history.start(change, timestamp);
    write.missesLastIndex = client.hasOldView();
    return write;
  }

  private CompletableFuture<Void> answered(
      Client client, List<History.Write> writes, CompletableFuture<Boolean> answer) {
    return answer
        .whenComplete(
            (applied, failure) -> {
              scheduler.log(
                  () -> client + " is answered: " + (failure == null ? applied : failure));
              if (failure == null) {
                writes.forEach(applied ? History.Write::acknowledge : History.Write::refuse);
              } else if (!(Futures.cause(failure) instanceof WriteFailedException failed
                  && failed.mayHaveApplied())) {
                writes.forEach(History.Write::refuse);
              }
            })
        .thenAccept(applied -> {});
  }

  /** A write with plain CQL. */
  void bypass(Change change, long timestamp) {
    scheduler.log(() -> "bypassing the library: " + Trace.of(change, timestamp));
    List<Cell> cells = cellsOf(change, timestamp);
    History.Write write = history.start(change, timestamp);
    network.land(
        new Network.Update(
            database.entities.get(change.key()).cells,
            cells,
            scheduler.now(),
            () -> "it",
            write::land,
            null),
        Row.ALL_REPLICAS);
    write.acknowledge();
    oracle.unindexed.add(change.key());
  }

  CompletableFuture<Void> backfill(Client client, EntityKey entity) {
    scheduler.log(() -> client + " backfills " + Trace.of(entity));
    return Futures.inTurn(
            client.indexes(),
            index ->
                client
                    .store
                    .readEntity(entity, index.inputs(), true)
                    .thenCompose(
                        scanned ->
                            client
                                .writer
                                .repairer()
                                .backfill(
                                    index,
                                    (refused, failure) -> {
                                      throw new CompletionException(Futures.cause(failure));
                                    })
                                .run(List.of(scanned))))
        .thenRun(() -> indexed(entity));
  }

  /** Hands over the entity's rows, as a repair does that has scanned the index. */
  CompletableFuture<Void> repair(Client client, EntityKey entity) {
    scheduler.log(() -> client + " repairs " + Trace.of(entity));
    Map<BoundIndex, List<LedgerRecord>> rows = new LinkedHashMap<>();
    List<BoundIndex> known = client.indexes();
    known.forEach(index -> rows.put(index, new ArrayList<>()));
    for (Database.Entry entry :
        Iterables.filter(database.entities.get(entity).entries, moves::isCurrent)) {
      // A scan tells the write times of a row's cells, where a query reads only its version.
      scheduler.anyOf(entry.cells.views(scheduler.second())).stream()
          .mapToLong(cell -> cell.timestamp)
          .max()
          .ifPresent(
              version ->
                  rows.get(known.get((int) entry.index.id() - 1))
                      .add(LedgerRecord.ofRow(entry.key, version)));
    }
    return client.writer.repairer().repair(entity, rows).thenRun(() -> indexed(entity));
  }

  /** A repair that knows of no rows but those in the ledger. */
  CompletableFuture<Void> reindex(Client client, EntityKey entity) {
    scheduler.log(() -> client + " reindexes " + Trace.of(entity));
    return client
        .writer
        .repairer()
        .repair(entity, Maps.toMap(client.indexes(), index -> List.of()))
        .thenRun(() -> indexed(entity));
  }

  CompletableFuture<Void> clearClaims(Client client) {
    return Futures.inTurn(List.copyOf(database.claims.keySet()), client.writer::clearClaim);
  }

  private void indexed(EntityKey entity) {
    oracle.unindexed.remove(entity);
    database.entities.get(entity).changed = true;
  }

  CompletableFuture<Void> query(Client client) {
    return new QueryWatch(this, scheduler.anyOf(scenario.searches)).run(client);
  }

  /** Completes when {@code operation} ends. Only a failure that callers are told of may end it. */
  CompletableFuture<Void> watch(CompletableFuture<Void> operation) {
    return operation.exceptionally(
        failure -> {
          failed(failure);
          return null;
        });
  }

  /** Keeps what a future would swallow. */
  void failed(Throwable failure) {
    Throwable cause = Futures.cause(failure);
    if (cause instanceof WriteFailedException) {
      hasFailedWrite = true;
      failed(cause.getCause());
    } else if (!(cause instanceof WiderowException)
        || cause instanceof InvalidInputException
        || cause instanceof NoIndexException) {
      unexpected = unexpected == null ? cause : unexpected;
    }
  }

  void check() {
    if (unexpected != null) {
      throw new Violation(unexpected.toString(), unexpected);
    }
    history.checkRefusals();
    oracle.check();
  }

  /** Runs {@code operation} and its background work with nothing else going on. */
  void alone(CompletableFuture<Void> operation) {
    CompletableFuture<Void> ended = watch(operation);
    scheduler.run(0, this::check);
    check();
    Violation.unless(ended.isDone(), () -> "an operation never ends");
  }

  void sleep(long seconds) {
    scheduler.advanceTo(scheduler.now() + seconds * Scheduler.SECOND);
  }
}
