package io.widerow.internal.read;

import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.key.Bytes;

/**
 * Hears of rows that failed their check, or that should be confirmed and are not. Must not block.
 */
public interface StaleRows {
  /** For a client that repairs nothing: it is read-only, or its rows have no entities. */
  StaleRows IGNORED = (index, entity, key, version) -> {};

  void report(BoundIndex index, EntityKey entity, Bytes key, long version);
}
