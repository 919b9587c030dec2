package io.widerow.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import io.widerow.internal.async.Futures;
import io.widerow.internal.read.Finder;
import io.widerow.internal.read.Result;
import io.widerow.internal.read.Scan;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A query's results, each batch read as an operation of its own. Between batches the query does not
 * count against the table's limit on running reads, so the application's code can take as long as
 * it likes, or start other queries.
 */
final class ResultBatches {
  private final QuerySource source;
  private final Function<Finder, CompletableFuture<Scan>> start;
  private final long limit;
  private @Nullable Scan scan;
  private long count;

  ResultBatches(QuerySource source, Function<Finder, CompletableFuture<Scan>> start, long limit) {
    this.source = source;
    this.start = start;
    this.limit = limit;
  }

  boolean hasNext() {
    return scan == null || (count < limit && !scan.isExhausted());
  }

  /**
   * With {@code startsSmall} the batches start small, since the caller may want only a few results.
   */
  CompletableFuture<List<Result>> next(boolean startsSmall) {
    return source.query(
        finder ->
            (scan == null ? start.apply(finder) : completedFuture(scan))
                .thenCompose(
                    started -> {
                      scan = started;
                      return started.nextBatch(count, limit, startsSmall);
                    })
                .thenApply(
                    batch -> {
                      count += batch.size();
                      return batch;
                    }));
  }

  /** A view that blocks for each batch. */
  Iterator<Result> iterator(boolean startsSmall) {
    return Iterators.concat(
        new AbstractIterator<Iterator<Result>>() {
          @Override
          protected @Nullable Iterator<Result> computeNext() {
            return ResultBatches.this.hasNext()
                ? Futures.await(() -> ResultBatches.this.next(startsSmall)).iterator()
                : endOfData();
          }
        });
  }
}
