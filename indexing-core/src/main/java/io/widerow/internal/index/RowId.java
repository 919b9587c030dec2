package io.widerow.internal.index;

import io.widerow.internal.key.Bytes;

/** Where one index row lives. {@code key} is the index key followed by the entity's. */
public record RowId(String table, Bytes partition, Bytes key) {
  /** The same row, named by its logical partition. */
  public RowId logical() {
    return new RowId(table, LogicalPartition.of(partition).name(), key);
  }
}
