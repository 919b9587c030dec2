package io.widerow.internal.write;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.widerow.config.Options;
import io.widerow.config.WiderowListener;
import io.widerow.error.InvalidInputException;
import io.widerow.error.RequestFailedException;
import io.widerow.error.WriteFailedException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.InFlightTracker;
import io.widerow.internal.async.Limiter;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Precondition;
import io.widerow.internal.entity.WriteResult;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.read.Finder;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.blind.Sweeper;
import io.widerow.internal.write.repair.IndexRepairer;
import io.widerow.internal.write.repair.RepairQueue;
import io.widerow.internal.write.shared.LedgerAccess;
import io.widerow.internal.write.shared.Lifetimes;
import io.widerow.internal.write.shared.Write;
import io.widerow.internal.write.unique.ClaimResolver;
import io.widerow.internal.write.unique.UniqueValues;
import io.widerow.internal.write.unique.UniqueWrite;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The write path of one table. It admits a write, claims its unique values if any, and runs it. */
public final class Writer {
  /** The most entities in a batch. Cassandra's own limit on its bytes is usually met first. */
  public static final int MAX_BATCH = 1000;

  private static final int MAX_ATTEMPTS = 6;
  // In these first attempts, a write backs off if concurrent writes make its possible keys too
  // many.
  private static final int ATTEMPTS_WITH_BACK_OFF = 3;
  private static final Duration PAUSE = Duration.ofMillis(20);
  private static final int BYTES_PER_PERMIT = 4096;

  private final Store store;
  private final Lifetimes lifetimes;
  private final IndexSet.Source views;
  private final Sweeper sweeper;
  private final RepairQueue repairs;
  private final IndexRepairer repairer;
  private final IndexedWriter indexed;
  private final Finder finder;
  private final Limiter permits;
  private final InFlightTracker writes = new InFlightTracker();

  public Writer(Store store, Lifetimes lifetimes, Options options, IndexSet.Source views) {
    this.store = store;
    this.lifetimes = lifetimes;
    this.views = views;
    WiderowListener listener = options.listener();
    LedgerAccess ledgers = new LedgerAccess(lifetimes);
    sweeper = new Sweeper(store, lifetimes, options);
    repairs = new RepairQueue(store, lifetimes, ledgers, listener);
    repairer = new IndexRepairer(store, lifetimes, ledgers, repairs);
    Protocols protocols = new Protocols(store, lifetimes, ledgers, sweeper, repairs);
    indexed = new IndexedWriter(store, lifetimes, views, ledgers, protocols, repairer, listener);
    finder = new Finder(store, views, repairs, listener);
    permits = new Limiter(options.maxUnsweptWrites(), options.maxWaitingOperations());
  }

  public IndexRepairer repairer() {
    return repairer;
  }

  /** The read path, which reports stale rows to this writer. */
  public Finder finder() {
    return finder;
  }

  public CompletableFuture<Void> write(Change change, long timestamp) {
    return write(Write.of(List.of(change), timestamp)).thenAccept(result -> {});
  }

  /** Writes the changes as a logged batch, so that if one lands, all do. */
  public CompletableFuture<Void> writeAll(List<Change> changes, long timestamp) {
    if (changes.size() > MAX_BATCH) {
      return failedFuture(
          new InvalidInputException(
              "The batch has " + changes.size() + " writes; the limit is " + MAX_BATCH));
    }
    return changes.isEmpty()
        ? Futures.done()
        : write(Write.of(List.copyOf(changes), timestamp)).thenAccept(result -> {});
  }

  /** A conditional write. The server chooses its timestamp; {@code now} is the client's next. */
  public CompletableFuture<WriteResult> writeIf(Change change, Precondition condition, long now) {
    if (change.kind() != Change.Kind.DELETE && condition.exists() && change.edits().isEmpty()) {
      return failedFuture(
          new InvalidInputException(
              "A conditional update must set a column outside the primary key"));
    }
    // Only an INSERT can test for absence, and only an UPDATE or a DELETE anything else.
    Change sent =
        change.kind() == Change.Kind.SAVE && condition.exists()
            ? new Change(
                Change.Kind.UPDATE,
                change.key(),
                change.edits(),
                change.ttl(),
                change.ttlIsDefault())
            : change;
    return write(new Write(List.of(sent), now, true, write -> store.writeIf(sent, condition), 0));
  }

