package io.widerow.internal.store;

import com.google.common.collect.Iterables;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.Precondition;
import io.widerow.internal.entity.WriteResult;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.index.LogicalPartition;
import io.widerow.internal.index.RangeView;
import io.widerow.internal.index.RowId;
import io.widerow.internal.key.Bytes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Hides ranges from the protocols and the queries, which name logical partitions.
 *
 * <p>Each request is routed by the current view, and once it has been answered the view is taken
 * again. If the routes have changed meanwhile, what is missing is sent then. So a write completes
 * only when it has reached the partitions of a view that is still valid, and a move, which waits
 * out such views, cannot lose it. Puts, invalidations and deletes carry their timestamps and mean
 * the same in any partition.
 *
 * <p>A confirmation is never redirected. It is safe only beside the tombstones of every
 * invalidation since its values were read, and a move leaves tombstones behind. So it names a
 * stored partition, from a view taken before that read, and is dropped if its range has left that
 * partition.
 */
public final class RoutingStore implements Store {
  private final Store store;
  private final IndexSet.Source views;
  private final Consumer<List<Mutation>> sampler;

  /** {@code sampler} is shown every write, with the partitions that it really goes to. */
  public RoutingStore(Store store, IndexSet.Source views, Consumer<List<Mutation>> sampler) {
    this.store = store;
    this.views = views;
    this.sampler = sampler;
  }

  @Override
  public CompletableFuture<Void> write(List<Mutation> mutations) {
    return Iterables.any(mutations, RoutingStore::needsView)
        ? views.current().thenCompose(view -> write(mutations, view, route(mutations, view)))
        : send(mutations);
  }

  private CompletableFuture<Void> write(
      List<Mutation> mutations, IndexSet view, List<Mutation> unsent) {
    return send(unsent)
        .thenCompose(done -> views.current())
        .thenCompose(
            latest ->
                latest.equals(view)
                    ? Futures.done()
                    : write(mutations, latest, missing(mutations, view, latest)));
  }

  private List<Mutation> missing(List<Mutation> mutations, IndexSet used, IndexSet latest) {
    List<Mutation> rows = mutations.stream().filter(RoutingStore::needsView).toList();
    Set<Mutation> sent = new HashSet<>(route(rows, used));
    return route(rows, latest).stream()
        .filter(row -> !sent.contains(row) && !(row instanceof Mutation.ConfirmRow))
        .toList();
  }

  private CompletableFuture<Void> send(List<Mutation> mutations) {
    sampler.accept(mutations);
    return mutations.isEmpty() ? Futures.done() : store.write(mutations);
  }

  private static boolean needsView(Mutation mutation) {
    return mutation instanceof Mutation.OnRow onRow
        && LogicalPartition.isRanged(
            mutation instanceof Mutation.ConfirmRow
                ? LogicalPartition.of(onRow.row().partition()).name()
                : onRow.row().partition());
  }

  private static List<Mutation> route(List<Mutation> mutations, IndexSet view) {
    List<Mutation> routed = new ArrayList<>(mutations.size());
    for (Mutation mutation : mutations) {
      if (!(mutation instanceof Mutation.OnRow onRow) || !needsView(mutation)) {
        routed.add(mutation);
        continue;
      }
      RowId row = onRow.row();
      RangeView ranges = view.rangesOf(row.partition());
      if (mutation instanceof Mutation.ConfirmRow) {
        if (ranges.writtenRows(row.logical(), false).contains(row)) {
          routed.add(mutation);
        }
      } else {
        boolean removes =
            mutation instanceof Mutation.DeleteRow || mutation instanceof Mutation.InvalidateRow;
        List<RowId> targets = ranges.writtenRows(row, removes);
        targets.forEach(stored -> routed.add(onRow.at(stored)));
        if (mutation instanceof Mutation.PutUnconfirmedRow && ranges.isMoving()) {
          // It is an invalidation too, and that part of it cannot wait for the next phase.
          ranges.writtenRows(row, true).stream()
              .filter(stored -> !targets.contains(stored))
              .forEach(
                  stored -> routed.add(new Mutation.InvalidateRow(stored, onRow.version() - 1)));
        }
      }
    }
    return routed;
  }

  @Override
  public List<CompletableFuture<List<IndexRow>>> readSlices(List<Slice> slices) {
    if (!Iterables.any(slices, slice -> LogicalPartition.isRanged(slice.partition()))) {
      return store.readSlices(slices);
    }
    CompletableFuture<List<CompletableFuture<List<IndexRow>>>> started =
        views.current().thenApply(view -> RoutedSlice.read(store, views, view, slices));
    List<CompletableFuture<List<IndexRow>>> results = new ArrayList<>(slices.size());
    for (int i = 0; i < slices.size(); i++) {
      int place = i;
      results.add(started.thenCompose(reads -> reads.get(place)));
    }
    return results;
  }

  @Override
  public CompletableFuture<Void> writeAtomically(List<Change> changes, long timestamp) {
    return store.writeAtomically(changes, timestamp);
  }

  @Override
  public CompletableFuture<WriteResult> writeIf(Change change, Precondition condition) {
    return store.writeIf(change, condition);
  }

  @Override
  public CompletableFuture<EntityState> readEntityAt(
      Level level, EntityKey entity, Set<Column> columns) {
    return store.readEntityAt(level, entity, columns);
  }

  @Override
  public CompletableFuture<Ledger> readLedger(EntityKey entity) {
    return store.readLedger(entity);
  }

  @Override
  public CompletableFuture<EntityState> readEntity(
      EntityKey entity, Set<Column> columns, boolean timed) {
    return store.readEntity(entity, columns, timed);
  }

  @Override
  public int rowsPerRead(String table, Slice.Content content) {
    return store.rowsPerRead(table, content);
  }

  @Override
  public int entitiesPerRead(Set<Column> columns) {
    return store.entitiesPerRead(columns);
  }

  @Override
  public CompletableFuture<Optional<Claim>> swapClaim(
      Bytes value, @Nullable Claim expected, @Nullable Claim replacement) {
    return store.swapClaim(value, expected, replacement);
  }

  @Override
  public CompletableFuture<Optional<Claim>> readClaim(Bytes value) {
    return store.readClaim(value);
  }
}
