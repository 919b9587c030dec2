package io.widerow.internal.store;

import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.RowId;
import java.nio.ByteBuffer;

/** One statement, with its own timestamp. A {@code ttl} of 0 means none. */
public sealed interface Mutation {
  /** A statement on an index table, at timestamp {@code version}. */
  sealed interface OnRow extends Mutation {
    RowId row();

    long version();
  }

  /** A statement on one index's part of one entity's ledger. */
  sealed interface OnLedger extends Mutation {
    EntityKey entity();

    long index();
  }

  record WriteEntity(Change change, long timestamp) implements Mutation {}

  /** Sets the row's {@code version} cell. */
  record PutRow(RowId row, long version, int ttl) implements OnRow {}

  record DeleteRow(RowId row, long version) implements OnRow {}

  /** Deletes the row's {@code confirmed} cell. */
  record InvalidateRow(RowId row, long version) implements OnRow {}

  record ConfirmRow(RowId row, long version, ByteBuffer covered, int ttl) implements OnRow {}

  /** Sets the cell (index, lane, id) at the record's version. */
  record PutRecord(EntityKey entity, long index, LedgerRecord record, int ttl)
      implements OnLedger {}

  /** Deletes that cell at the record's version. */
  record DeleteRecord(EntityKey entity, long index, LedgerRecord record) implements OnLedger {}

  /** Sets the cell (index, id) at the intent's timestamp. */
  record OpenIntent(EntityKey entity, long index, Intent intent) implements OnLedger {}

  /** Deletes that cell at the intent's timestamp. */
  record CloseIntent(EntityKey entity, long index, Intent intent) implements OnLedger {}

  /** Sets the index's floor cell at its own value. */
  record PutFloor(EntityKey entity, long index, long floor, int ttl) implements OnLedger {}

  /** A range tombstone at {@code bound - 1}. Only {@link Extent#LANE} uses {@code lane}. */
  record Trim(EntityKey entity, long index, Extent extent, long lane, long bound)
      implements OnLedger {}

  /** What a trim covers. EVERYTHING is the records, the intents and the floor. */
  enum Extent {
    EVERYTHING,
    INTENTS,
    RECORDS,
    LANE
  }
}
