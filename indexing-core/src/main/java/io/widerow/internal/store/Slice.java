package io.widerow.internal.store;

import io.widerow.internal.index.RowId;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;

/** The first {@code limit} live rows of a range within one partition of an index table. */
public record Slice(String table, Bytes partition, KeyRange range, boolean reversed, int limit) {
  public static Slice of(RowId row) {
    return new Slice(row.table(), row.partition(), KeyRange.only(row.key()), false, 1);
  }
}