  /** Completes when the caller may be answered; the clean-up goes on until {@link #flush}. */
  public CompletableFuture<WriteResult> write(Write write) {
    long bytes = 0;
    for (Change change : write.changes()) {
      bytes += change.bytes();
    }
    CompletableFuture<WriteResult> answer = new CompletableFuture<>();
    // The permits are held until the clean-up ends, so that it cannot fall behind without limit.
    CompletableFuture<Void> finished =
        permits.run(
            write.changes().size() + bytes / BYTES_PER_PERMIT,
            () -> {
              Queue<CompletableFuture<Void>> cleanUps = new ConcurrentLinkedQueue<>();
              return start(write, cleanUps, 1)
                  .handle(
                      (result, failure) ->
                          failure == null
                              ? answer.complete(result)
                              : answer.completeExceptionally(explained(failure, write)))
                  .thenCompose(answered -> Futures.all(List.copyOf(cleanUps)));
            });
    writes.add(finished);
    // Only a refusal to queue the write fails this far.
    Futures.onDone(
        finished,
        (done, failure) -> {
          if (failure != null) {
            answer.completeExceptionally(failure);
          }
        });
    return answer;
  }

  private CompletableFuture<WriteResult> start(
      Write write, Queue<CompletableFuture<Void>> cleanUps, int attempt) {
    return views
        .current()
        .thenCompose(
            view -> {
              UniqueValues values = UniqueValues.of(view, write);
              if (!values.isEmpty()) {
                return new UniqueWrite(resolver(cleanUps), finder, view, values, write).run();
              }
              return indexed
                  .attempt(view, write, attempt <= ATTEMPTS_WITH_BACK_OFF, cleanUps)
                  .thenCompose(
                      result ->
                          result.isPresent()
                              ? completedFuture(result.get())
                              : backOffOrFail(attempt, cleanUps)
                                  .thenCompose(done -> start(write, cleanUps, attempt + 1)));
            });
  }

  /** Runs a write whose unique values are claimed. Gives nothing if any of it was overdue. */
  private CompletableFuture<Optional<WriteResult>> startClaimed(
      Write write, Queue<CompletableFuture<Void>> cleanUps, int attempt) {
    Write remaining = write.withoutOverdue(lifetimes);
    boolean isWhole = remaining.changes().size() == write.changes().size();
    if (remaining.changes().isEmpty()) {
      return completedFuture(Optional.empty());
    }
    return views
        .current()
        .thenCompose(
            view -> indexed.attempt(view, remaining, attempt <= ATTEMPTS_WITH_BACK_OFF, cleanUps))
        .thenCompose(
            result ->
                result.isPresent()
                    ? completedFuture(result.filter(done -> isWhole))
                    : backOffOrFail(attempt, cleanUps)
                        .thenCompose(done -> startClaimed(write, cleanUps, attempt + 1)));
  }

  /** Before a write starts again, its last attempt is cleaned up. */
  private CompletableFuture<Void> backOffOrFail(
      int attempt, Queue<CompletableFuture<Void>> cleanUps) {
    return attempt < MAX_ATTEMPTS
        ? Futures.all(List.copyOf(cleanUps))
            .thenCompose(done -> lifetimes.environment().jitteredDelay(PAUSE.multipliedBy(attempt)))
        : failedFuture(
            new RequestFailedException(
                RequestFailedException.Reason.UNAVAILABLE,
                "the write's steps kept taking longer than the lease on the catalog, or the TTL margin, allows",
                null));
  }

  private ClaimResolver resolver(Queue<CompletableFuture<Void>> cleanUps) {
    return new ClaimResolver(store, lifetimes, views, write -> startClaimed(write, cleanUps, 1));
  }

  private static Throwable explained(Throwable failure, Write write) {
    Throwable cause = Futures.cause(failure);
    return cause instanceof RequestFailedException
        ? new WriteFailedException(false, write.timestamp(), cause)
        : cause;
  }

  /** For repair: a dead client's claim holds a copy of its write until someone ends it. */
  public CompletableFuture<Void> clearClaim(Bytes valueHash) {
    Queue<CompletableFuture<Void>> cleanUps = new ConcurrentLinkedQueue<>();
    CompletableFuture<Void> cleared =
        resolver(cleanUps).clear(valueHash).thenCompose(done -> Futures.all(List.copyOf(cleanUps)));
    writes.add(cleared);
    return cleared;
  }

  /** Completes, and never fails, once the writes started so far and their clean-up have ended. */
  public CompletableFuture<Void> flush() {
    CompletableFuture<Void> finished = writes.whenFinished();
    sweeper.startNow();
    return finished.thenCompose(done -> repairs.whenFinished());
  }
}
