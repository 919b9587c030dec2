package io.widerow.simulation;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Claim;
import io.widerow.internal.store.IndexRow;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.Slice;
import io.widerow.internal.store.Store;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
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

  SimulatedStore(Simulation world, Client client) {
    this.world = world;
    this.client = client;
    scheduler = world.scheduler;
    database = world.database;
  }

  @Override
  public CompletableFuture<Void> write(List<Mutation> mutations) {
    List<Network.Update> updates = new ArrayList<>(mutations.size());
    List<Mutation.OnLedger> onLedger = new ArrayList<>();
    for (Mutation mutation : Iterables.filter(mutations, world.delivers::test)) {
      if (mutation instanceof Mutation.OnLedger entry) {
        onLedger.add(entry);
      } else if (mutation instanceof Mutation.OnRow onRow) {
        Database.Entry entry = database.entry(onRow.row());
        updates.add(
            update(entry.cells, List.of(CellFormat.ofRow(onRow)), () -> Trace.of(onRow, entry)));
      } else {
        updates.add(update((Mutation.WriteEntity) mutation));
      }
    }
    if (!onLedger.isEmpty()) {
      // The engine writes to one ledger at a time.
      Row ledger = database.entities.get(onLedger.get(0).entity()).ledger;
      List<Cell> cells = new ArrayList<>(Lists.transform(onLedger, CellFormat::ofLedger));
      updates.add(update(ledger, cells, () -> Trace.of(onLedger)));
    }
    return updates.isEmpty() ? Futures.done() : world.network.write(client, updates);
  }

  private Network.Update update(Row row, List<Cell> cells, Supplier<String> name) {
    return new Network.Update(
        row, cells, scheduler.now(), () -> client + "'s " + name.get(), landed -> {});
  }

  private Network.Update update(Mutation.WriteEntity mutation) {
    History.Write write = world.history.sending(mutation);
    return new Network.Update(
        database.entities.get(mutation.change().key()).cells,
        CellFormat.ofEntity(mutation.change(), mutation.timestamp()),
        world.history.firstSent(mutation),
        () -> client + "'s " + Trace.of(mutation.change(), mutation.timestamp()),
        write::land);
  }

  @Override
  public CompletableFuture<Ledger> readLedger(EntityKey entity) {
    Row row = database.entities.get(entity).ledger;
    return world.network.read(
        client,
        () -> List.of(row),
        merged -> logged(CellFormat.ledger(Row.live(merged.get(row), scheduler.second()))));
  }

  @Override
  public CompletableFuture<EntityState> readEntity(
      EntityKey key, Set<Column> columns, boolean timed) {
    Database.Entity entity = database.entities.get(key);
    return world.network.read(
        client,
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
    return world.network.read(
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
    return world.network.serially(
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
    return world.network.serially(client, () -> Optional.ofNullable(database.claims.get(value)));
  }

  private <T> T logged(T result) {
    scheduler.log(() -> client + " reads " + Trace.shorten(result));
    return result;
  }
}
