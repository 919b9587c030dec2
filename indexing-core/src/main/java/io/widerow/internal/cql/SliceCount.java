package io.widerow.internal.cql;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.cql.Row;
import io.widerow.config.WiderowListener.Request;
import io.widerow.error.RequestFailedException.Reason;
import io.widerow.internal.store.IndexRow;
import io.widerow.internal.store.RetryingStore;
import io.widerow.internal.store.Slice;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Has Cassandra count a slice, as {@link Slice.Content#COUNT} describes. */
final class SliceCount {
  // The coordinator reads this many rows at a time, as a scan of them would.
  private static final int PAGE = 1000;

  private SliceCount() {}

  static CompletableFuture<List<IndexRow>> read(Requests requests, Slice slice) {
    // One read sees each row once. With two, a row could be confirmed in between.
    String cql =
        "SELECT count(*), count(confirmed), min(confirmed) FROM "
            + requests.qualified(slice.table())
            + " WHERE partition = ? AND key >= ? AND key < ?";
    Call call =
        Call.of(
            requests.prepare(cql, () -> cql),
            slice.partition(),
            slice.partition().buffer(),
            slice.range().from().buffer(),
            slice.range().to().buffer());
    return requests
        .read(Request.READ_INDEX, call, PAGE)
        .thenApply(rows -> rows.size() == 1 ? parse(slice, rows.get(0)) : uncounted(slice))
        // A range may be too long to count in time, and a scan of it makes progress anyway.
        .exceptionallyCompose(
            failure ->
                RetryingStore.isPassing(failure)
                        || RetryingStore.has(failure, Reason.TOO_MANY_TOMBSTONES)
                    ? completedFuture(uncounted(slice))
                    : failedFuture(failure))
        .thenApply(List::of);
  }

  /** An empty cell is no confirmation, and is the least of all blobs. */
  private static IndexRow parse(Slice slice, Row row) {
    long rows = row.getLong(0);
    return rows == row.getLong(1)
            && (rows == 0 || SliceRead.confirmation(row.getBytesUnsafe(2)) != null)
        ? new IndexRow(slice.range().to(), rows, ByteBuffer.allocate(0))
        : uncounted(slice);
  }

  private static IndexRow uncounted(Slice slice) {
    return new IndexRow(slice.range().to(), 0, null);
  }
}
