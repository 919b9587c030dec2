package io.widerow.internal.store;

import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What moves need of stored partitions, besides a {@link Store}. Nothing here is routed. */
public interface RangeRows {
  /** A live cell. A TTL of 0 means none. */
  record Cell(long writtenAt, int ttl, ByteBuffer value) {}

  /** A row with at least one live cell. */
  record LiveRow(Bytes key, @Nullable Cell version, @Nullable Cell confirmed) {
    /** The bytes of its key and covered values. */
    public int size() {
      return key.length() + (confirmed == null ? 0 : confirmed.value.remaining());
    }
  }

  /**
   * The first rows of some keys.
   *
   * @param hasTombstones whether the server warned of the tombstones among them
   */
  record Page(List<LiveRow> rows, boolean isLast, boolean hasTombstones) {}

  CompletableFuture<Page> read(String table, Bytes partition, KeyRange keys);

  /** Deletes the rows of {@code keys} for good: no write to them, at any timestamp, shows again. */
  CompletableFuture<Void> delete(String table, Bytes partition, KeyRange keys);
}
