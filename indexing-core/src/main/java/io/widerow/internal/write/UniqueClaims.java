package io.widerow.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import io.widerow.error.InvalidInputException;
import io.widerow.error.UniqueViolationException;
import io.widerow.error.WiderowException;
import io.widerow.error.WriteFailedException;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Change;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.read.Finder;
import io.widerow.internal.store.Claim;
import io.widerow.internal.store.RetryingStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Keeps unique values unique. A claim exists only while a write of its value is under way; who
 * holds a value is told by the index.
 *
 * <ol>
 *   <li>Reserve the write's values in sorted order, by conditional writes.
 *   <li>Ask the index, checked against the entities, whether another entity holds one.
 *   <li>Commit, by a conditional write that stores the write in the first claim.
 *   <li>Run the normal write, and delete the claims.
 * </ol>
 *
 * <p>Whoever meets a claim gives its owner a moment and then calls the {@link ClaimResolver}. So a
 * dead client blocks nobody, and no time-out decides anything.
 */
final class UniqueClaims {
  private static final int MAX_VALUES = 100;
  private static final int MAX_ATTEMPTS = 40;
  private static final int PATIENT_ATTEMPTS = 5;
  private static final Duration PAUSE = Duration.ofMillis(20);
  private static final Duration PATIENCE_WITH_FAILURES = Duration.ofSeconds(20);

  /** Runs a write through the normal protocols. */
  interface Applier {
    CompletableFuture<Void> apply(TimedChange write);
  }

  /** The table gained a unique index while the write waited, so the write starts again. */
  static final class Unclaimed extends WiderowException {
    private static final long serialVersionUID = 1;

    Unclaimed() {
      super("a unique index was added during the write");
    }
  }

  private record Value(BoundIndex index, Bytes key) {}

  private final WriteContext context;
  private final Finder finder;
  private final IndexSet view;
  private final TimedChange write;
  private final Applier applier;
  // By a hash, so that the claims table holds no value in its keys.
  private final NavigableMap<Bytes, Value> values;
  private final Map<UUID, Integer> timesMet = new HashMap<>();
  private final long startNanos;
  private boolean mayBeCommitted;
  private int attempts;

  private UniqueClaims(
      WriteContext context,
      Finder finder,
      IndexSet view,
      TimedChange write,
      Applier applier,
      NavigableMap<Bytes, Value> values) {
    this.context = context;
    this.finder = finder;
    this.view = view;
    this.write = write;
    this.applier = applier;
    this.values = values;
    startNanos = context.environment().nanoTime();
  }

  static boolean areNeeded(Map<BoundIndex, Set<Bytes>> keys) {
    return Iterables.any(
        keys.entrySet(),
        ofIndex ->
            ofIndex.getKey().definition().isUnique()
                && Iterables.any(ofIndex.getValue(), ofIndex.getKey()::isUniqueKey));
  }

  /** {@code unclaimed} runs a write that sets no unique value, and {@code applier} any other. */
  static CompletableFuture<Void> write(
      WriteContext context,
      Finder finder,
      IndexSet view,
      TimedChange write,
      Applier unclaimed,
      Applier applier) {
    Change change = write.change();
    NavigableMap<Bytes, Value> values = claimedBy(view, change);
    if (values.isEmpty()) {
      return unclaimed.apply(write);
    } else if (values.size() > MAX_VALUES || !change.isIdempotent()) {
      throw new InvalidInputException(
          "A write may set at most "
              + MAX_VALUES
              + " unique values, and cannot also append to a list");
    }
    UniqueClaims claims =
        new UniqueClaims(
            context, finder, view, write.expiringFrom(context.nowSeconds()), applier, values);
    return Futures.loop(claims::attempt).exceptionallyCompose(claims::explain);
  }

  private static NavigableMap<Bytes, Value> claimedBy(IndexSet view, Change change) {
    NavigableMap<Bytes, Value> values = new TreeMap<>();
    if (!Iterables.any(view.all(), index -> index.definition().isUnique())) {
      return values;
    }
    Writer.checkedKeys(view, change)
        .forEach(
            (index, keys) ->
                keys.stream()
                    .filter(index::isUniqueKey)
                    .forEach(
                        key ->
                            // By name, so that two versions of an index share their claims.
                            values.put(
                                Bytes.wrap(
                                    Hashing.sha256()
                                        .newHasher()
                                        .putString(index.name(), UTF_8)
                                        .putBytes(key.buffer())
                                        .hash()
                                        .asBytes()),
                                new Value(index, key))));
    return values;
  }

  /** Gives true if it must be tried again. */
  @SuppressWarnings("FutureReturnValueIgnored") // The last step unwraps it.
  private CompletableFuture<Boolean> attempt() {
    Environment environment = context.environment();
    Claim reservation =
        new Claim(
            new UUID(environment.randomLong(), environment.randomLong()), values.firstKey(), null);
    List<Bytes> reserved = new ArrayList<>();
    // After a wait the value is most likely taken, which a plain read can tell.
    return (attempts++ == 0 ? Futures.done() : refuseIfHeld())
        .thenCompose(
            done -> Futures.inTurn(values.keySet(), value -> reserve(value, reservation, reserved)))
        .thenCompose(done -> refuseIfHeld())
        .thenCompose(done -> finder.indexes().current())
        .thenAccept(this::refuseIfUnclaimed)
        .thenCompose(done -> commit(reservation))
        .handle(
            (committed, failure) ->
                failure == null
                    ? finish(committed, reserved).thenApply(done -> false)
                    : backOff(reservation, reserved, Futures.cause(failure)))
        .thenCompose(next -> next);
  }

