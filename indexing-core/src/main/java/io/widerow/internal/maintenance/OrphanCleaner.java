package io.widerow.internal.maintenance;

import com.google.common.collect.Maps;
import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.LedgerCell;
import io.widerow.internal.cql.StoredRow;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.RowId;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.repair.IndexRepairer;
import io.widerow.internal.write.shared.Lifetimes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Removes what a scan of the entities cannot reach: the ledgers of deleted entities, and malformed
 * index rows.
 */
record OrphanCleaner(
    Store store, Lifetimes lifetimes, IndexRepairer repairer, List<BoundIndex> indexes) {

  /** Repairs the entities that are gone and whose ledgers would not expire. */
  CompletableFuture<Void> clearLedgers(List<LedgerCell> cells) {
    Map<Long, BoundIndex> byId = Maps.uniqueIndex(indexes, BoundIndex::id);
    Map<EntityKey, Map<BoundIndex, List<LedgerRecord>>> lasting = new LinkedHashMap<>();
    for (LedgerCell cell : cells) {
      BoundIndex index = byId.get(cell.index());
      if (index != null && !cell.expires()) {
        lasting
            .computeIfAbsent(cell.entity(index.shape()), entity -> new LinkedHashMap<>())
            .put(index, List.of());
      }
    }
    return Futures.all(
        lasting.entrySet().stream()
            .map(
                entity ->
                    store
                        .readEntity(entity.getKey(), Set.of(), false)
                        .thenCompose(
                            state ->
                                state.exists()
                                    ? Futures.done()
                                    : repairer.repair(entity.getKey(), entity.getValue())))
            .toList());
  }

  /**
   * Deletes a row that the library cannot have written. A row without cells has no write time, so
   * it is deleted at the current time.
   */
  CompletableFuture<Void> clearForeign(StoredRow row) {
    return delete(
        row.id(),
        row.version() == StoredRow.NO_VERSION
            ? lifetimes.environment().nowMicros()
            : row.version());
  }

  private CompletableFuture<Void> delete(RowId row, long version) {
    return store.write(List.of(new Mutation.DeleteRow(row, version)));
  }
}
