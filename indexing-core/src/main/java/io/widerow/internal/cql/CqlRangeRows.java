package io.widerow.internal.cql;

import com.datastax.oss.driver.api.core.cql.Row;
import io.widerow.config.WiderowListener.Request;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.store.RangeRows;
import io.widerow.internal.store.RetryingStore;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** {@link RangeRows} on Cassandra. */
public record CqlRangeRows(Requests requests) implements RangeRows {
  // The server's default warning then means that a page has more tombstones than rows.
  private static final int PAGE_ROWS = 1000;
  private static final String KEYS = " WHERE partition = ? AND key >= ? AND key < ?";

  @Override
  public CompletableFuture<Page> read(String table, Bytes partition, KeyRange keys) {
    String cql =
        "SELECT key, version, WRITETIME(version), TTL(version), confirmed, WRITETIME(confirmed),"
            + " TTL(confirmed) FROM "
            + requests.qualified(table)
            + KEYS
            + " LIMIT ?";
    RowSize size = requests.rowSize(cql, RowSize.UNKNOWN_VALUES);
    int limit = Math.min(PAGE_ROWS, size.rowsPerRead());
    AtomicBoolean warned = new AtomicBoolean();
    return RetryingStore.retrying(
            requests.environment(),
            () ->
                requests.read(
                    Request.SCAN,
                    Call.of(
                        requests.prepare(cql, () -> cql),
                        partition,
                        partition.buffer(),
                        keys.from().buffer(),
                        keys.to().buffer(),
                        Call.integer(limit)),
                    size,
                    limit,
                    () -> warned.set(true)))
        .thenApply(
            rows ->
                new Page(
                    rows.stream()
                        .map(row -> new LiveRow(Call.bytes(row, 0), cell(row, 1), cell(row, 4)))
                        .toList(),
                    rows.size() < limit,
                    warned.get()));
  }

  private static @Nullable Cell cell(Row row, int column) {
    ByteBuffer value = row.getBytesUnsafe(column);
    return value == null ? null : new Cell(row.getLong(column + 1), row.getInt(column + 2), value);
  }

  /** In a batch, because the server's timestamp guardrails refuse the lone statement. */
  @Override
  public CompletableFuture<Void> delete(String table, Bytes partition, KeyRange keys) {
    String cql = "DELETE FROM " + requests.qualified(table) + " USING TIMESTAMP ?" + KEYS;
    return RetryingStore.retrying(
            requests.environment(),
            () ->
                requests.writeBatch(
                    Request.WRITE,
                    List.of(
                        Call.of(
                            requests.prepare(cql, () -> cql),
                            partition,
                            Call.bigint(Long.MAX_VALUE),
                            partition.buffer(),
                            keys.from().buffer(),
                            keys.to().buffer()))))
        .thenAccept(result -> {});
  }
}
