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

    /** The same statement on another row. */
    default OnRow at(RowId other) {
      if (other.equals(row())) {
        return this;
      } else if (this instanceof PutRow put) {
        return new PutRow(other, put.version, put.ttl);
      } else if (this instanceof PutUnconfirmedRow put) {
        return new PutUnconfirmedRow(other, put.version, put.ttl);
      } else if (this instanceof KeepRow keep) {
        return new KeepRow(other, keep.version, keep.ttl);
      } else if (this instanceof ConfirmRow confirm) {
        return new ConfirmRow(other, confirm.version, confirm.covered, confirm.ttl);
      } else if (this instanceof PutProvisionalRow) {
        return new PutProvisionalRow(other, version());
      }
      return this instanceof InvalidateRow
          ? new InvalidateRow(other, version())
          : new DeleteRow(other, version());
    }
  }

  /** A statement on one entity's ledger. */
  sealed interface OnLedger extends Mutation {
    EntityKey entity();
  }

  record WriteEntity(Change change, long timestamp) implements Mutation {}

  /** Sets the row's {@code version} cell. */
  record PutRow(RowId row, long version, int ttl) implements OnRow {}

  /**
   * Sets {@code version} and an empty {@code confirmed}, which stands for none. That replaces an
   * older confirmation, and loses to one at the same version.
   */
  record PutUnconfirmedRow(RowId row, long version, int ttl) implements OnRow {}

  /** Sets only an empty {@code confirmed}, so that {@link InvalidateRow} removes just this put. */
  record PutProvisionalRow(RowId row, long version) implements OnRow {}

  /**
   * Sets the row marker, which keeps the row for {@code ttl} whatever TTL its cells get. A move
   * cannot read a marker, so it also sets an empty {@code confirmed}.
   */
  record KeepRow(RowId row, long version, int ttl) implements OnRow {}

  record DeleteRow(RowId row, long version) implements OnRow {}

  /** Deletes the row's {@code confirmed} cell. */
  record InvalidateRow(RowId row, long version) implements OnRow {}

  record ConfirmRow(RowId row, long version, ByteBuffer covered, int ttl) implements OnRow {}

  /** Sets the cell (index, lane, id) at the record's version. */
  record PutRecord(EntityKey entity, long index, LedgerRecord record, int ttl)
      implements OnLedger {}

  /** Deletes that cell at the record's version. */
  record DeleteRecord(EntityKey entity, long index, LedgerRecord record) implements OnLedger {}

  /** Sets the cell (index, id) at the time at which the intent was opened. */
  record OpenIntent(EntityKey entity, Intent intent, int ttl) implements OnLedger {}

  /** Deletes that cell at the same time. */
  record CloseIntent(EntityKey entity, Intent intent) implements OnLedger {}

  /** Sets the index's floor cell at its own value. */
  record PutFloor(EntityKey entity, long index, long floor, int ttl) implements OnLedger {}

  /** A range tombstone at {@code bound - 1}. Only {@link Extent#LANE} uses {@code lane}. */
  record Trim(EntityKey entity, long index, Extent extent, long lane, long bound)
      implements OnLedger {}

  /**
   * What a trim covers. EVERYTHING is the index's records, its floor and its intents of format 1.
   */
  enum Extent {
    EVERYTHING,

    RECORDS,
    LANE
  }
}
