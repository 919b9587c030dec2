package io.widerow.internal.write.blind;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.store.Store;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Finds the writes of a bulk load that replace nothing, and so need no sweep. It reads the ledger
 * before the write, when a new entity has none and the read ends at the server's Bloom filters.
 *
 * <p>Another write that comes and goes between that read and the entity write may leave a stale row
 * for a query or a repair to remove.
 */
final class FirstWrites {
  // A ledger that exists is read again by the sweep, so the next few writes do not look.
  private static final int SKIPPED_PER_MISS = 8;

  private final Store store;
  private final AtomicInteger toSkip = new AtomicInteger();
  // The entities between begin and end, and whether each has had only one write meanwhile.
  private final Map<EntityKey, Boolean> alone = new ConcurrentHashMap<>();

  FirstWrites(Store store) {
    this.store = store;
  }

  /** Gives true if the entity has no ledger. Each call needs one of {@link #end}. */
  CompletableFuture<Boolean> begin(EntityKey entity) {
    if (!alone.merge(entity, true, (first, second) -> false)
        || toSkip.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
      return completedFuture(false);
    }
    return store
        .readLedger(entity)
        .handle(
            (ledger, failure) -> {
              boolean isNew = failure == null && ledger.sections().isEmpty();
              if (!isNew) {
                toSkip.addAndGet(SKIPPED_PER_MISS);
              }
              return isNew;
            });
  }

  /** Gives false if the load has had another write of the entity under way since {@link #begin}. */
  boolean end(EntityKey entity) {
    return Boolean.TRUE.equals(alone.remove(entity));
  }
}
