package io.widerow.internal.write.shared;

import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.RowId;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Mutation;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;

/**
 * Makes the statements on one entity's rows and records in one index, and adds them to {@code out}.
 * The protocols name a row by its key alone; only this class knows where it is stored.
 */
public record IndexStatements(
    BoundIndex index, EntityKey entity, Lifetimes lifetimes, List<Mutation> out) {
  public void put(Collection<Bytes> keys, long version, int ttl) {
    keys.forEach(key -> out.add(new Mutation.PutRow(row(key), version, ttl)));
    listInDirectory(keys, version);
  }

  /** Puts rows, and removes their confirmations below {@code version}. */
  public void putAndInvalidate(Collection<Bytes> keys, long version, boolean expiring) {
    if (!index.isCovering()) {
      put(keys, version, 0);
    } else if (expiring) {
      // The empty confirmation of the single statement would keep the row from expiring.
      put(keys, version, 0);
      keys.forEach(key -> invalidate(key, version - 1));
    } else {
      keys.forEach(key -> out.add(new Mutation.PutUnconfirmedRow(row(key), version, 0)));
      listInDirectory(keys, version);
    }
  }

  /** Puts rows that {@link #invalidate} removes again, without harm to any other put. */
  public void putProvisionally(Collection<Bytes> keys, long version) {
    keys.forEach(key -> out.add(new Mutation.PutProvisionalRow(row(key), version)));
    listInDirectory(keys, version);
  }

  private void listInDirectory(Collection<Bytes> keys, long version) {
    if (index.placement().isBucketed()) {
      // Dated now, so that repair can tell an empty bucket from one that is being filled.
      long now = Math.max(version, lifetimes.nowMicros());
      keys.stream()
          .map(index::directoryRow)
          .distinct()
          .forEach(entry -> out.add(new Mutation.PutRow(entry, now, 0)));
    }
  }

  /** Gives a row that was put at {@code version} a TTL, which wins the tie. */
  public void expire(Bytes key, long version, int ttl) {
    out.add(new Mutation.PutRow(row(key), version, ttl));
  }

  /** The same for a row that may have an empty confirmation, which would otherwise keep it. */
  public void expireUnconfirmed(Bytes key, long version, int ttl) {
    out.add(new Mutation.PutUnconfirmedRow(row(key), version, ttl));
  }

  /** Keeps a row for {@code ttl}, even if another write at this version gives it a shorter one. */
  public void keep(Bytes key, long version, int ttl) {
    out.add(new Mutation.KeepRow(row(key), version, ttl));
  }

  public void invalidate(Bytes key, long version) {
    out.add(new Mutation.InvalidateRow(row(key), version));
  }

  public void confirm(Bytes key, long version, ByteBuffer covered, int ttl) {
    index
        .rowsToConfirm(key, entity)
        .forEach(row -> out.add(new Mutation.ConfirmRow(row, version, covered, ttl)));
  }

  public void delete(Bytes key, long version) {
    out.add(new Mutation.DeleteRow(row(key), version));
  }

  /** A record without keys expires, so that a deleted entity's ledger does. */
  public void record(LedgerRecord record) {
    record(record, record.keys().isEmpty() ? lifetimes.retention(index.shape(), 0) : 0);
  }

  public void record(LedgerRecord record, int ttl) {
    out.add(new Mutation.PutRecord(entity, index.id(), record, ttl));
  }

  public void deleteRecord(LedgerRecord record) {
    out.add(new Mutation.DeleteRecord(entity, index.id(), record));
  }

  /** Stores a floor that outlasts cells with {@code seconds} to live. */
  public void floor(long floor, int seconds) {
    out.add(
        new Mutation.PutFloor(
            entity, index.id(), floor, lifetimes.retention(index.shape(), seconds)));
  }

  public void trim(Mutation.Extent extent, long lane, long bound) {
    out.add(new Mutation.Trim(entity, index.id(), extent, lane, bound));
  }

  private RowId row(Bytes key) {
    return index.row(key, entity);
  }
}
