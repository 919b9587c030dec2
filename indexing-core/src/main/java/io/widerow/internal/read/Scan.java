package io.widerow.internal.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Store;
import io.widerow.query.Page;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of a plan. Not thread-safe: each call must complete before the next. */
public final class Scan {
  /** How many rows are read and checked at a time. */
  public static final int BATCH = 1000;

  private static final int MAX_GROWTH = 4;
  private static final int FIRST_STREAMED_BATCH = 64;
  // What other queries have seen of a table's sizes may not hold for this one's entities.
  private static final int FIRST_UNBOUNDED_BATCH = 128;

  private final Finder finder;
  private final Plan plan;
  private final Cursors cursors;
  private final Cursors.Start start;
  private final PlanExecution execution;
  private final @Nullable Grouper grouper;
  private Iterator<Checker.Verdict> verdicts = Collections.emptyIterator();
  private @Nullable Bytes firstPosition;
  private @Nullable Bytes position;
  private @Nullable Bytes beforeLastResult;
  private long discarded;
  private long resultBytes;
  private long rowsTaken;

  Scan(Finder finder, Cursors cursors, Cursors.Start start, Selection selection) {
    this(
        finder,
        cursors,
        start,
        PlanExecution.of(
            finder,
            cursors.plan(),
            cursors.plan().isReversed() != start.goesBack(),
            start.position()),
        selection.isGrouped() ? new Grouper(selection, cursors.plan()) : null);
  }

  private Scan(
      Finder finder,
      Cursors cursors,
      Cursors.Start start,
      PlanExecution execution,
      @Nullable Grouper grouper) {
    this.execution = execution;
    this.grouper = grouper;
    this.finder = finder;
    this.cursors = cursors;
    this.start = start;
    plan = cursors.plan();
    position = start.position();
  }

  /**
   * The next results of a query that has given {@code given} of at most {@code limit}. A batch ends
   * once it holds {@link Store#READ_BYTES}. With {@code startsSmall} the batches start small.
   */
  public CompletableFuture<List<Result>> nextBatch(long given, long limit, boolean startsSmall) {
    long usual = given == 0 && execution.readsUnboundedValues() ? FIRST_UNBOUNDED_BATCH : BATCH;
    int count =
        (int)
            Longs.min(usual, startsSmall ? FIRST_STREAMED_BATCH + 3 * given : BATCH, limit - given);
    return next(count, Long.MAX_VALUE, Store.READ_BYTES, limit - given > count);
  }

  /**
   * The next {@code count} results; fewer at the end, or once the budget or the bytes are spent.
   */
  private CompletableFuture<List<Result>> next(
      int count, long budget, long maxBytes, boolean looksAhead) {
    List<Result> results = new ArrayList<>();
    discarded = 0;
    resultBytes = 0;
    return Futures.loop(
            () -> {
              while (results.size() < count && discarded < budget && verdicts.hasNext()) {
                Checker.Verdict verdict = verdicts.next();
                Result result = verdict.result();
                if (result == null) {
                  discarded++;
                } else {
                  results.add(result);
                  resultBytes += result.bytes();
                  beforeLastResult = position;
                }
                position = verdict.position();
                firstPosition = firstPosition == null ? position : firstPosition;
              }
              boolean full = results.size() == count || resultBytes >= maxBytes;
              return full || discarded >= budget || isExhausted()
                  ? completedFuture(false)
                  : readMore(results.size(), count - results.size(), looksAhead);
            })
        .thenCompose(done -> finder.indexes().current())
        .thenApply(
            current -> {
              plan.checkStillKept(current);
              return results;
            });
  }

  /** Looks for one result more than it gives, to tell whether a further page would have any. */
  public CompletableFuture<Page<Result>> page(int size, long budget) {
    if (size < 1 || size > Page.MAX_SIZE) {
      throw new InvalidInputException(
          "A page holds from 1 to " + Page.MAX_SIZE + " results, not " + size);
    }
    // A cursor within a group could not carry the totals so far.
    return next(size + 1, grouper == null ? budget : Long.MAX_VALUE, Long.MAX_VALUE, false)
        .thenApply(found -> pageOf(found, size));
  }

  private Page<Result> pageOf(List<Result> found, int size) {
    boolean goesBack = start.goesBack();
    boolean foundMore = found.size() > size;
    List<Result> items = foundMore ? found.subList(0, size) : found;
    String onward =
        foundMore || !isExhausted()
            ? cursors.write(new Cursors.Start(foundMore ? beforeLastResult : position, goesBack))
            : null;
    // A page that began at an end of the results has nothing behind it.
    String behind =
        start.position() == null
            ? null
            : cursors.write(new Cursors.Start(firstPosition, !goesBack));
    Page.Stop stop =
        onward == null
            ? (goesBack ? Page.Stop.START : Page.Stop.END)
            : (items.size() == size ? Page.Stop.FULL : Page.Stop.BUDGET);
    return goesBack
        ? new Page<>(Lists.reverse(items), behind, onward, stop)
        : new Page<>(items, onward, behind, stop);
  }

  /** Hands up to {@code limit} results to {@code action} in batches, and gives their number. */
  public CompletableFuture<Long> drain(long limit, Consumer<List<Result>> action) {
    AtomicLong count = new AtomicLong();
    return Futures.loop(
            () ->
                nextBatch(count.get(), limit, false)
                    .thenApply(
                        batch -> {
                          action.accept(batch);
                          return count.addAndGet(batch.size()) < limit && !isExhausted();
                        }))
        .thenApply(done -> count.get());
  }

  /** The number of results, up to {@code limit}. The scan must not have begun. */
  public CompletableFuture<Long> count(long limit) {
    if (limit != Long.MAX_VALUE || grouper != null || !plan.countsByKeys()) {
      return drain(limit, batch -> {});
    }
    Merge rows = RowReader.of(finder, plan).counting(plan.sources());
    PlanExecution counting = new PlanExecution(plan, rows, new Checker(finder, plan));
    return new Scan(finder, cursors, start, counting, null)
        .drain(limit, batch -> {})
        .thenApply(
            read -> {
              if (rows.counted() > 0) {
                finder
                    .listener()
                    .onRowsRead(
                        plan.shape().toString(),
                        plan.firstIndex().name(),
                        Ints.saturatedCast(rows.counted()),
                        0,
                        0);
              }
              return read + rows.counted();
            });
  }

  private CompletableFuture<Boolean> readMore(int found, int missing, boolean looksAhead) {
    Checker checker = execution.checker();
    return (checker.hasMore() ? checker.checkMore() : readAndCheck(found, missing, looksAhead))
        .thenApply(
            checked -> {
              verdicts =
                  (grouper == null ? checked : grouper.group(checked, execution.isExhausted()))
                      .iterator();
              return true;
            });
  }

  private CompletableFuture<List<Checker.Verdict>> readAndCheck(
      int found, int missing, boolean looksAhead) {
    long expectedDiscards = missing * discarded / (found + 1);
    // Growth is limited, because the discards so far may have been one run of stale rows.
    long size = missing + Math.min(MAX_GROWTH * discarded, expectedDiscards);
    size = Math.max(size, (long) missing * plan.rowsPerResult());
    // The number of groups that are wanted says little about the number of their rows.
    size = grouper == null ? size : Math.max(size, FIRST_STREAMED_BATCH + 3 * rowsTaken);
    rowsTaken += Math.min(BATCH, size);
    return execution
        .rows()
        .take((int) Math.min(BATCH, size), looksAhead)
        .thenCompose(execution.checker()::check);
  }

  public boolean isExhausted() {
    return !verdicts.hasNext() && execution.isExhausted();
  }
}
