package io.widerow.internal.write.announced;

import com.google.common.collect.Iterables;
import io.widerow.internal.entity.CellTimes;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.ExpectedRows;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Intent;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.write.shared.IndexStatements;
import io.widerow.internal.write.shared.Lifetimes;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link CleanUp} does in one index. It does no I/O.
 *
 * <p>The index is <em>quiet</em> if no other live intent is open. Any later write will then see
 * this plan's records, go above them and invalidate their rows. If the index is quiet and the
 * entity's rows are among those that were put, it <em>settles</em>: all other rows up to the plan's
 * version go, and the entity's are confirmed. Otherwise only the rows below a landed write's
 * timestamp go, since that write put every possible row at or above it.
 */
public final class IndexCleanUp {
  private final RowPlan plan;
  private final Ledger.Section ledger;
  private final DeadIntents dead;
  private final @Nullable LandedWrite landed;
  private final boolean ownsCells;
  private final ExpectedRows expected;
  private final boolean settles;

  IndexCleanUp(RowPlan plan, Ledger.Section ledger, DeadIntents dead) {
    this.plan = plan;
    this.ledger = ledger;
    this.dead = dead;
    landed = dead.landed();
    BoundIndex index = plan.index();
    // A write from before the index may have won a tie, and left no record.
    ownsCells =
        landed != null
            && landed.timestamp() > index.origin().initialFloor()
            && plan.version() == landed.timestamp()
            && dead.entity().writtenAt(index.inputs()) <= landed.timestamp()
            && ledger.records().stream()
                .allMatch(record -> record.version() < plan.version() || plan.isOwn(record));
    expected =
        ExpectedRows.of(
            index,
            withOwnTimes(dead.entity()),
            plan.lanes(),
            landed != null && ownsCells && AnnouncedRows.expireTogether(index, landed.change()));
    // Another copy changes nothing while the cells are the write's own.
    settles =
        hasEntitysRows()
            && (landed == null || !landed.mayLandAgain() || ownsCells)
            && ledger.intents().stream().allMatch(intent -> dead.isDeadFor(index, intent));
  }

  /** Cassandra 4.1 does not tell a collection's times, but the write knows those that it set. */
  private EntityState withOwnTimes(EntityState state) {
    if (landed == null
        || !ownsCells
        || !Iterables.any(plan.index().inputs(), Column::isMultiCell)) {
      return state;
    }
    Map<Column, CellTimes> times = new HashMap<>(state.times());
    for (Column column : plan.index().inputs()) {
      if (state.cells().get(column) != null && landed.change().overwritesAll(Set.of(column))) {
        times.putIfAbsent(column, landed.times(state));
      }
    }
    return new EntityState(state.exists(), state.cells(), times);
  }

  public RowPlan plan() {
    return plan;
  }

  /** Whether the plan put every row that the entity needs, now and as its cells expire. */
  public boolean hasEntitysRows() {
    return plan.keys().containsAll(expected.keys());
  }

  /** Whether a write has announced itself that the plan did not allow for. */
  public boolean metNewIntent() {
    return ledger.intents().stream()
        .anyMatch(intent -> plan.before().intents().stream().noneMatch(intent::isSameAs));
  }

  /** Also if a rival has left a higher record, whose rows this clean-up may not touch. */
  boolean needsReconcile() {
    return !settles || (ledger.top() > plan.version() && !ledger.isSettled());
  }

  /** The rows that the caller must keep in hand, because a rival may trim their records unseen. */
  List<LedgerRecord> rowsLeft() {
    return settles
        ? List.of()
        : Stream.concat(plan.records().stream(), plan.known().stream()).toList();
  }

  /** Adds the statements on rows, and those on the ledger that must follow them. */
  void clean(IndexStatements rows, IndexStatements entries, long startNanos) {
    if (settles) {
      deleteRows(rows, plan.version(), expected.keys());
      trimBelow(entries, plan.version());
      SettledRows settled = new SettledRows(plan, expected, rowExpiry(rows.lifetimes()));
      settled.expireAndConfirm(rows, startNanos);
      settled.record(entries, ledger);
    } else if (landed != null) {
      deleteRows(rows, landed.timestamp() - 1, plan.keys());
      trimBelow(entries, landed.timestamp());
    }
    if (!settles) {
      // A torn read that sees the trim, or misses the intent, must see these too.
      plan.records().forEach(entries::record);
    }
    for (Intent intent : ledger.intents()) {
      if (intent.index() != Intent.ANY_INDEX && dead.isDeadFor(plan.index(), intent)) {
        entries.out().add(new Mutation.CloseIntent(entries.entity(), intent));
      }
    }
  }

  private void deleteRows(IndexStatements rows, long upTo, Set<Bytes> kept) {
    RowPlan.latestVersions(
            Iterables.filter(
                Iterables.concat(ledger.records(), plan.records(), plan.known()),
                record -> record.version() <= upTo && plan.lanes().contains(record.lane())))
        .forEach(
            (key, version) -> {
              if (!kept.contains(key)) {
                rows.delete(key, version);
              }
            });
  }

  private void trimBelow(IndexStatements entries, long bound) {
    Set<Long> lanes = new LinkedHashSet<>();
    for (LedgerRecord record : ledger.records()) {
      if (record.version() < bound && plan.lanes().contains(record.lane())) {
        lanes.add(record.lane());
      }
    }
    if (plan.lanes().only() != null) {
      lanes.forEach(lane -> entries.trim(Mutation.Extent.LANE, lane, bound));
    } else if (!lanes.isEmpty()) {
      entries.trim(Mutation.Extent.RECORDS, 0, bound);
    }
  }

  /** No read tells when an entity will cease to exist, so each write passes on what is known. */
  private long rowExpiry(Lifetimes lifetimes) {
    if (landed == null || !plan.index().followsExistence()) {
      return LedgerRecord.NEVER;
    }
    int life = landed.times(dead.entity()).lastExpiry();
    long own = life == CellTimes.FOREVER ? LedgerRecord.NEVER : lifetimes.nowSeconds() + life + 1;
    if (ownsCells && plan.index().isDecidedBy(landed.change())) {
      return own;
    }
    long others =
        Stream.concat(plan.before().records().stream(), ledger.records().stream())
            .filter(record -> !plan.isOwn(record))
            .mapToLong(LedgerRecord::rowExpiresAt)
            .max()
            .orElse(LedgerRecord.NEVER);
    return ownsCells && !plan.entityExisted() && plan.before().intents().isEmpty()
        ? own
        : Math.max(own, others);
  }
}
