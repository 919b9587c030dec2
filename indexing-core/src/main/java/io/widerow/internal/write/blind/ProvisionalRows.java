package io.widerow.internal.write.blind;

import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Intent;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.LedgerRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The rows that a {@link ConditionalBlindWrite} puts before it knows its timestamp. Deleting one
 * could hide a plain write's row of the same key, so it is only an empty {@code confirmed} cell,
 * which a sweep withdraws by itself once no open intent has its key.
 */
final class ProvisionalRows {
  /** The lane of their records. All other records of a blind index are in lane 0. */
  static final long LANE = 1;

  private ProvisionalRows() {}

  static boolean areNamedBy(LedgerRecord record) {
    return record.lane() == LANE && !record.keys().isEmpty();
  }

  /** The record stays without its keys, so that the next provisional row is put above it. */
  static LedgerRecord withdrawn(LedgerRecord record) {
    return new LedgerRecord(
        LANE, record.id(), record.version(), List.of(), record.rowExpiresAt(), record.state());
  }

  /**
   * The keys that the entity may get from open conditional writes, and the lowest version of each.
   */
  static Map<Bytes, Long> announcedKeys(Ledger.Section ledger, BoundIndex index, EntityKey entity) {
    Map<Bytes, Long> keys = new HashMap<>();
    for (Intent intent : ledger.intents()) {
      Column input = index.inputs().iterator().next();
      Cells cells = Cells.of(index.shape(), entity);
      intent.editsOf(input).forEach(edit -> cells.set(input, edit.value()));
      index.keys(cells, Lanes.ALL).forEach(key -> keys.merge(key, intent.timestamp(), Math::min));
    }
    return keys;
  }
}
