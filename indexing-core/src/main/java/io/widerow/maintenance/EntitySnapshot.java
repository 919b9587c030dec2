package io.widerow.maintenance;

import io.widerow.internal.cql.StoredRow;
import io.widerow.internal.engine.Engine;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.RowId;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.write.WriteContext;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One reading of an entity, its ledger and some of its rows, in that order, and what it shows. */
record EntitySnapshot(
    WriteContext context, ExpectedRows needs, Ledger.Section ledger, Map<RowId, StoredRow> rows) {

  static CompletableFuture<EntitySnapshot> read(
      Engine engine, BoundIndex index, EntityKey entity, Collection<Bytes> keys) {
    return ExpectedRows.read(engine, index, entity)
        .thenCompose(
            needs ->
                engine
                    .context()
                    .store()
                    .readLedger(entity)
                    .thenCompose(
                        ledger ->
                            StoredRow.read(engine.requests(), needs.rowsOf(keys).toList())
                                .thenApply(
                                    rows ->
                                        new EntitySnapshot(
                                            engine.context(),
                                            needs,
                                            ledger.of(index.id()),
                                            rows))));
  }

  @Nullable StoredRow row(Bytes key) {
    return rows.get(needs.index().row(key, needs.entity()));
  }

  /** Whether nothing that bears on {@code key} was written between the two readings. */
  boolean agreesWith(EntitySnapshot earlier, Bytes key) {
    return ledger.equals(earlier.ledger)
        && needs.writtenAt() == earlier.needs.writtenAt()
        && needs.keys().equals(earlier.needs.keys())
        && Objects.equals(needs.outlook().covered(), earlier.needs.outlook().covered())
        && version(key) == earlier.version(key);
  }

  private long version(Bytes key) {
    StoredRow row = row(key);
    return row == null ? StoredRow.NO_VERSION : row.version();
  }

  /** Whether the entity lacks the row of {@code key}; null if all is well. */
  Finding.@Nullable Kind ofEntity(Bytes key) {
    if (!needs.keys().contains(key) || !needs.lacks(key, rows)) {
      return null;
    }
    // A blind write puts its rows first, so nothing excuses their absence.
    return !needs.index().isBlind() && isUnsettled(key, Long.MAX_VALUE)
        ? Finding.Kind.PENDING
        : Finding.Kind.MISSING;
  }

  /** What is wrong with the row of {@code key}; null if nothing is, or if there is none. */
  Finding.@Nullable Kind ofRow(Bytes key) {
    StoredRow row = row(key);
    if (row == null) {
      return null;
    } else if (needs.isWronglyConfirmed(key, row)) {
      return Finding.Kind.WRONGLY_CONFIRMED;
    } else if (needs.allowedKeys().contains(key)) {
      return null;
    }
    boolean old = row.version() < horizon();
    // Rows outlive an expired entity by the margin.
    boolean expiring = row.ttl() > 0 && row.ttl() <= 2 * context.options().ttlMargin().toSeconds();
    if (expiring || isUnsettled(key, row.version())) {
      return Finding.Kind.PENDING;
    } else if (ledger.records().stream().noneMatch(record -> record.keys().contains(key))) {
      return old ? Finding.Kind.ORPHANED : Finding.Kind.PENDING;
    }
    // A blind write has no intent: only a later write, or age, shows that it cannot still land.
    boolean overwritten =
        !needs.index().isBlind()
            || old
            || row.version() < Math.max(ledger.floor(), needs.writtenAt());
    return overwritten ? Finding.Kind.STALE : Finding.Kind.PENDING;
  }

  /** Whether a write is under way, or a recent one has yet to tidy up after itself. */
  private boolean isUnsettled(Bytes key, long version) {
    long recent =
        context.environment().nowMicros() - context.options().ttlMargin().toNanos() / 1000;
    long lane = needs.index().laneOf(key);
    boolean crowded = ledger.records().stream().filter(record -> record.lane() == lane).count() > 1;
    return ledger.intents().stream().anyMatch(intent -> intent.timestamp() >= horizon())
        || ledger.records().stream()
            .anyMatch(
                record -> record.version() > recent && (crowded || record.version() > version));
  }

  private long horizon() {
    return context.horizon(needs.index().shape());
  }
}
