package io.widerow.internal.catalog;

import io.widerow.internal.index.RangeState;
import java.util.concurrent.CompletableFuture;

/** What a move of ranges needs of the catalog and the leases. */
public interface RangeCatalog {
  /**
   * Replaces an index's state if it is still {@code expected}, and tells whether it did. This
   * client's view is then at least as new.
   */
  CompletableFuture<Boolean> advance(long index, RangeState expected, RangeState next);

  /**
   * Completes once no writing client can rely on a view from before this call.
   *
   * @param readers whether to wait for the read-only clients of the index too
   */
  CompletableFuture<Void> awaitClients(long index, boolean readers);
}
