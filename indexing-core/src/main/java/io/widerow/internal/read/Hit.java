package io.widerow.internal.read;

import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.IndexRow;

/**
 * An index row that a scan met, and its position in the results.
 *
 * @param isRuledOut whether another index has shown that it is no result
 */
record Hit(Source source, IndexRow row, Bytes position, boolean isRuledOut) {
  Hit(Source source, IndexRow row, Bytes position) {
    this(source, row, position, false);
  }

  Hit ruledOut() {
    return new Hit(source, row, position, true);
  }

  /** The encoded primary key of the row's entity, or of the wide row itself. */
  Bytes entity() {
    return source.index().isWideRows()
        ? row.key()
        : row.key().from(source.index().keyLength(row.key()));
  }
}
