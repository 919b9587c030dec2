package io.widerow.internal.maintenance;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.StoredRow;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.index.RowId;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.shared.Lifetimes;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Reads what is stored about single entities, for verify, repair and inspect. */
record SnapshotReader(Requests requests, IndexSet.Source views, Store store, Lifetimes lifetimes) {
  CompletableFuture<ScannedEntity> entity(BoundIndex index, EntityKey entity) {
    return store
        .readEntity(entity, index.inputs(), true)
        .thenApply(state -> ScannedEntity.of(index, entity, state));
  }

  /** Reads logical rows from their ranges, and again if one of them has moved meanwhile. */
  CompletableFuture<Map<RowId, StoredRow>> storedRows(List<RowId> rows) {
    return views
        .current()
        .thenCompose(
            view -> {
              List<RowId> stored = locate(rows, view);
              return StoredRow.read(requests, stored)
                  .thenCompose(
                      found ->
                          views
                              .current()
                              .thenCompose(
                                  latest ->
                                      latest.equals(view) || locate(rows, latest).equals(stored)
                                          ? completedFuture(byLogicalId(found.values()))
                                          : storedRows(rows)));
            });
  }

  private static List<RowId> locate(List<RowId> rows, IndexSet view) {
    return rows.stream().map(row -> view.rangesOf(row.partition()).readRow(row)).toList();
  }

  private static Map<RowId, StoredRow> byLogicalId(Collection<StoredRow> rows) {
    return Maps.uniqueIndex(
        Iterables.transform(rows, row -> row.at(row.id().logical())), StoredRow::id);
  }

  /** Reads the entity, then its ledger, and then its rows under {@code keys}. */
  CompletableFuture<EntitySnapshot> snapshot(
      BoundIndex index, EntityKey entity, Collection<Bytes> keys) {
    return entity(index, entity)
        .thenCompose(
            expected ->
                store
                    .readLedger(entity)
                    .thenCompose(ledger -> snapshot(expected, ledger.of(index), keys)));
  }

  CompletableFuture<EntitySnapshot> snapshot(
      ScannedEntity expected, Ledger.Section ledger, Collection<Bytes> keys) {
    return storedRows(expected.rowsOf(keys).toList())
        .thenApply(rows -> new EntitySnapshot(lifetimes, expected, ledger, rows));
  }
}
