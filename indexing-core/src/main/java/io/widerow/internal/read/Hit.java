package io.widerow.internal.read;

import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.IndexRow;

/** An index row that a scan met, and its position in the results. */
record Hit(Source source, IndexRow row, Bytes position) {
  /** The encoded primary key of the row's entity, or of the wide row itself. */
  Bytes entity() {
    return source.index().isWideRows()
        ? row.key()
        : row.key().from(source.index().keyLength(row.key()));
  }
}
