package io.widerow.internal.maintenance;

import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.Maps;
import io.widerow.error.RequestFailedException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.LedgerCell;
import io.widerow.internal.cql.StoredRow;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.RowId;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.store.IndexRow;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.RetryingStore;
import io.widerow.internal.store.Slice;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.repair.IndexRepairer;
import io.widerow.internal.write.shared.Lifetimes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** What repair clears away although no entity leads to it. */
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

  /** A write that fills the bucket again puts its entry at a later version, which survives. */
  CompletableFuture<Void> clearIfEmpty(BoundIndex index, StoredRow entry) {
    if (entry.version() == StoredRow.NO_VERSION
        || entry.version() >= lifetimes.horizon(index.shape())) {
      return Futures.done();
    }
    List<CompletableFuture<List<IndexRow>>> shards =
        store.readSlices(
            index.placement().shardsOf(entry.id().key()).stream()
                .map(partition -> new Slice(index.table(), partition, KeyRange.ALL, false, 1))
                .toList());
    return Futures.all(shards)
        .thenCompose(
            done ->
                shards.stream().allMatch(shard -> shard.join().isEmpty())
                    ? delete(entry.id(), entry.version())
                    : Futures.done())
        // Until compaction, tombstones hide whether it is empty.
        .exceptionallyCompose(
            failure ->
                RetryingStore.has(failure, RequestFailedException.Reason.TOO_MANY_TOMBSTONES)
                    ? Futures.done()
                    : failedFuture(failure));
  }

  /** A row that the library cannot have written. One without cells has no write time to go by. */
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