  private CompletableFuture<Void> reserve(Bytes value, Claim reservation, List<Bytes> reserved) {
    reserved.add(value);
    return context
        .store()
        .swapClaim(value, null, reservation)
        .thenAccept(
            found ->
                found.ifPresent(
                    other -> {
                      reserved.remove(value);
                      throw new Contended(value, other);
                    }));
  }

  private CompletableFuture<Void> refuseIfHeld() {
    return Futures.all(
        values.values().stream()
            .map(
                value ->
                    finder
                        .isHeld(value.index, value.key, write.change().key())
                        .thenAccept(
                            held -> {
                              if (held) {
                                throw new UniqueViolationException(value.index.name());
                              }
                            }))
            .toList());
  }

  private void refuseIfUnclaimed(IndexSet latest) {
    if (!latest.equals(view)
        && !values.keySet().containsAll(claimedBy(latest, write.change()).keySet())) {
      throw new Unclaimed();
    }
  }

  private CompletableFuture<Claim> commit(Claim reservation) {
    Claim committed = new Claim(reservation.token(), reservation.first(), write.encode());
    boolean before = mayBeCommitted;
    mayBeCommitted = true;
    return context
        .store()
        .swapClaim(reservation.first(), reservation, committed)
        .thenApply(
            found -> {
              if (!Claim.matches(reservation, found)) {
                mayBeCommitted = before;
                throw new Contended(reservation.first(), null);
              }
              return committed;
            });
  }

  /** If the write fails, the claims stay: it may yet land, and the next claimant will replay it. */
  private CompletableFuture<Void> finish(Claim committed, List<Bytes> reserved) {
    return applier
        .apply(write)
        .thenCompose(done -> context.inBackground(view.shape(), release(committed, reserved)));
  }

  private CompletableFuture<Void> release(Claim first, List<Bytes> reserved) {
    Claim reservation = new Claim(first.token(), first.first(), null);
    return Futures.inTurn(
        reserved,
        value ->
            context
                .store()
                .swapClaim(value, value.equals(first.first()) ? first : reservation, null)
                .thenAccept(
                    found -> {
                      // A commit that timed out went through after all, so the other values are
                      // still needed.
                      if (!first.isCommitted()
                          && found
                              .filter(
                                  claim ->
                                      claim.token().equals(first.token()) && claim.isCommitted())
                              .isPresent()) {
                        throw new Contended(value, null);
                      }
                    }));
  }

  private CompletableFuture<Boolean> backOff(
      Claim reservation, List<Bytes> reserved, Throwable failure) {
    CompletableFuture<Void> released =
        release(reservation, reserved).exceptionally(ignored -> null);
    // Contention shows as time-outs too, but so does an outage, in which each attempt is slow.
    boolean mayPass =
        RetryingStore.isPassing(failure)
            && context.environment().nanoTime() - startNanos < PATIENCE_WITH_FAILURES.toNanos();
    if (attempts == MAX_ATTEMPTS || !(failure instanceof Contended || mayPass)) {
      return released.thenCompose(done -> failedFuture(failure));
    }
    return released
        .thenCompose(
            done -> {
              if (failure instanceof Contended met
                  && met.claim != null
                  && timesMet.merge(met.claim.token(), 1, Integer::sum) > PATIENT_ATTEMPTS) {
                return new ClaimResolver(context, finder.indexes(), applier)
                    .resolve(met.value, met.claim)
                    .exceptionallyCompose(
                        e ->
                            RetryingStore.isPassing(e)
                                    || Futures.cause(e) instanceof WriteFailedException
                                ? Futures.done()
                                : failedFuture(e));
              }
              return context
                  .environment()
                  .jitteredDelay(PAUSE.multipliedBy(Math.min(attempts, 10)));
            })
        .thenApply(done -> true);
  }

  private CompletableFuture<Void> explain(Throwable failure) {
    Throwable cause = Futures.cause(failure);
    boolean certain =
        cause instanceof UniqueViolationException
            || cause instanceof InvalidInputException
            || cause instanceof Unclaimed;
    return failedFuture(
        cause instanceof WriteFailedException || (certain && !mayBeCommitted)
            ? cause
            : new WriteFailedException(mayBeCommitted, write.timestamp(), cause));
  }

  /** Another write's claim is in the way, or has removed this one's. */
  private static final class Contended extends WiderowException {
    private static final long serialVersionUID = 1;

    final transient Bytes value;
    final transient @Nullable Claim claim;

    Contended(Bytes value, @Nullable Claim claim) {
      super("other writes kept claiming the same unique value");
      this.value = value;
      this.claim = claim;
    }
  }
}
