package io.widerow.internal.store;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.widerow.error.RequestFailedException;
import io.widerow.error.RequestFailedException.Reason;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.Precondition;
import io.widerow.internal.entity.WriteResult;
import io.widerow.internal.key.Bytes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Repeats what is safe to repeat. Timestamps are in the mutations, so a retry changes nothing. An
 * entity write is left to its caller to repeat, because the indexes must allow for each copy.
 */
public final class RetryingStore implements Store {
  private static final int ATTEMPTS = 5;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(50);

  private final Store store;
  private final Environment environment;
  private final boolean hasEntities;

  public RetryingStore(Store store, Environment environment) {
    this(store, environment, true);
  }

  /**
   * @param hasEntities false for wide rows, whose confirmations are the data itself, and are
   *     repeated like any other write with a TTL
   */
  public RetryingStore(Store store, Environment environment, boolean hasEntities) {
    this.store = store;
    this.environment = environment;
    this.hasEntities = hasEntities;
  }

  @Override
  public CompletableFuture<Void> write(List<Mutation> mutations) {
    if (mutations.isEmpty()) {
      return Futures.done();
    }
    return store
        .write(mutations)
        .exceptionallyCompose(
            failure -> {
              boolean repeatable =
                  mutations.stream().noneMatch(Mutation.WriteEntity.class::isInstance);
              List<Mutation> again = mutations.stream().filter(m -> !isPerishable(m)).toList();
              return repeatable && !again.isEmpty()
                  ? retry(environment, failure, () -> store.write(again), 1)
                  : failedFuture(failure);
            });
  }

  /** Sent later with the same TTL, a confirmation could outlive the entity's cells. */
  private boolean isPerishable(Mutation mutation) {
    return hasEntities
        && mutation instanceof Mutation.ConfirmRow confirm
        && confirm.ttl() > 0
        && confirm.covered().hasRemaining();
  }

  @Override
  public CompletableFuture<Void> writeAtomically(List<Change> changes, long timestamp) {
    return store.writeAtomically(changes, timestamp);
  }

  @Override
  public CompletableFuture<WriteResult> writeIf(Change change, Precondition condition) {
    return store.writeIf(change, condition);
  }

  /** A replica that is down fails a read of all at once, so that one is not repeated. */
  @Override
  public CompletableFuture<EntityState> readEntityAt(
      Level level, EntityKey entity, Set<Column> columns) {
    return level == Level.ALL
        ? store.readEntityAt(level, entity, columns)
        : retrying(environment, () -> store.readEntityAt(level, entity, columns));
  }

  @Override
  public CompletableFuture<Ledger> readLedger(EntityKey entity) {
    return retrying(environment, () -> store.readLedger(entity));
  }

  @Override
  public CompletableFuture<EntityState> readEntity(
      EntityKey entity, Set<Column> columns, boolean timed) {
    return retrying(environment, () -> store.readEntity(entity, columns, timed));
  }

  @Override
  public List<CompletableFuture<List<IndexRow>>> readSlices(List<Slice> slices) {
    List<CompletableFuture<List<IndexRow>>> results = new ArrayList<>(store.readSlices(slices));
    for (int i = 0; i < slices.size(); i++) {
      Slice slice = slices.get(i);
      results.set(
          i,
          results
              .get(i)
              .exceptionallyCompose(
                  failure ->
                      retry(
                          environment, failure, () -> store.readSlices(List.of(slice)).get(0), 1)));
    }
    return results;
  }

  @Override
  public int rowsPerRead(String table, Slice.Content content) {
    return store.rowsPerRead(table, content);
  }

  @Override
  public int entitiesPerRead(Set<Column> columns) {
    return store.entitiesPerRead(columns);
  }

  /** Not repeated: only the caller can tell what a conditional write that timed out has done. */
  @Override
  public CompletableFuture<Optional<Claim>> swapClaim(
      Bytes value, @Nullable Claim expected, @Nullable Claim replacement) {
    return store.swapClaim(value, expected, replacement);
  }

  @Override
  public CompletableFuture<Optional<Claim>> readClaim(Bytes value) {
    return retrying(environment, () -> store.readClaim(value));
  }

  /** Sends an idempotent request until it succeeds, is rejected, or has had its attempts. */
  public static <T> CompletableFuture<T> retrying(
      Environment environment, Supplier<CompletableFuture<T>> request) {
    return request.get().exceptionallyCompose(failure -> retry(environment, failure, request, 1));
  }

  private static <T> CompletableFuture<T> retry(
      Environment environment,
      Throwable failure,
      Supplier<CompletableFuture<T>> request,
      int attempts) {
    if (attempts == ATTEMPTS || !isPassing(failure)) {
      return failedFuture(failure);
    }
    return environment
        .jitteredDelay(FIRST_PAUSE.multipliedBy(1L << (2 * (attempts - 1))))
        .thenCompose(paused -> request.get())
        .exceptionallyCompose(next -> retry(environment, next, request, attempts + 1))
        // A later "never sent" must not hide an attempt that may have landed.
        .exceptionallyCompose(
            last ->
                failedFuture(
                    has(failure, Reason.UNKNOWN_OUTCOME) && !has(last, Reason.TOO_MANY_TOMBSTONES)
                        ? failure
                        : last));
  }

  /** Whether the failure is transient, so that the same request may succeed later. */
  public static boolean isPassing(Throwable failure) {
    return has(failure, Reason.UNAVAILABLE) || has(failure, Reason.UNKNOWN_OUTCOME);
  }

  public static boolean has(Throwable failure, Reason reason) {
    return Futures.cause(failure) instanceof RequestFailedException request
        && request.reason() == reason;
  }
}
