package io.widerow.internal.cql;

import com.datastax.oss.driver.api.core.cql.Row;
import io.widerow.internal.store.Store;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Estimates the size of the rows that one kind of read returns. CQL can limit a read only by rows,
 * so this is how a limit in bytes becomes a {@code LIMIT}, a page size or the length of an IN.
 *
 * <p>The first response replaces a cautious guess. After that the estimate rises at once and falls
 * slowly, so that a few small rows among large ones do not invite a huge read. Threads update it
 * without a lock, since a lost update costs only one sample.
 */
final class RowSize {
  /** The guess for rows that hold the application's values, whose size has no useful limit. */
  static final int UNKNOWN_VALUES = 128 * 1024;

  private static final int LARGE_RESPONSE_BYTES = 512 * 1024;
  // The estimate halves with every so many smaller rows.
  private static final double HALF_LIFE_ROWS = 64;

  private volatile int rowBytes;
  private volatile long responseBytes;

  RowSize(int guess) {
    rowBytes = guess;
  }

  int bytes() {
    return rowBytes;
  }

  /** How many rows make up {@link Store#READ_BYTES}; at least one. */
  int rowsPerRead() {
    return Math.max(1, Store.READ_BYTES / rowBytes);
  }

  /** Whether a read of so many rows could be large, and recent ones have been. */
  boolean isLarge(long rows) {
    return Math.min(rows * rowBytes, responseBytes) >= LARGE_RESPONSE_BYTES;
  }

  void observe(List<Row> rows) {
    long bytes = 0;
    for (Row row : rows) {
      for (int column = 0; column < row.size(); column++) {
        ByteBuffer value = row.getBytesUnsafe(column);
        bytes += Integer.BYTES + (value == null ? 0 : value.remaining());
      }
    }
    observe(rows.size(), bytes);
  }

  void observe(int rows, long bytes) {
    if (rows > 0) {
      double remembered = responseBytes == 0 ? 0 : Math.pow(0.5, rows / HALF_LIFE_ROWS);
      rowBytes = (int) Math.max(Math.max(1, bytes / rows), (long) (rowBytes * remembered));
      responseBytes = Math.max(bytes, (long) (responseBytes * remembered));
    }
  }
}
