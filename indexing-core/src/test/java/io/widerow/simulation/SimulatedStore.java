package io.widerow.simulation;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.Precondition;
import io.widerow.internal.entity.WriteResult;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Claim;
import io.widerow.internal.store.IndexRow;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.Slice;
import io.widerow.internal.store.Store;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** One client's connection to the simulated cluster. */
final class SimulatedStore implements Store {
  private final Simulation world;
  private final Client client;
  private final Scheduler scheduler;
  private final Database database;
  private final Network network;

  SimulatedStore(Simulation world, Client client) {
    this.world = world;
    this.client = client;
    scheduler = world.scheduler;
    database = world.database;
    network = world.network;
  }

  @Override
  public CompletableFuture<Void> write(List<Mutation> mutations) {
    List<Network.Update> updates = new ArrayList<>(mutations.size());
    Map<EntityKey, List<Mutation.OnLedger>> onLedgers = new LinkedHashMap<>();
    Map<Database.Entry, Network.Update> withdrawals = new HashMap<>();
    Mutation.WriteEntity onEntity = null;
    for (Mutation mutation : Iterables.filter(mutations, world.delivers::test)) {
      if (mutation instanceof Mutation.OnLedger entry) {
        onLedgers.computeIfAbsent(entry.entity(), key -> new ArrayList<>()).add(entry);
      } else if (mutation instanceof Mutation.OnRow onRow) {
        Database.Entry entry = database.entry(onRow.row());
        Network.Update update =
            update(
                entry.cells,
                new ArrayList<>(CellFormat.ofRow(onRow)),
                () -> Trace.of(onRow, entry));
        // A row's statements are one mutation. Only a provisional row's withdrawal relies on that.
        if (withdrawals.containsKey(entry)) {
          withdrawals.get(entry).cells().addAll(update.cells());
        } else {
          updates.add(update);
          if (onRow instanceof Mutation.InvalidateRow && entry.index.isBlind()) {
            withdrawals.put(entry, update);
          }
        }
      } else {
        onEntity = (Mutation.WriteEntity) mutation;
      }
    }
    if (onEntity != null) {
      List<Mutation.OnLedger> alongside = onLedgers.remove(onEntity.change().key());
      updates.add(
          update(
              onEntity.change(),
              onEntity.timestamp(),
              onEntity,
              alongside == null ? null : update(alongside)));
    }
    onLedgers.values().forEach(entries -> updates.add(update(entries)));
    return updates.isEmpty()
        ? Futures.done()
        : network.counted(network.write(client, updates, false));
  }

  @Override
  public CompletableFuture<Void> writeAtomically(List<Change> changes, long timestamp) {
    List<Network.Update> updates =
        changes.stream().map(change -> update(change, timestamp, changes, null)).toList();
    return network.counted(network.write(client, updates, true));
  }

  @Override
  public CompletableFuture<WriteResult> writeIf(Change change, Precondition condition) {
    return network.counted(world.paxos.write(client, change, condition));
  }

  private Network.Update update(List<Mutation.OnLedger> entries) {
    Row ledger = database.entities.get(entries.get(0).entity()).ledger;
    return update(
        ledger,
        new ArrayList<>(Lists.transform(entries, CellFormat::ofLedger)),
        () -> Trace.of(entries));
  }

  private Network.Update update(Row row, List<Cell> cells, Supplier<String> name) {
    return new Network.Update(
        row, cells, scheduler.now(), () -> client + "'s " + name.get(), landed -> {}, null);
  }

  /** {@code request} is the same object in each of the library's retries. */
  private Network.Update update(
      Change change, long timestamp, Object request, Network.Update alongside) {
    History.Write write = world.history.sending(change, timestamp);
    long firstSent = world.history.firstSent(request);
    // One that is sent after the old leases have ended must have started again with the new view.
    write.missesLastIndex &= firstSent - Scheduler.START < Client.LEASE.toNanos() / 1000;
    return new Network.Update(
        database.entities.get(change.key()).cells,
        world.cellsOf(change, timestamp),
        firstSent,
        () -> client + "'s " + Trace.of(change, timestamp),
        write::land,
        alongside);
  }

