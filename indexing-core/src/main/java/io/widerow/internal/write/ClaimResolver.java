package io.widerow.internal.write;

import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import io.widerow.error.InvalidInputException;
import io.widerow.error.RequestFailedException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Claim;
import io.widerow.internal.store.RetryingStore;
import java.util.concurrent.CompletableFuture;

/**
 * Ends another write's claims: deletes them if they are only reserved, which makes its commit fail,
 * and replays its write first if it is committed. This is safe whether its client is dead or alive.
 */
record ClaimResolver(WriteContext context, IndexSet.Source views, UniqueClaims.Applier applier) {
  /** Removes the claim that is on {@code value} now, if any. */
  CompletableFuture<Void> clear(Bytes value) {
    return context
        .store()
        .readClaim(value)
        .thenCompose(
            found ->
                found
                    .map(
                        claim ->
                            resolve(value, claim)
                                .thenCompose(
                                    done ->
                                        value.equals(claim.first())
                                            ? Futures.done()
                                            : resolve(value, claim)))
                    .orElseGet(Futures::done));
  }

  /** Takes one step towards removing {@code claim}; it may take two. */
  CompletableFuture<Void> resolve(Bytes value, Claim claim) {
    if (value.equals(claim.first())) {
      return end(claim);
    }
    // It may go only once the first claim of its write has gone.
    return context
        .store()
        .readClaim(claim.first())
        .thenCompose(
            first ->
                first.isPresent() && first.get().token().equals(claim.token())
                    ? end(first.get())
                    : context.store().swapClaim(value, claim, null).thenAccept(found -> {}));
  }

  private CompletableFuture<Void> end(Claim first) {
    Bytes stored = first.write();
    return (stored == null ? Futures.done() : replay(stored))
        .thenCompose(done -> context.store().swapClaim(first.first(), first, null))
        .thenAccept(found -> {});
  }

  /**
   * Skips a write that can never land: one that is refused, or so old that it could raise the dead.
   */
  private CompletableFuture<Void> replay(Bytes stored) {
    return views
        .current()
        .thenCompose(
            view -> {
              TimedChange theirs = TimedChange.decode(view.shape(), stored);
              return theirs.timestamp() < context.horizon(view.shape())
                  ? Futures.done()
                  : applier.apply(theirs);
            })
        .exceptionallyCompose(
            e -> canNeverLand(Futures.cause(e)) ? Futures.done() : failedFuture(e));
  }

  private static boolean canNeverLand(Throwable failure) {
    return failure instanceof InvalidInputException
        || failure instanceof BlindWrite.Overdue
        || (RetryingStore.has(failure, RequestFailedException.Reason.REJECTED)
            && !(failure.getCause() instanceof UnauthorizedException));
  }
}
