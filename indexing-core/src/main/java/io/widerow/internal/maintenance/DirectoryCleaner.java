package io.widerow.internal.maintenance;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.Lists;
import io.widerow.error.RequestFailedException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.StoredRow;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Placement;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.store.IndexRow;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.RetryingStore;
import io.widerow.internal.store.Slice;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.shared.Lifetimes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Removes the directory entries of empty buckets, which hold a part of a value.
 *
 * <p>A write puts its entry together with its row, dated by its own clock. So an entry that is
 * older than the margin has had its row by now, and a later write's entry will be above its
 * tombstone. Younger entries of empty buckets are looked at again once they are that old.
 */
final class DirectoryCleaner {
  private static final int MAX_WAITING = 100_000;
  private static final int AT_ONCE = 100;

  private record Entry(BoundIndex index, StoredRow row) {}

  private final Store store;
  private final Lifetimes lifetimes;
  private final List<Entry> young = Collections.synchronizedList(new ArrayList<>());

  DirectoryCleaner(Store store, Lifetimes lifetimes) {
    this.store = store;
    this.lifetimes = lifetimes;
  }

  /** Takes a page of the index's table, and passes over all but its directory entries. */
  CompletableFuture<Void> onRows(BoundIndex index, List<StoredRow> page) {
    return Futures.all(
        page.stream()
            .filter(row -> index.placement().owns(row.id().partition()))
            .filter(row -> Placement.isDirectory(row.id().partition()))
            .filter(row -> row.version() != StoredRow.NO_VERSION)
            .map(row -> clearIfEmpty(new Entry(index, row)))
            .toList());
  }

  /** Waits for about the margin if a bucket that was written within it is empty. */
  CompletableFuture<Void> finish() {
    List<Entry> waiting = List.copyOf(young);
    long wait = waiting.stream().mapToLong(this::microsUntilOld).max().orElse(0);
    return (wait > 0
            ? lifetimes.environment().delay(Duration.ofNanos(1000 * wait).plusMillis(10))
            : Futures.done())
        .thenCompose(
            done ->
                Futures.inTurn(
                    Lists.partition(waiting, AT_ONCE),
                    some -> Futures.all(some.stream().map(this::clearIfEmpty).toList())));
  }

  private long microsUntilOld(Entry entry) {
    return entry.row.version() + lifetimes.marginMicros() - lifetimes.nowMicros();
  }

  private CompletableFuture<Void> clearIfEmpty(Entry entry) {
    // Taken before the bucket is read, so that no row can land between the two.
    long untilOld = microsUntilOld(entry);
    return isEmpty(entry)
        .thenCompose(
            empty -> {
              if (empty && untilOld <= 0) {
                return store.write(
                    List.of(new Mutation.DeleteRow(entry.row.id(), entry.row.version())));
              } else if (empty
                  && untilOld <= 2 * lifetimes.marginMicros()
                  && young.size() < MAX_WAITING) {
                young.add(entry);
              }
              return Futures.done();
            });
  }

  private CompletableFuture<Boolean> isEmpty(Entry entry) {
    List<CompletableFuture<List<IndexRow>>> shards =
        store.readSlices(
            entry.index.placement().shardsOf(entry.row.id().key()).stream()
                .map(partition -> new Slice(entry.index.table(), partition, KeyRange.ALL, false, 1))
                .toList());
    return Futures.all(shards)
        .thenApply(done -> shards.stream().allMatch(shard -> shard.join().isEmpty()))
        // Until compaction, tombstones hide whether it is empty.
        .exceptionallyCompose(
            failure ->
                RetryingStore.has(failure, RequestFailedException.Reason.TOO_MANY_TOMBSTONES)
                    ? completedFuture(false)
                    : failedFuture(failure));
  }
}
