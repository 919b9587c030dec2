package io.widerow.internal.maintenance;

import io.widerow.error.WiderowException;
import io.widerow.internal.cql.StoredRow;
import io.widerow.internal.entity.CellTimes;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.ExpectedRows;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.index.RowId;
import io.widerow.internal.key.Bytes;
import io.widerow.maintenance.Finding;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one entity, as it was read, needs of one index.
 *
 * @param unindexable why it can have no rows, if it cannot
 */
record ScannedEntity(
    BoundIndex index,
    EntityKey entity,
    EntityState state,
    ExpectedRows expectedRows,
    @Nullable Finding unindexable) {

  static ScannedEntity of(BoundIndex index, EntityKey entity, EntityState state) {
    try {
      ExpectedRows expectedRows = ExpectedRows.of(index, state, Lanes.ALL, false);
      index.checkStorable(expectedRows.lifetimes().keySet(), entity);
      return new ScannedEntity(index, entity, state, expectedRows, null);
    } catch (WiderowException e) {
      ExpectedRows none =
          ExpectedRows.of(index, EntityState.absent(index.shape(), entity), Lanes.ALL, false);
      return new ScannedEntity(index, entity, state, none, Findings.unindexable(index, entity, e));
    }
  }

  Set<Bytes> keys() {
    return expectedRows.current();
  }

  /** Its keys, and those that it may come to have as cells expire. */
  Set<Bytes> allowedKeys() {
    return expectedRows.lifetimes().keySet();
  }

  /** The rows through which a query reaches the entity under these keys. */
  Stream<RowId> rowsOf(Collection<Bytes> keys) {
    return keys.stream()
        .flatMap(
            key ->
                index.placement().isBucketed()
                    ? Stream.of(index.row(key, entity), index.directoryRow(key))
                    : Stream.of(index.row(key, entity)));
  }

  boolean lacks(Bytes key, Map<RowId, StoredRow> rows) {
    StoredRow row = rows.get(index.row(key, entity));
    return row == null
        || expiresEarly(key, row)
        || (index.placement().isBucketed() && !rows.containsKey(index.directoryRow(key)));
  }

  /**
   * Whether the row expires before the entity loses its key. False where only the writer could know
   * the entity's expiry.
   */
  private boolean expiresEarly(Bytes key, StoredRow row) {
    return row.ttl() > 0
        && row.ttl() < expectedRows.lifetimes().getOrDefault(key, 0)
        && !index.followsExistence()
        && index.keyInputs().stream()
            .allMatch(
                column -> state.cells().get(column) == null || state.times().containsKey(column));
  }

  boolean isWronglyConfirmed(Bytes key, StoredRow row) {
    if (!index.isCovering() || row.confirmed() == null) {
      return false;
    }
    int trusted = expectedRows.trustedFor();
    boolean outlivesEntity =
        trusted > 0
            && trusted != CellTimes.FOREVER
            && (row.confirmedTtl() == 0 || row.confirmedTtl() > trusted);
    return !keys().contains(key)
        || !row.confirmed().equals(expectedRows.covered())
        || outlivesEntity;
  }

  /** The values that the row of {@code key} can be confirmed with, if any. */
  @Nullable ByteBuffer confirmable(Bytes key) {
    return keys().contains(key) && expectedRows.trustedFor() > 0 ? expectedRows.covered() : null;
  }

  long writtenAt() {
    return state.writtenAt(index.inputs());
  }
}
