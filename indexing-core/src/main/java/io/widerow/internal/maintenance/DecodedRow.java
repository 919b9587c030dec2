package io.widerow.internal.maintenance;

import io.widerow.internal.cql.StoredRow;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.key.Bytes;
import org.jspecify.annotations.Nullable;

/** The index key and the entity of a stored row. */
record DecodedRow(Bytes key, EntityKey entity) {
  /** Null for a row that is in the wrong partition, or whose key is not one. */
  static @Nullable DecodedRow of(BoundIndex index, StoredRow row) {
    try {
      int length = index.keyLength(row.id().key());
      DecodedRow decoded =
          new DecodedRow(
              row.id().key().slice(0, length),
              EntityKey.decode(index.shape(), row.id().key().from(length)));
      return index.row(decoded.key, decoded.entity).equals(row.id()) ? decoded : null;
    } catch (RuntimeException e) {
      return null;
    }
  }
}
