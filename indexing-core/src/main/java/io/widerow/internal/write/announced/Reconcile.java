package io.widerow.internal.write.announced;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.ExpectedRows;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Intent;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.shared.IndexStatements;
import io.widerow.internal.write.shared.Lifetimes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Settles an entity's announced indexes after a race: read the ledger and then the entity, put the
 * entity's rows again above every record, and {@link CleanUp}. No query depends on it, because the
 * rows that the entity needs are there already. It removes the others, and confirms these.
 *
 * <p>It must run in the entity's turn. Each method gives the rows left for another reconcile.
 */
public final class Reconcile {
  private final Store store;
  private final Lifetimes lifetimes;
  private final EntityKey entity;
  private final long writerId;

  public Reconcile(Store store, Lifetimes lifetimes, EntityKey entity, long writerId) {
    this.store = store;
    this.lifetimes = lifetimes;
    this.entity = entity;
    this.writerId = writerId;
  }

  /** {@code known} has, for each index, the rows that the ledger may not name or may yet lose. */
  public CompletableFuture<Map<BoundIndex, List<LedgerRecord>>> run(
      Map<BoundIndex, List<LedgerRecord>> known) {
    Map<BoundIndex, List<LedgerRecord>> waiting = new LinkedHashMap<>();
    return read(
            inputsOf(known.keySet()),
            (ledger, state) -> {
              List<RowPlan> plans = new ArrayList<>();
              known.forEach(
                  (index, rows) -> {
                    Ledger.Section section = ledger.of(index);
                    if (isBusy(index, section, state) && areSafelyRecorded(rows, section)) {
                      waiting.put(index, rows);
                    } else {
                      plans.add(plan(index, section, state, rows, 0));
                    }
                  });
              return putAndCleanUp(plans, null);
            })
        .thenApply(
            unsettled -> {
              unsettled.putAll(waiting);
              return unsettled;
            });
  }

  /**
   * Ends a conditional write that can no longer land. Its intent is closed only once the ledger
   * shows a version no lower than its real timestamp, so that a write below that is contested.
   */
  CompletableFuture<Map<BoundIndex, List<LedgerRecord>>> afterConditional(
      Intent intent, Change change, Map<BoundIndex, List<LedgerRecord>> recorded) {
    Set<Column> columns = new LinkedHashSet<>(inputsOf(recorded.keySet()));
    if (!change.touchesAny(columns)) {
      // It only keeps the entity in existence, and one of its cells will show its timestamp.
      change.edits().stream()
          .filter(edit -> edit.column().kind() == Column.Kind.REGULAR && edit.value() != null)
          .findFirst()
          .ifPresent(edit -> columns.add(edit.column()));
    }
    return read(
        columns,
        (ledger, state) -> {
          List<RowPlan> plans = new ArrayList<>();
          recorded.forEach(
              (index, rows) ->
                  plans.add(
                      plan(
                          index,
                          ledger.of(index, intent),
                          state,
                          rows,
                          timestampBound(index, change, state))));
          return putAndCleanUp(plans, intent);
        });
  }

  /** A cell that the write set shows its timestamp or a later one. A null shows none. */
  private long timestampBound(BoundIndex index, Change change, EntityState state) {
    // A delete needs none: it removes all of an older write, so the two leave no mixture.
    if (change.kind() == Change.Kind.DELETE
        || !(index.followsExistence() || change.touchesAny(index.keyInputs()))) {
      return 0;
    }
    return change.edits().stream()
        .filter(edit -> edit.operation() == Change.Operation.SET && edit.value() != null)
        .mapToLong(edit -> state.writtenAt(Set.of(edit.column())))
        .filter(writtenAt -> writtenAt != Long.MIN_VALUE)
        .min()
        .orElse(lifetimes.nowMicros() + lifetimes.marginMicros());
  }

  private static Set<Column> inputsOf(Set<BoundIndex> indexes) {
    return indexes.stream().flatMap(index -> index.inputs().stream()).collect(toImmutableSet());
  }

  private <T> CompletableFuture<T> read(
      Set<Column> columns, BiFunction<Ledger, EntityState, CompletableFuture<T>> next) {
    return store
        .readLedger(entity)
        .thenCompose(
            ledger ->
                store
                    .readEntity(entity, columns, true)
                    .thenCompose(state -> next.apply(ledger, state)));
  }

  /** While another write is under way nothing can settle, and that write will clean up too. */
  private boolean isBusy(BoundIndex index, Ledger.Section ledger, EntityState state) {
    TableShape shape = index.shape();
    DeadIntents dead = new DeadIntents(shape, state, null, lifetimes.horizon(shape));
    return ledger.intents().stream().anyMatch(intent -> !dead.isDeadFor(index, intent));
  }

  /**
   * Whoever trims a record has written a higher one before reading the ledger. So if none is
   * higher, any trim to come has seen these.
   */
  private static boolean areSafelyRecorded(List<LedgerRecord> rows, Ledger.Section ledger) {
    Set<Bytes> atTop = new HashSet<>();
    long top = ledger.top();
    ledger.records().stream()
        .filter(record -> record.version() == top)
        .forEach(record -> atTop.addAll(record.keys()));
    return rows.stream()
        .filter(Reconcile::isOwn)
        .allMatch(record -> record.version() <= top && atTop.containsAll(record.keys()));
  }

  /** A row that a query or a scan has met can be met again, and so need not be recorded. */
  private static boolean isOwn(LedgerRecord record) {
    return record.state() != LedgerRecord.State.TENTATIVE;
  }

  private RowPlan plan(
      BoundIndex index,
      Ledger.Section ledger,
      EntityState state,
      List<LedgerRecord> known,
      long atLeast) {
    Set<Bytes> keys = ExpectedRows.of(index, state, Lanes.ALL, false).keys();
    index.checkStorable(keys, entity);
    long version = RowPlan.versionFor(index, ledger, state, atLeast);
    Set<Bytes> carried = new LinkedHashSet<>();
    List<LedgerRecord> met = new ArrayList<>();
    for (LedgerRecord record : known) {
      version = Math.max(version, record.version() + 1);
      if (isOwn(record)) {
        carried.addAll(record.keys());
      } else {
        met.add(record);
      }
    }
    return RowPlan.of(index, Lanes.ALL, ledger, version, keys, carried, met, writerId, true);
  }

  private CompletableFuture<Map<BoundIndex, List<LedgerRecord>>> putAndCleanUp(
      List<RowPlan> plans, @Nullable Intent own) {
    List<Mutation> out = new ArrayList<>();
    plans.forEach(plan -> plan.put(new IndexStatements(plan.index(), entity, lifetimes, out)));
    long startNanos = lifetimes.environment().nanoTime();
    return store
        .write(out)
        .thenCompose(
            done -> new CleanUp(store, lifetimes, entity, own, null, startNanos).run(plans))
        .thenApply(CleanUp::unsettled);
  }
}
