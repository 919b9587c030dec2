package io.widerow.internal.read;

import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.key.Bytes;

/**
 * Hears of rows that failed their check, or that should be confirmed and are not. Must not block.
 */
public interface StaleRows {
  void report(BoundIndex index, EntityKey entity, Bytes key, long version);
}
