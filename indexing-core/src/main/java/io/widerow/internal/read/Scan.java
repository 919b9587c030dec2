package io.widerow.internal.read;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.primitives.Longs;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.key.Bytes;
import io.widerow.query.Page;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a plan. Not thread-safe: each call must complete before the next. */
public final class Scan {
  /** How many rows are read and checked at a time. */
  public static final int BATCH = 1000;

  private static final int MAX_GROWTH = 4;
  private static final int DISCARDS_WORTH_A_RACE = 1500;
  private static final int FIRST_SIEVED_BATCH = 64;
  private static final int FIRST_STREAMED_BATCH = 64;

  private final Finder finder;
  private final Plan plan;
  private PlanExecution route;
  private boolean raced;
  private Iterator<Checker.Verdict> verdicts = Collections.emptyIterator();
  private @Nullable Bytes position;
  private long discarded;

  Scan(Finder finder, Plan plan, @Nullable String cursor) {
    this.finder = finder;
    this.plan = plan;
    position = cursor == null ? null : Cursors.read(plan, cursor);
    route = PlanExecution.of(finder, plan, position);
  }

  /**
   * The next {@code count} results; fewer at the end, or once {@code budget} rows are discarded.
   */
  public CompletableFuture<List<Cells>> next(int count, long budget) {
    return next(count, budget, true);
  }

  private CompletableFuture<List<Cells>> next(int count, long budget, boolean mayGoOn) {
    List<Cells> results = new ArrayList<>();
    discarded = 0;
    return Futures.loop(
            () -> {
              while (results.size() < count && discarded < budget && verdicts.hasNext()) {
                Checker.Verdict verdict = verdicts.next();
                position = verdict.position();
                if (verdict.cells() == null) {
                  discarded++;
                } else {
                  results.add(verdict.cells());
                }
              }
              return results.size() == count || discarded >= budget || isExhausted()
                  ? completedFuture(false)
                  : readMore(results.size(), count - results.size(), mayGoOn);
            })
        .thenCompose(done -> finder.indexes().current())
        .thenApply(
            current -> {
              plan.checkStillKept(current);
              return results;
            });
  }

  public <T> CompletableFuture<Page<T>> page(int size, long budget, Function<Cells, T> mapper) {
    if (size < 1 || size > Page.MAX_SIZE) {
      throw new InvalidInputException(
          "A page holds from 1 to " + Page.MAX_SIZE + " results, not " + size);
    }
    return next(size, budget)
        .thenApply(
            results ->
                new Page<>(
                    Lists.transform(results, mapper::apply),
                    cursor(),
                    isExhausted()
                        ? Page.Stop.END
                        : results.size() == size ? Page.Stop.FULL : Page.Stop.BUDGET));
  }

  /** Hands up to {@code limit} results to {@code action} in batches, and gives their number. */
  public CompletableFuture<Long> drain(long limit, Consumer<List<Cells>> action) {
    AtomicLong count = new AtomicLong();
    return Futures.loop(
            () ->
                next(
                        (int) Math.min(BATCH, limit - count.get()),
                        Long.MAX_VALUE,
                        limit - count.get() > BATCH)
                    .thenApply(
                        batch -> {
                          action.accept(batch);
                          return count.addAndGet(batch.size()) < limit && !isExhausted();
                        }))
        .thenApply(done -> count.get());
  }

  /** A blocking view of a scan that {@code start} begins and {@code advance} continues. */
  public static Stream<Cells> stream(
      Supplier<CompletableFuture<Scan>> start,
      BiFunction<Scan, Integer, CompletableFuture<List<Cells>>> advance,
      long limit) {
    Scan scan = Futures.await(start);
    return Streams.stream(
        Iterators.concat(
            new AbstractIterator<Iterator<Cells>>() {
              private long count;

              @Override
              protected @Nullable Iterator<Cells> computeNext() {
                if (count == limit || scan.isExhausted()) {
                  return endOfData();
                }
                int size = (int) Longs.min(BATCH, FIRST_STREAMED_BATCH + 3 * count, limit - count);
                List<Cells> batch = Futures.await(() -> advance.apply(scan, size));
                count += batch.size();
                return batch.iterator();
              }
            }));
  }

  private CompletableFuture<Boolean> readMore(int found, int missing, boolean mayGoOn) {
    long expectedDiscards = missing * discarded / (found + 1);
    int size = batchSize(missing, expectedDiscards);
    boolean races = !raced && expectedDiscards >= DISCARDS_WORTH_A_RACE && plan.hasRivals();
    raced |= races;
    return (races ? route.race(finder, position, size, mayGoOn) : route.take(size, mayGoOn))
        .thenCompose(
            lead -> {
              route = lead.route();
              return route.checker().check(lead.rows());
            })
        .thenApply(
            checked -> {
              verdicts = checked.iterator();
              return true;
            });
  }

  private int batchSize(int missing, long expectedDiscards) {
    // Within reason: the discards so far may have been one run of stale rows.
    long discards = Math.min(MAX_GROWTH * discarded, expectedDiscards);
    long size = Math.max(missing + discards, route.checker().hasSieves() ? FIRST_SIEVED_BATCH : 0);
    return (int) Math.min(BATCH, size);
  }

  public boolean isExhausted() {
    return !verdicts.hasNext() && route.merge().isExhausted();
  }

  /** Continues after what {@link #next} has gone through; null at the end. */
  public @Nullable String cursor() {
    return isExhausted() ? null : Cursors.write(plan, requireNonNull(position));
  }
}
