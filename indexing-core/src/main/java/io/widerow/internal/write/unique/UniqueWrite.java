package io.widerow.internal.write.unique;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.widerow.error.InvalidInputException;
import io.widerow.error.UniqueViolationException;
import io.widerow.error.WiderowException;
import io.widerow.error.WriteFailedException;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.WriteResult;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.read.Finder;
import io.widerow.internal.store.RetryingStore;
import io.widerow.internal.write.shared.Background;
import io.widerow.internal.write.shared.Write;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A write that sets unique values. A claim exists only while a write of its value is under way; the
 * index tells who holds a value.
 *
 * <ol>
 *   <li>Reserve the values in sorted order, by conditional writes.
 *   <li>Ask the index, checked against the entities, whether another entity holds one.
 *   <li>Commit, by a conditional write that stores the write in the first claim.
 *   <li>Run the write through the index protocols, and delete the claims.
 * </ol>
 *
 * <p>Whoever meets a claim gives its owner a moment, and then calls the {@link ClaimResolver}.
 */
public final class UniqueWrite {
  private static final int MAX_ATTEMPTS = 40;
  private static final int PATIENT_ATTEMPTS = 5;
  private static final Duration PAUSE = Duration.ofMillis(20);
  private static final Duration PATIENCE_WITH_FAILURES = Duration.ofSeconds(20);

  private final ClaimResolver resolver;
  private final Finder finder;
  private final Environment environment;
  private final Map<UUID, Integer> timesMet = new HashMap<>();
  private final long startNanos;
  private IndexSet view;
  private UniqueValues values;
  private Write write;
  private boolean mayBeReplayed;
  private int attempts;

  /** {@code values} are those that the write sets in {@code view}. */
  public UniqueWrite(
      ClaimResolver resolver, Finder finder, IndexSet view, UniqueValues values, Write write) {
    this.resolver = resolver;
    this.finder = finder;
    this.view = view;
    this.values = values;
    environment = resolver.lifetimes().environment();
    this.write = write.claimedAt(environment.nowMicros());
    startNanos = environment.nanoTime();
  }

  public CompletableFuture<WriteResult> run() {
    return attempt().exceptionallyCompose(failure -> failedFuture(explain(Futures.cause(failure))));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The last step unwraps it.
  private CompletableFuture<WriteResult> attempt() {
    Reservation reservation =
        new Reservation(resolver.store(), environment, values.byHash().firstKey());
    // After a wait the value is most likely taken, which a plain read can tell.
    return (attempts++ == 0 ? Futures.done() : refuseIfHeld())
        .thenCompose(done -> reservation.reserve(values.byHash().keySet()))
        .thenCompose(reserved -> reserved ? checkAndCommit(reservation) : completedFuture(false))
        .handle(
            (committed, failure) ->
                failure == null && committed ? apply(reservation) : retry(reservation, failure))
        .thenCompose(next -> next);
  }

  private CompletableFuture<Boolean> checkAndCommit(Reservation reservation) {
    return refuseIfHeld()
        .thenCompose(done -> finder.indexes().current())
        .thenCompose(latest -> hasNewValues(latest) ? completedFuture(false) : commit(reservation));
  }

  private CompletableFuture<Void> refuseIfHeld() {
    return Futures.all(
        values.byHash().values().stream()
            .map(
                value ->
                    finder
                        .isHeld(value.index(), value.key(), value.entity())
                        .thenAccept(
                            held -> {
                              if (held) {
                                throw new UniqueViolationException(value.index().name());
                              }
                            }))
            .toList());
  }

  /** Whether the table has gained a unique index, whose values the next attempt must claim too. */
  private boolean hasNewValues(IndexSet latest) {
    UniqueValues wanted = latest.equals(view) ? values : UniqueValues.of(latest, write);
    view = latest;
    if (values.containsAll(wanted)) {
      return false;
    }
    values = wanted;
    return true;
  }

  private CompletableFuture<Boolean> commit(Reservation reservation) {
    if (!write.isReplayable()) {
      write = write.claimedAt(environment.nowMicros());
      return reservation.commit(write);
    }
    boolean before = mayBeReplayed;
    mayBeReplayed = true;
    return reservation
        .commit(write)
        .thenApply(
            committed -> {
              mayBeReplayed = before || committed;
              return committed;
            });
  }

  /** If the write fails and may yet land, the claims stay for the next claimant to resolve. */
  private CompletableFuture<WriteResult> apply(Reservation reservation) {
    return resolver
        .applier()
        .apply(write)
        .exceptionallyCompose(
            failure ->
                isOver(Futures.cause(failure))
                    .thenCompose(over -> over ? release(reservation) : Futures.done())
                    .thenCompose(done -> failedFuture(failure)))
        .thenCompose(
            result -> {
              if (result.isPresent()) {
                return release(reservation).thenApply(done -> result.get());
              }
              return !write.isReplayable()
                  ? retry(reservation, null)
                  : failedFuture(new WiderowException("the write took longer than its TTL"));
            });
  }

  private CompletableFuture<Boolean> isOver(Throwable failure) {
    if (!(failure instanceof WriteFailedException sent && sent.mayHaveApplied())) {
      return completedFuture(!write.isReplayable() || ClaimResolver.canNeverLand(failure));
    }
    return write.conditional() && Write.isDecidedBySerialRead(requireNonNull(sent.getCause()))
        ? resolver.decide(write).handle((done, undecided) -> undecided == null)
        : completedFuture(false);
  }

  private CompletableFuture<Void> release(Reservation reservation) {
    return Background.reporting(
        finder.listener(), view.shape(), reservation.release(write.isReplayable()));
  }

  /** {@code failure} is null if the attempt only met another write. */
  private CompletableFuture<WriteResult> retry(
      Reservation reservation, @Nullable Throwable failure) {
    CompletableFuture<Void> released =
        reservation.release(write.isReplayable()).exceptionally(ignored -> null);
    // Contention shows as time-outs too, but so does an outage, in which each attempt is slow.
    boolean mayPass =
        failure == null
            || (RetryingStore.isPassing(failure)
                && environment.nanoTime() - startNanos < PATIENCE_WITH_FAILURES.toNanos());
    if (attempts == MAX_ATTEMPTS || !mayPass) {
      Throwable cause =
          failure != null
              ? failure
              : new WiderowException("other writes kept claiming the same unique value");
      return released.thenCompose(done -> failedFuture(cause));
    }
    return released
        .thenCompose(done -> getPast(reservation.obstacle()))
        .thenCompose(done -> attempt());
  }

  private CompletableFuture<Void> getPast(Reservation.@Nullable Obstacle obstacle) {
    int met = obstacle == null ? 0 : timesMet.merge(obstacle.claim().token(), 1, Integer::sum);
    // Every other time after that, because a claim that cannot be replayed stays for a while.
    if (obstacle == null || met <= PATIENT_ATTEMPTS || met % 2 == 1) {
      return environment.jitteredDelay(PAUSE.multipliedBy(Math.min(attempts, 10)));
    }
    return resolver
        .resolve(obstacle.value(), obstacle.claim())
        .exceptionallyCompose(
            e ->
                RetryingStore.isPassing(e) || Futures.cause(e) instanceof WriteFailedException
                    ? Futures.done()
                    : failedFuture(e));
  }

  private Throwable explain(Throwable cause) {
    boolean refused =
        cause instanceof UniqueViolationException || cause instanceof InvalidInputException;
    return cause instanceof WriteFailedException || (refused && !mayBeReplayed)
        ? cause
        : new WriteFailedException(mayBeReplayed, write.timestamp(), cause);
  }
}
