package io.widerow.internal.ranges;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.Lists;
import io.widerow.error.RequestFailedException.Reason;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.store.RangeRows;
import io.widerow.internal.store.RetryingStore;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Reads a stored partition a page at a time, through any number of tombstones.
 *
 * @param rowsPerSecond 0 for no limit
 */
public record PartitionPager(RangeRows rows, Environment environment, int rowsPerSecond) {
  private static final int PIECES = 16;
  // Each split narrows the keys by half a byte, so this allows for 256 bytes of shared prefix.
  private static final int MAX_SPLITS = 512;
  private static final RangeRows.Page ONLY_TOMBSTONES = new RangeRows.Page(List.of(), false, true);

  private record Unread(KeyRange keys, int splits) {}

  /** Gives the pages in order, for as long as {@code action} answers true. */
  CompletableFuture<Void> forEachPage(
      String table,
      Bytes partition,
      KeyRange keys,
      Function<RangeRows.Page, CompletableFuture<Boolean>> action) {
    Deque<Unread> unread = new ArrayDeque<>(List.of(new Unread(keys, 0)));
    return Futures.loop(
        () ->
            unread.isEmpty()
                ? completedFuture(false)
                : next(table, partition, unread)
                    .thenCompose(
                        page -> pause(page).thenCombine(action.apply(page), (done, more) -> more)));
  }

  private CompletableFuture<RangeRows.Page> next(
      String table, Bytes partition, Deque<Unread> unread) {
    Unread first = unread.pop();
    return rows.read(table, partition, first.keys)
        .thenApply(
            page -> {
              if (!page.isLast()) {
                KeyRange rest =
                    first.keys.beyond(page.rows().get(page.rows().size() - 1).key(), false);
                if (!rest.isEmpty()) {
                  unread.push(new Unread(rest, first.splits));
                }
              }
              return page;
            })
        .exceptionallyCompose(
            failure -> {
              List<KeyRange> pieces = first.keys.split(PIECES);
              if (!RetryingStore.has(failure, Reason.TOO_MANY_TOMBSTONES)
                  || pieces.size() < 2
                  || first.splits == MAX_SPLITS) {
                return failedFuture(failure);
              }
              Lists.reverse(pieces)
                  .forEach(piece -> unread.push(new Unread(piece, first.splits + 1)));
              return completedFuture(ONLY_TOMBSTONES);
            });
  }

  private CompletableFuture<Void> pause(RangeRows.Page page) {
    return rowsPerSecond == 0 || page.rows().isEmpty()
        ? Futures.done()
        : environment.delay(Duration.ofSeconds(page.rows().size()).dividedBy(rowsPerSecond));
  }
}
