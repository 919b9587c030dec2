package io.widerow.internal.write.blind;

import static java.util.Objects.requireNonNull;

import io.widerow.internal.entity.CellTimes;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.write.shared.IndexStatements;
import java.util.Set;

/** The rows that a value gives in a blind index. */
public final class WrittenRows {
  private WrittenRows() {}

  /**
   * Puts and records what a plain write of the entity's cell would have left, at the cell's write
   * time and with its TTL. The cell must not be null.
   */
  public static LedgerRecord put(IndexStatements statements, EntityState state) {
    BoundIndex index = statements.index();
    Set<Bytes> keys = index.keys(state, Lanes.ALL);
    index.checkStorable(keys, statements.entity());
    CellTimes times = requireNonNull(state.times().get(index.inputs().iterator().next()));
    LedgerRecord record = LedgerRecord.ofKeys(times.writtenAt(), keys, LedgerRecord.State.WRITTEN);
    int ttl = statements.lifetimes().outliving(times.lastExpiry());
    statements.put(keys, record.version(), ttl);
    if (keys.isEmpty()) {
      statements.record(record);
    } else {
      statements.record(record, ttl);
    }
    return record;
  }
}
