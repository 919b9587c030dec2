package io.widerow.internal.catalog;

import io.widerow.index.IndexState;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.RangeState;
import io.widerow.internal.index.Transfer;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** {@link RangeCatalog} on the stored catalog, with what starts and ends a move. */
public record StoredRanges(Catalog catalog, Lease lease, Environment environment)
    implements RangeCatalog {
  /** Starts a move, unless another has started since the view of {@code index}. */
  public CompletableFuture<Boolean> begin(BoundIndex index, List<Transfer> transfers) {
    return catalog
        .rangeMaps()
        .save(index.id(), index.ranges(), transfers)
        .thenCompose(first -> advance(index.id(), index.ranges().state(), first));
  }

  @Override
  public CompletableFuture<Boolean> advance(long index, RangeState expected, RangeState next) {
    return lease
        .current()
        .thenApplyAsync(open -> catalog.changeRanges(index, expected, next), Futures.THREADS)
        .thenCompose(applied -> lease.renew().thenApply(view -> applied));
  }

  /** This client needs no wait, since it checks each request against its newest view. */
  @Override
  public CompletableFuture<Void> awaitClients(long index, boolean readers) {
    return catalog
        .read()
        .thenCompose(
            listing -> {
              // No read-only client can have queried an index that has never been ready.
              boolean isRead =
                  readers
                      && listing.entries().stream()
                          .anyMatch(
                              entry ->
                                  entry.id() == index && entry.state() != IndexState.WRITE_ONLY);
              return Futures.all(
                  List.of(
                      lease.outlastOthers(listing.revision()),
                      isRead ? environment.delay(listing.readOnlyClientWait()) : Futures.done()));
            });
  }

  /** Deletes the stored boundaries that the index's map no longer has. */
  public CompletableFuture<Void> removeUnusedPages(long index) {
    return catalog.rangeMaps().removeUnused(index);
  }
}
