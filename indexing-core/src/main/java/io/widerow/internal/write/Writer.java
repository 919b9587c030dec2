package io.widerow.internal.write;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.widerow.error.RequestFailedException;
import io.widerow.error.WriteFailedException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.InFlightTracker;
import io.widerow.internal.async.KeyedQueue;
import io.widerow.internal.async.Limiter;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.read.Finder;
import io.widerow.internal.store.Intent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The write path of one table: admits a change, picks each index's protocol, and answers. */
public final class Writer {
  private static final int MAX_STARTS = 3;

  private final WriteContext context;
  private final IndexSet.Source views;
  private final LedgerIds ids;
  private final Sweeper sweeper;
  private final IndexRepairer repairer;
  private final Finder finder;
  private final Limiter permits;
  private final KeyedQueue<EntityKey> turns = new KeyedQueue<>();
  private final InFlightTracker writes = new InFlightTracker();
  private final InFlightTracker mending = new InFlightTracker();

  public Writer(WriteContext context, IndexSet.Source views) {
    this.context = context;
    this.views = views;
    ids = new LedgerIds(context.environment());
    sweeper = new Sweeper(context);
    repairer = new IndexRepairer(context, ids, turns, mending);
    finder = new Finder(context.store(), views, repairer, context.options().listener());
    permits =
        new Limiter(context.options().maxUnsweptWrites(), context.options().maxWaitingOperations());
  }

  public IndexRepairer repairer() {
    return repairer;
  }

  /** The read path, which reports stale rows to this writer. */
  public Finder finder() {
    return finder;
  }

