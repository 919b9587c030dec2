package io.widerow.internal.maintenance;

import com.google.common.util.concurrent.RateLimiter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.internal.async.BatchScope;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.Limiter;
import io.widerow.internal.cql.TokenScan;
import io.widerow.maintenance.TokenRange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One scan of a table: several ranges at a time, within the rate limit, reporting its progress. */
final class ParallelScan {

  private static final int RANGES_PER_WORKER = 4;

  /** Is told that every row of {@code range} up to {@code reached} has been dealt with. */
  interface Marker {
    CompletableFuture<Void> mark(TokenRange range, long reached);
  }

  private final ScanOptions scanOptions;
  private final @Nullable RateLimiter limiter;
  private final Map<TokenRange, Double> tokensLeft = new LinkedHashMap<>();
  private final LongAdder count = new LongAdder();
  private final CompletableFuture<Void> outcome = new CompletableFuture<>();

  /** {@code todo} is what is left of the range to scan. */
  ParallelScan(ScanOptions scanOptions, List<TokenRange> todo) {
    this.scanOptions = scanOptions;
    limiter =
        scanOptions.rowsPerSecond() == 0 ? null : RateLimiter.create(scanOptions.rowsPerSecond());
    double total = todo.stream().mapToDouble(TokenRange::width).sum();
    for (TokenRange range : todo) {
      int parts =
          (int) Math.ceil(range.width() / total * scanOptions.parallelism() * RANGES_PER_WORKER);
      range.split(Math.max(1, parts)).forEach(part -> tokensLeft.put(part, part.width()));
    }
  }

  /** Gives each page to {@code action}, whose requests are grouped. Blocks, and counts the rows. */
  @CanIgnoreReturnValue
  static <T> long over(
      TokenScan<T> scan, ScanOptions scanOptions, Function<List<T>, CompletableFuture<?>> action) {
    return new ParallelScan(scanOptions, List.of(scanOptions.range()))
        .run(scan, page -> action.apply(page.rows()), (range, reached) -> Futures.done());
  }

  /** A failure or an interrupt stops every range at its next page. */
  <T> long run(
      TokenScan<T> scan, Function<TokenScan.Page<T>, CompletableFuture<?>> action, Marker marker) {
    List<TokenRange> ranges = List.copyOf(tokensLeft.keySet());
    Limiter workers = new Limiter(scanOptions.parallelism(), Integer.MAX_VALUE);
    report();
    try {
      Futures.await(
          () ->
              Futures.all(
                      ranges.stream()
                          .map(range -> workers.run(() -> scanRange(scan, range, action, marker)))
                          .toList())
                  .thenRun(() -> outcome.complete(null))
                  .thenCompose(done -> outcome));
    } finally {
      outcome.cancel(false);
    }
    return count.sum();
  }

  private <T> CompletableFuture<Void> scanRange(
      TokenScan<T> scan,
      TokenRange range,
      Function<TokenScan.Page<T>, CompletableFuture<?>> action,
      Marker marker) {
    if (outcome.isDone()) {
      return Futures.done();
    }
    int pageSize =
        limiter == null
            ? scanOptions.pageSize()
            : Math.max(
                1,
                Math.min(
                    scanOptions.pageSize(),
                    scanOptions.rowsPerSecond() / (2 * scanOptions.parallelism())));
    return scan.run(
            range.after(),
            range.upTo(),
            pageSize,
            page ->
                processPage(page, action)
                    .thenCompose(done -> advance(range, page.lastToken() - 1, marker)))
        .thenCompose(done -> advance(range, range.upTo(), marker))
        .exceptionally(
            failure -> {
              outcome.completeExceptionally(Futures.cause(failure));
              return null;
            });
  }

  /** Off the driver's threads, since the rate limit blocks. */
  private <T> CompletableFuture<Void> processPage(
      TokenScan.Page<T> page, Function<TokenScan.Page<T>, CompletableFuture<?>> action) {
    return Futures.done()
        .thenComposeAsync(
            ready -> {
              if (limiter != null) {
                limiter.acquire(page.rows().size());
              }
              if (outcome.isDone()) {
                return outcome;
              }
              count.add(page.rows().size());
              List<CompletableFuture<?>> work = new ArrayList<>();
              BatchScope.run(() -> work.add(action.apply(page)));
              return Futures.all(work);
            },
            Futures.THREADS);
  }

  private CompletableFuture<Void> advance(TokenRange range, long reached, Marker marker) {
    return marker.mark(range, reached).thenRunAsync(() -> report(range, reached), Futures.THREADS);
  }

  private synchronized void report(TokenRange range, long reached) {
    tokensLeft.put(range, (double) range.upTo() - (double) reached);
    report();
  }

  private synchronized void report() {
    double rest = tokensLeft.values().stream().mapToDouble(Double::doubleValue).sum();
    scanOptions
        .progress()
        .accept(rest == 0 ? 1 : Math.max(0, 1 - rest / scanOptions.range().width()));
  }
}
