package io.widerow.internal.write;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.Iterables;
import io.widerow.error.InvalidInputException;
import io.widerow.error.RequestFailedException;
import io.widerow.error.TooBusyException;
import io.widerow.error.UniqueViolationException;
import io.widerow.error.WriteFailedException;
import io.widerow.internal.async.BatchScope;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.WriteResult;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.RetryingStore;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.shared.EntityStatement;
import io.widerow.internal.write.shared.IndexUpdate;
import io.widerow.internal.write.shared.Lifetimes;
import io.widerow.internal.write.shared.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * The steps of a write up to its answer, under one view of the catalog. All indexes of all of its
 * entities share each step, and a step that has nothing to send takes no round trip.
 */
final class WriteAttempt {
  private final Store store;
  private final Lifetimes lifetimes;
  private final IndexSet view;
  private final Write write;
  private final List<IndexUpdate> updates;
  private volatile IndexUpdate.Outcome outcome = IndexUpdate.Outcome.NOT_APPLIED;
  private volatile IndexUpdate.Outcome onceApplied = IndexUpdate.Outcome.LANDED;

  WriteAttempt(
      Store store, Lifetimes lifetimes, IndexSet view, Write write, List<IndexUpdate> updates) {
    this.store = store;
    this.lifetimes = lifetimes;
    this.view = view;
    this.write = write;
    this.updates = updates;
  }

  /** Gives nothing if the entities were not written, and the write must start again. */
  CompletableFuture<Optional<WriteResult>> run() {
    return store
        .write(collect(IndexUpdate::announce)) // Step 1
        .thenCompose(done -> read()) // Step 2
        .thenCompose(
            ready ->
                !ready
                    ? completedFuture(Optional.empty())
                    : store
                        .write(collect(IndexUpdate::putRows)) // Step 3
                        .thenCompose(done -> writeEntities())); // Step 4
  }

  /** What has become of the entity write, once {@link #run} has ended. */
  IndexUpdate.Outcome outcome() {
    return outcome;
  }

  private CompletableFuture<Boolean> read() {
    if (updates.size() == 1) {
      return updates.get(0).read();
    }
    List<CompletableFuture<Boolean>> reads = new ArrayList<>(updates.size());
    BatchScope.run(() -> updates.forEach(update -> reads.add(update.read())));
    return Futures.all(reads).thenApply(done -> Iterables.all(reads, CompletableFuture::join));
  }

  private CompletableFuture<Optional<WriteResult>> writeEntities() {
    // Rows that were put too long ago, or under a view that has expired, must be put again.
    if (!view.isValidAt(lifetimes.environment().nanoTime())
        || Iterables.any(write.changes(), change -> write.isOverdue(change, lifetimes))
        || !Iterables.all(updates, IndexUpdate::isCurrent)) {
      return completedFuture(Optional.empty());
    }
    List<Mutation> records = collect(IndexUpdate::record);
    outcome = IndexUpdate.Outcome.MAY_LAND;
    return send(write.asOfNow(lifetimes), records)
        .thenApply(
            result -> {
              outcome = result.applied() ? onceApplied : IndexUpdate.Outcome.NOT_APPLIED;
              return Optional.of(result);
            });
  }

  private CompletableFuture<WriteResult> send(Write sent, List<Mutation> records) {
    if (sent.isPlain()) {
      records.add(0, new Mutation.WriteEntity(sent.changes().get(0), sent.timestamp()));
      return retrying(() -> store.write(records)).exceptionallyCompose(this::failed);
    }
    EntityStatement statement = sent.statement();
    CompletableFuture<WriteResult> entities =
        statement != null
            ? Futures.call(() -> statement.send(sent))
            : retrying(() -> store.writeAtomically(sent.changes(), sent.timestamp()));
    return entities
        .exceptionallyCompose(this::failed)
        .thenCombine(store.write(records), (result, done) -> result);
  }

  private CompletableFuture<WriteResult> retrying(Supplier<CompletableFuture<Void>> request) {
    CompletableFuture<Void> sent =
        Iterables.all(write.changes(), Change::isIdempotent)
            ? RetryingStore.retrying(
                lifetimes.environment(), () -> request.get().exceptionallyCompose(this::noteCopy))
            : request.get();
    return sent.thenApply(done -> WriteResult.APPLIED);
  }

  private CompletableFuture<Void> noteCopy(Throwable failure) {
    if (RetryingStore.has(failure, RequestFailedException.Reason.UNKNOWN_OUTCOME)
        && Iterables.any(write.changes(), change -> change.ttl() > 0)) {
      onceApplied = IndexUpdate.Outcome.MAY_LAND_AGAIN;
    }
    return failedFuture(failure);
  }

  private CompletableFuture<WriteResult> failed(Throwable failure) {
    if (write.conditional() && Write.isDecidedBySerialRead(failure)) {
      return store
          .readEntityAt(Store.Level.SERIAL, write.changes().get(0).key(), Set.of())
          .handle(
              (state, undecided) ->
                  outcome = undecided == null ? IndexUpdate.Outcome.LANDED : outcome)
          .thenCompose(done -> failedFuture(failure));
    } else if (isRefusal(Futures.cause(failure))) {
      outcome = IndexUpdate.Outcome.NOT_APPLIED;
    }
    return failedFuture(failure);
  }

  /** A caller's statement may itself be a write to another table, and fail as one. */
  private static boolean isRefusal(Throwable failure) {
    return RetryingStore.has(failure, RequestFailedException.Reason.UNAVAILABLE)
        || RetryingStore.has(failure, RequestFailedException.Reason.REJECTED)
        || (failure instanceof WriteFailedException failed && !failed.mayHaveApplied())
        || failure instanceof UniqueViolationException
        || failure instanceof InvalidInputException
        || failure instanceof TooBusyException;
  }

  private List<Mutation> collect(BiConsumer<IndexUpdate, List<Mutation>> step) {
    List<Mutation> out = new ArrayList<>();
    updates.forEach(update -> step.accept(update, out));
    return out;
  }
}