  /** Completes when the caller may be answered; the clean-up goes on until {@link #flush}. */
  public CompletableFuture<Void> write(Change change, long timestamp) {
    CompletableFuture<Void> answer = new CompletableFuture<>();
    CompletableFuture<Void> finished =
        permits.run(
            1 + change.bytes() / 4096,
            () -> {
              Queue<CompletableFuture<Void>> cleanUps = new ConcurrentLinkedQueue<>();
              return start(new TimedChange(change, timestamp, 0), cleanUps)
                  .handle(
                      (done, failure) ->
                          failure == null
                              ? answer.complete(null)
                              : answer.completeExceptionally(explained(failure, timestamp)))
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

  private CompletableFuture<Void> start(
      TimedChange write, Queue<CompletableFuture<Void>> cleanUps) {
    return views
        .current()
        .thenCompose(
            view ->
                UniqueClaims.write(
                    context,
                    finder,
                    view,
                    write,
                    unclaimed -> apply(unclaimed, false, cleanUps, 1),
                    claimed -> apply(claimed, true, cleanUps, 1)))
        .exceptionallyCompose(
            failure ->
                Futures.cause(failure) instanceof UniqueClaims.Unclaimed
                    ? start(write, cleanUps)
                    : failedFuture(failure));
  }

  /** For repair: a dead client's claim holds a copy of its write until someone ends it. */
  public CompletableFuture<Void> clearClaim(Bytes valueHash) {
    Queue<CompletableFuture<Void>> cleanUps = new ConcurrentLinkedQueue<>();
    CompletableFuture<Void> cleared =
        new ClaimResolver(context, views, write -> apply(write, true, cleanUps, 1))
            .clear(valueHash)
            .thenCompose(done -> Futures.all(List.copyOf(cleanUps)));
    writes.add(cleared);
    return cleared;
  }

  private static Throwable explained(Throwable failure, long timestamp) {
    Throwable cause = Futures.cause(failure);
    return cause instanceof RequestFailedException || cause instanceof BlindWrite.ViewLapsed
        ? new WriteFailedException(false, timestamp, cause)
        : cause;
  }

  /** Completes, and never fails, once the writes started so far and their clean-up have ended. */
  public CompletableFuture<Void> flush() {
    CompletableFuture<Void> finished = writes.whenFinished();
    sweeper.hurry();
    return finished.thenCompose(done -> mending.whenFinished());
  }

  /** Gives the answer, and adds what goes on after it to {@code cleanUps}. */
  @SuppressWarnings("FutureReturnValueIgnored") // The inner future, the sweep, ends cleanedUp.
  private CompletableFuture<Void> apply(
      TimedChange write, boolean claimed, Queue<CompletableFuture<Void>> cleanUps, int starts) {
    Change change = write.change();
    return views
        .current()
        .thenCompose(
            view -> {
              CompletableFuture<Void> answer = new CompletableFuture<>();
              CompletableFuture<Void> cleanedUp = new CompletableFuture<>();
              cleanUps.add(cleanedUp);
              // One announced operation per entity at a time: they would only spoil each other's
              // view.
              CompletableFuture<CompletableFuture<Void>> run =
                  isAnnounced(view, change)
                      ? turns.run(
                          change.key(),
                          () ->
                              views
                                  .current()
                                  .thenCompose(latest -> run(latest, write, claimed, answer)))
                      : Futures.call(() -> run(view, write, claimed, answer));
              Futures.onDone(
                  run,
                  (swept, failure) -> {
                    if (failure != null) {
                      answer.completeExceptionally(failure);
                    }
                    Futures.forward(failure == null ? swept : Futures.done(), cleanedUp);
                  });
              return answer;
            })
        .exceptionallyCompose(
            failure ->
                Futures.cause(failure) instanceof BlindWrite.ViewLapsed && starts < MAX_STARTS
                    ? apply(write, claimed, cleanUps, starts + 1)
                    : failedFuture(failure));
  }

  private static boolean isAnnounced(IndexSet view, Change change) {
    for (BoundIndex index : view.all()) {
      if (!index.isBlind() && index.isTouchedBy(change)) {
        return true;
      }
    }
    return false;
  }

  /** Completes when the entity's turn is over, with a future of the sweep. */
  @SuppressWarnings("FutureReturnValueIgnored") // The turn must not wait for the sweep.
  private CompletableFuture<CompletableFuture<Void>> run(
      IndexSet view, TimedChange write, boolean claimed, CompletableFuture<Void> answer) {
    Change change = write.change();
    Map<BoundIndex, Set<Bytes>> keys = checkedKeys(view, change);
    if (!claimed && UniqueClaims.areNeeded(keys)) {
      throw new UniqueClaims.Unclaimed();
    }
    BlindWrite blind =
        new BlindWrite(context, sweeper, view, write, Maps.filterKeys(keys, BoundIndex::isBlind));
    List<BoundIndex> announcedIndexes =
        keys.keySet().stream().filter(index -> !index.isBlind()).toList();
    if (announcedIndexes.isEmpty()) {
      CompletableFuture<Void> written = blind.run();
      answerAfter(written, view, blind, answer);
      return written.handle((done, failure) -> blind.swept());
    }
    Intent intent = ids.intent(change.key(), write.timestamp());
    List<Track> tracks =
        announcedIndexes.stream()
            .map(index -> Track.ofWrite(context, index, write, intent))
            .toList();
    AnnouncedWrite announced = new AnnouncedWrite(context, ids, change.key(), tracks);
    answerAfter(announced.answer(), view, blind, answer);
    return context
        .inBackground(view.shape(), announced.write(blind))
        .thenApply(
            done -> {
              tracks.stream()
                  .filter(track -> !track.isSettled())
                  .forEach(track -> repairer.later(track.index(), change.key(), track.records()));
              return blind.swept();
            });
  }

  /**
   * The keys that the change alone gives in each index that it touches. Refuses what is too big.
   */
  static Map<BoundIndex, Set<Bytes>> checkedKeys(IndexSet view, Change change) {
    view.checkWritable(change);
    Map<BoundIndex, Set<Bytes>> keys = new LinkedHashMap<>();
    EntityState alone = null;
    for (BoundIndex index : view.all()) {
      if (index.isTouchedBy(change)) {
        alone =
            alone != null
                ? alone
                : change.applyTo(EntityState.absent(view.shape(), change.key()), view.shape(), 0);
        Set<Bytes> ofIndex = index.keys(alone, Lanes.ALL);
        index.checkStorable(ofIndex, change.key());
        keys.put(index, ofIndex);
      }
    }
    return keys;
  }

  private void answerAfter(
      CompletableFuture<Void> written,
      IndexSet view,
      BlindWrite blind,
      CompletableFuture<Void> answer) {
    Futures.onDone(
        written,
        (done, failure) -> {
          if (!blind.mayHaveApplied()) {
            answer.completeExceptionally(requireNonNull(failure));
            return;
          }
          Futures.onDone(
              catchUp(view, blind.change()),
              (caughtUp, lateFailure) -> {
                Throwable cause = failure != null ? failure : lateFailure;
                if (cause == null) {
                  answer.complete(null);
                } else {
                  answer.completeExceptionally(
                      new WriteFailedException(true, blind.timestamp(), cause));
                }
              });
        });
  }

  /** A write that outlived its lease may have been missed by the build of a new index. */
  private CompletableFuture<Void> catchUp(IndexSet used, Change change) {
    if (used.isValidAt(context.environment().nanoTime())) {
      return Futures.done();
    }
    return views
        .current()
        .thenCompose(
            latest ->
                repairer.repair(
                    change.key(),
                    Maps.toMap(
                        Iterables.filter(
                            latest.all(),
                            index -> used.byId(index.id()) == null && index.isTouchedBy(change)),
                        index -> List.of())));
  }
}
