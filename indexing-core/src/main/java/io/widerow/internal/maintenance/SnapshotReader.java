package io.widerow.internal.maintenance;

import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.StoredRow;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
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
record SnapshotReader(Requests requests, Store store, Lifetimes lifetimes) {
  CompletableFuture<ScannedEntity> entity(BoundIndex index, EntityKey entity) {
    return store
        .readEntity(entity, index.inputs(), true)
        .thenApply(state -> ScannedEntity.of(index, entity, state));
  }

  CompletableFuture<Map<RowId, StoredRow>> storedRows(List<RowId> rows) {
    return StoredRow.read(requests, rows);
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
