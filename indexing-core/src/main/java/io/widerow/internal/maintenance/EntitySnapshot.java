package io.widerow.internal.maintenance;

import io.widerow.internal.cql.StoredRow;
import io.widerow.internal.index.RowId;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.write.shared.Lifetimes;
import io.widerow.maintenance.Finding;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One reading of an entity, its ledger and some of its rows, in that order, and what it shows. */
record EntitySnapshot(
    Lifetimes lifetimes,
    ScannedEntity expected,
    Ledger.Section ledger,
    Map<RowId, StoredRow> rows) {

  @Nullable StoredRow row(Bytes key) {
    return rows.get(expected.index().row(key, expected.entity()));
  }

  /** Whether nothing that bears on {@code key} was written between the two readings. */
  boolean agreesWith(EntitySnapshot earlier, Bytes key) {
    return ledger.equals(earlier.ledger)
        && expected.writtenAt() == earlier.expected.writtenAt()
        && expected.keys().equals(earlier.expected.keys())
        && Objects.equals(
            expected.expectedRows().covered(), earlier.expected.expectedRows().covered())
        && version(key) == earlier.version(key);
  }

  private long version(Bytes key) {
    StoredRow row = row(key);
    return row == null ? StoredRow.NO_VERSION : row.version();
  }

  /** Whether the entity lacks the row of {@code key}; null if all is well. */
  Finding.@Nullable Kind ofEntity(Bytes key) {
    if (!expected.keys().contains(key) || !expected.lacks(key, rows)) {
      return null;
    }
    // Every write puts its rows first, so a write in flight cannot explain a missing row.
    return Finding.Kind.MISSING;
  }

  /** What is wrong with the row of {@code key}; null if nothing is, or if there is none. */
  Finding.@Nullable Kind ofRow(Bytes key) {
    StoredRow row = row(key);
    if (row == null) {
      return null;
    } else if (expected.isWronglyConfirmed(key, row)) {
      return Finding.Kind.WRONGLY_CONFIRMED;
    } else if (expected.allowedKeys().contains(key)) {
      return null;
    }
    boolean old = row.version() < horizon();
    // Rows outlive an expired entity by the margin.
    boolean expiring = row.ttl() > 0 && row.ttl() <= 2 * lifetimes.margin().toSeconds();
    if (expiring || mayBeInFlight(key, row.version())) {
      return Finding.Kind.PENDING;
    } else if (ledger.records().stream().noneMatch(record -> record.keys().contains(key))) {
      return old ? Finding.Kind.ORPHANED : Finding.Kind.PENDING;
    }
    // A blind write has no intent: only a later write, or age, shows that it cannot still land.
    boolean overwritten =
        !expected.index().isBlind()
            || old
            || row.version() < Math.max(ledger.floor(), expected.writtenAt());
    return overwritten ? Finding.Kind.STALE : Finding.Kind.PENDING;
  }

  /** Whether a write is under way, or a recent one has not finished its clean-up. */
  private boolean mayBeInFlight(Bytes key, long version) {
    long recent = lifetimes.nowMicros() - lifetimes.marginMicros();
    long lane = expected.index().laneOf(key);
    boolean hasSeveralRecords =
        ledger.records().stream().filter(record -> record.lane() == lane).count() > 1;
    return ledger.intents().stream().anyMatch(intent -> intent.timestamp() >= horizon())
        || ledger.records().stream()
            .anyMatch(
                record ->
                    record.version() > recent && (hasSeveralRecords || record.version() > version));
  }

  private long horizon() {
    return lifetimes.horizon(expected.index().shape());
  }
}
