package io.widerow.internal.store;

import io.widerow.internal.index.RowId;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;

/** The first {@code limit} live rows of a range within one partition of an index table. */
public record Slice(
    String table, Bytes partition, KeyRange range, boolean reversed, int limit, Content content) {
  /** What to read of each row besides its key and version. A store may give more. */
  public enum Content {
    /** Nothing, so {@link IndexRow#confirmed} may be null even in a confirmed row. */
    KEYS,
    /** Whether it is confirmed, so {@link IndexRow#confirmed} may be empty. */
    CONFIRMATIONS,
    /** The covered values. */
    VALUES,
    /**
     * No rows but one that stands for a first part of the range, which is read forwards. Its key is
     * where that part ends, and its version is the number of rows there. It is confirmed if they
     * all are, and could be counted in time.
     */
    COUNT
  }

  /** A slice with the covered values. */
  public Slice(String table, Bytes partition, KeyRange range, boolean reversed, int limit) {
    this(table, partition, range, reversed, limit, Content.VALUES);
  }

  /** The slice of just this row. */
  public static Slice of(RowId row) {
    return new Slice(row.table(), row.partition(), KeyRange.only(row.key()), false, 1);
  }

  Slice with(Bytes otherPartition, KeyRange keys, int rows) {
    return new Slice(table, otherPartition, keys, reversed, rows, content);
  }
}