  @Override
  public CompletableFuture<Ledger> readLedger(EntityKey entity) {
    Row row = database.entities.get(entity).ledger;
    return network.counted(
        network.read(
            client,
            () -> List.of(row),
            merged -> logged(CellFormat.ledger(Row.live(merged.get(row), scheduler.second())))));
  }

  @Override
  public CompletableFuture<EntityState> readEntity(
      EntityKey key, Set<Column> columns, boolean timed) {
    return network.counted(readEntity(network.anyQuorum(), key, columns, timed));
  }

  @Override
  public CompletableFuture<EntityState> readEntityAt(
      Level level, EntityKey key, Set<Column> columns) {
    return level == Level.ALL
        ? readEntity(Row.ALL_REPLICAS, key, columns, false)
        : network.serially(client, () -> world.paxos.read(key));
  }

  private CompletableFuture<EntityState> readEntity(
      int replicas, EntityKey key, Set<Column> columns, boolean timed) {
    Database.Entity entity = database.entities.get(key);
    return network.read(
        client,
        replicas,
        () -> List.of(entity.cells),
        merged -> {
          List<Cell> live = Row.live(merged.get(entity.cells), scheduler.second());
          world.oracle.wasRead(entity, live);
          EntityState state =
              CellFormat.entity(
                  world.scenario.shape, key, live, columns, timed, scheduler.second());
          if (timed && world.hidesCollectionTimes) {
            state.times().keySet().removeIf(Column::isMultiCell);
          }
          scheduler.log(() -> client + " reads " + Trace.of(world.scenario, state));
          return state;
        });
  }

  @Override
  public List<CompletableFuture<List<IndexRow>>> readSlices(List<Slice> slices) {
    return slices.stream().map(this::readSlice).toList();
  }

  private CompletableFuture<List<IndexRow>> readSlice(Slice slice) {
    return network.read(
        client,
        () -> Lists.transform(entriesOf(slice), entry -> entry.cells),
        merged -> {
          List<IndexRow> rows = new ArrayList<>();
          for (Database.Entry entry : entriesOf(slice)) {
            IndexRow row =
                CellFormat.indexRow(
                    entry.id.key(), Row.live(merged.get(entry.cells), scheduler.second()));
            if (row != null) {
              rows.add(row);
            }
          }
          rows.sort(Comparator.comparing(IndexRow::key));
          return logged(
              (slice.reversed() ? Lists.reverse(rows) : rows)
                  .subList(0, Math.min(rows.size(), slice.limit())));
        });
  }

  private List<Database.Entry> entriesOf(Slice slice) {
    List<Database.Entry> entries = new ArrayList<>();
    for (Database.Entry entry : database.entries.values()) {
      if (entry.id.partition().equals(slice.partition())
          && slice.range().contains(entry.id.key())) {
        entries.add(entry);
      }
    }
    return entries;
  }

  @Override
  public CompletableFuture<Optional<Claim>> swapClaim(
      Bytes value, Claim expected, Claim replacement) {
    return network.serially(
        client,
        () -> {
          Optional<Claim> found = Optional.ofNullable(database.claims.get(value));
          if (Claim.matches(expected, found)) {
            scheduler.log(
                () -> client + " sets claim " + value.slice(0, 2) + " to " + Trace.of(replacement));
            database.claims.compute(value, (unused, old) -> replacement);
          }
          return found;
        });
  }

  @Override
  public CompletableFuture<Optional<Claim>> readClaim(Bytes value) {
    return network.serially(client, () -> Optional.ofNullable(database.claims.get(value)));
  }

  private <T> T logged(T result) {
    scheduler.log(() -> client + " reads " + Trace.shorten(result));
    return result;
  }
}
