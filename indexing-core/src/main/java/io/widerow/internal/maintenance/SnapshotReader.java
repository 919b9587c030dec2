package io.widerow.internal.maintenance;

import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.StoredRow;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.RowId;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.write.WriteContext;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Reads what is stored about single entities, for verify, repair and inspect. */
record SnapshotReader(Requests requests, WriteContext context) {
  CompletableFuture<ExpectedRows> expectedRows(BoundIndex index, EntityKey entity) {
    return context
        .store()
        .readEntity(entity, index.inputs(), true)
        .thenApply(state -> ExpectedRows.of(index, entity, state));
  }

  CompletableFuture<Map<RowId, StoredRow>> storedRows(List<RowId> rows) {
    return StoredRow.read(requests, rows);
  }

  /** Reads the entity, then its ledger, and then its rows under {@code keys}. */
  CompletableFuture<EntitySnapshot> snapshot(
      BoundIndex index, EntityKey entity, Collection<Bytes> keys) {
    return expectedRows(index, entity)
        .thenCompose(
            expected ->
                context
                    .store()
                    .readLedger(entity)
                    .thenCompose(ledger -> snapshot(expected, ledger.of(index.id()), keys)));
  }

  CompletableFuture<EntitySnapshot> snapshot(
      ExpectedRows expected, Ledger.Section ledger, Collection<Bytes> keys) {
    return storedRows(expected.rowsOf(keys).toList())
        .thenApply(rows -> new EntitySnapshot(context, expected, ledger, rows));
  }
}
