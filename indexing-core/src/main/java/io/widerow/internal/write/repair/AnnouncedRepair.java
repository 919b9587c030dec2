package io.widerow.internal.write.repair;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Iterables;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.ExpectedRows;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.announced.CleanUp;
import io.widerow.internal.write.announced.IndexCleanUp;
import io.widerow.internal.write.announced.PossibleKeys;
import io.widerow.internal.write.announced.RowPlan;
import io.widerow.internal.write.shared.IndexStatements;
import io.widerow.internal.write.shared.Lifetimes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * The repair or backfill of one entity's announced indexes. Unlike a {@link Reconcile} it relies on
 * no row being there or being right, because writes may have bypassed the index. So it does what a
 * write does: it invalidates every recorded row, and puts the row of every possible key.
 *
 * <p>A write that announces meanwhile may miss this record, and take the entity for a new one. If
 * one has, a second round allows for it. Any write later than that sees the first round's record.
 */
final class AnnouncedRepair {
  private final Store store;
  private final Lifetimes lifetimes;
  private final EntityKey entity;
  private final long writerId;
  private final boolean backfills;

  /** A backfill meets no row that was deleted by hand, and no write later than the index. */
  AnnouncedRepair(
      Store store, Lifetimes lifetimes, EntityKey entity, long writerId, boolean backfills) {
    this.store = store;
    this.lifetimes = lifetimes;
    this.entity = entity;
    this.writerId = writerId;
    this.backfills = backfills;
  }

  /** Must run in the entity's turn. Gives the rows that are left for a reconcile. */
  CompletableFuture<Map<BoundIndex, List<LedgerRecord>>> run(
      Map<BoundIndex, List<LedgerRecord>> rows) {
    return round(rows)
        .thenCompose(
            first -> {
              Map<BoundIndex, List<LedgerRecord>> left = CleanUp.unsettled(first);
              Map<BoundIndex, List<LedgerRecord>> again = new LinkedHashMap<>();
              for (IndexCleanUp result : first) {
                BoundIndex index = result.plan().index();
                if (result.metNewIntent() || !result.hasEntitysRows()) {
                  again.put(index, Objects.requireNonNullElse(left.remove(index), List.of()));
                }
              }
              return again.isEmpty()
                  ? completedFuture(left)
                  : round(again)
                      .thenApply(
                          second -> {
                            left.putAll(CleanUp.unsettled(second));
                            return left;
                          });
            });
  }

  private CompletableFuture<List<IndexCleanUp>> round(Map<BoundIndex, List<LedgerRecord>> rows) {
    Set<Column> inputs =
        rows.keySet().stream().flatMap(index -> index.inputs().stream()).collect(toImmutableSet());
    CleanUp cleanUp = new CleanUp(store, lifetimes, entity);
    return store
        .readLedger(entity)
        .thenCompose(
            ledger ->
                store
                    .readEntity(entity, inputs, true)
                    .thenCompose(state -> put(rows, ledger, state)))
        .thenCompose(cleanUp::run);
  }

  private CompletableFuture<List<RowPlan>> put(
      Map<BoundIndex, List<LedgerRecord>> rows, Ledger ledger, EntityState state) {
    List<RowPlan> plans = new ArrayList<>();
    List<Mutation> out = new ArrayList<>();
    rows.forEach(
        (index, known) -> {
          RowPlan plan = plan(index, ledger.of(index), state, known);
          if (isNeeded(plan, state)) {
            IndexStatements statements = new IndexStatements(index, entity, lifetimes, out);
            if (index.isCovering()) {
              RowPlan.latestVersions(Iterables.concat(plan.before().records(), known))
                  .forEach(statements::invalidate);
            }
            plan.put(statements);
            plans.add(plan);
          }
        });
    return store.write(out).thenApply(done -> plans);
  }

  private RowPlan plan(
      BoundIndex index, Ledger.Section ledger, EntityState state, List<LedgerRecord> known) {
    Set<Bytes> keys =
        ledger.intents().isEmpty()
            ? ExpectedRows.of(index, state, Lanes.ALL, false).keys()
            : new PossibleKeys(index, state, ledger.intents()).keys(Lanes.ALL);
    index.checkStorable(keys, entity);
    // The version must be above the writes that bypassed the index, whose times may not show.
    long atLeast = backfills ? 0 : lifetimes.nowMicros();
    for (Column column : index.keyInputs()) {
      if (state.cells().get(column) != null && !state.times().containsKey(column)) {
        atLeast = Math.max(atLeast, index.origin().initialFloor());
      }
    }
    for (LedgerRecord record : known) {
      atLeast = Math.max(atLeast, record.version() + 1);
    }
    long version = RowPlan.versionFor(index, ledger, state, atLeast);
    return RowPlan.of(index, Lanes.ALL, ledger, version, keys, Set.of(), known, writerId, true);
  }

  /** An entity without rows needs a record only to contest the writes that its cells would beat. */
  private boolean isNeeded(RowPlan plan, EntityState state) {
    BoundIndex index = plan.index();
    long uncontested = Math.max(index.origin().initialFloor(), lifetimes.horizon(index.shape()));
    return !plan.keys().isEmpty()
        || !plan.known().isEmpty()
        || !plan.before().intents().isEmpty()
        || plan.before().records().stream().anyMatch(record -> !record.keys().isEmpty())
        || (backfills ? state.writtenAt(index.keyInputs()) > uncontested : state.exists());
  }
}
