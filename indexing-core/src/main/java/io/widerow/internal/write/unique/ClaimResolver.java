package io.widerow.internal.write.unique;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import io.widerow.error.InvalidInputException;
import io.widerow.error.RequestFailedException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.WriteResult;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Claim;
import io.widerow.internal.store.RetryingStore;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.shared.Lifetimes;
import io.widerow.internal.write.shared.Write;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Ends another write's claims, which is safe whether its client is dead or alive. A claim that is
 * only reserved is deleted, which makes its commit fail. A committed write is replayed first. A
 * conditional one cannot be, nor can part of a caller's statement, so such a claim stays until the
 * margin has passed.
 *
 * @param applier runs a write through the index protocols; it gives nothing if any of it was
 *     overdue
 */
public record ClaimResolver(
    Store store,
    Lifetimes lifetimes,
    IndexSet.Source views,
    Function<Write, CompletableFuture<Optional<WriteResult>>> applier) {

  /** Removes the claim that is on {@code value} now, if it can be. */
  public CompletableFuture<Void> clear(Bytes value) {
    return store
        .readClaim(value)
        .thenCompose(found -> found.map(claim -> resolve(value, claim)).orElseGet(Futures::done));
  }

  /** A claim may go only once the first claim of its write has gone. */
  CompletableFuture<Void> resolve(Bytes value, Claim claim) {
    if (value.equals(claim.first())) {
      return end(claim).thenAccept(ended -> {});
    }
    return store
        .readClaim(claim.first())
        .thenCompose(
            first ->
                first.isPresent() && first.get().token().equals(claim.token())
                    ? end(first.get())
                    : completedFuture(true))
        .thenCompose(
            ended ->
                ended
                    ? store.swapClaim(value, claim, null).thenAccept(found -> {})
                    : Futures.done());
  }

  /** Gives whether the first claim has gone. */
  private CompletableFuture<Boolean> end(Claim first) {
    Bytes stored = first.write();
    return (stored == null ? completedFuture(true) : complete(stored))
        .thenCompose(
            over ->
                !over
                    ? completedFuture(false)
                    : store
                        .swapClaim(first.first(), first, null)
                        .thenApply(
                            found ->
                                Claim.matches(first, found)
                                    || found
                                        .filter(claim -> claim.token().equals(first.token()))
                                        .isEmpty()));
  }

  /** Gives whether the write has now landed, or never will. */
  private CompletableFuture<Boolean> complete(Bytes stored) {
    return views
        .current()
        .thenCompose(
            view -> {
              StoredWrite decoded = StoredWrite.decode(view.shape(), stored);
              Write theirs = decoded.write();
              if (!decoded.replayable()) {
                return lifetimes.nowMicros() > theirs.claimedAt() + lifetimes.marginMicros()
                    ? (theirs.conditional() ? decide(theirs) : readAllReplicas(view, theirs))
                        .thenApply(done -> true)
                    : completedFuture(false);
              }
              // Replaying a write older than gc_grace_seconds could resurrect deleted data.
              return theirs.timestamp() < lifetimes.horizon(view.shape())
                  ? completedFuture(true)
                  : applier.apply(theirs).thenApply(done -> true);
            })
        .exceptionallyCompose(e -> canNeverLand(e) ? completedFuture(true) : failedFuture(e));
  }

  /** Completes or cancels a conditional write that its coordinator has given up on. */
  CompletableFuture<Void> decide(Write conditional) {
    return store
        .readEntityAt(Store.Level.SERIAL, conditional.changes().get(0).key(), Set.of())
        .thenAccept(state -> {});
  }

  /** Read repair then spreads unique values that reached only one replica, for all to see. */
  private CompletableFuture<Void> readAllReplicas(IndexSet view, Write write) {
    Set<Column> inputs =
        view.all().stream()
            .filter(index -> index.definition().isUnique())
            .flatMap(index -> index.keyInputs().stream())
            .collect(toImmutableSet());
    return Futures.inTurn(
        write.changes(), change -> store.readEntityAt(Store.Level.ALL, change.key(), inputs));
  }

  static boolean canNeverLand(Throwable failure) {
    Throwable cause = Futures.cause(failure);
    return cause instanceof InvalidInputException
        || (RetryingStore.has(cause, RequestFailedException.Reason.REJECTED)
            && !(cause.getCause() instanceof UnauthorizedException));
  }
}
