package io.widerow.internal.write.announced;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.Lists;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.store.Intent;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.shared.IndexStatements;
import io.widerow.internal.write.shared.IndexUpdate;
import io.widerow.internal.write.shared.LedgerAccess;
import io.widerow.internal.write.shared.Lifetimes;
import io.widerow.internal.write.shared.Write;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * A write to an entity's announced indexes.
 *
 * <p>The write's intent carries its values, and before the entity changes, the write puts the rows
 * of every state that can follow from it and from the other open intents. Of any set of racing
 * writers the last to announce sees all the others, so the right row is there whichever of them
 * land, and whenever. The old rows lose their confirmations before the entity changes, and only a
 * {@link CleanUp} that finds no other write under way confirms rows again.
 *
 * <p>With {@code T} the write's timestamp:
 *
 * <ol>
 *   <li>Open the intent. Put at {@code T} the rows whose keys the write decides alone.
 *   <li>Read the ledger, and the entity if a key depends on it.
 *   <li>Invalidate the recorded rows, and put the row of every possible key above them.
 *   <li>Write the entity and a record of those keys, and answer.
 *   <li>Clean up. If a race left rows unconfirmed, queue a reconcile.
 * </ol>
 */
public final class AnnouncedWrite implements IndexUpdate {
  private final Store store;
  private final Lifetimes lifetimes;
  private final LedgerAccess ledgers;
  private final ReconcileQueue reconciles;
  private final Change change;
  private final EntityKey entity;
  private final TableShape shape;
  private final Intent intent;
  private final boolean mayBackOff;
  private final Set<Column> keyInputs = new LinkedHashSet<>();
  private final List<AnnouncedRows> parts = new ArrayList<>();
  private final long startNanos;

  /** With {@code mayBackOff} it starts again rather than put the rows of very many states. */
  public AnnouncedWrite(
      Store store,
      Lifetimes lifetimes,
      LedgerAccess ledgers,
      ReconcileQueue reconciles,
      long id,
      Write write,
      Change change,
      List<BoundIndex> indexes,
      boolean mayBackOff) {
    this.store = store;
    this.lifetimes = lifetimes;
    this.ledgers = ledgers;
    this.reconciles = reconciles;
    this.change = change;
    this.mayBackOff = mayBackOff;
    entity = change.key();
    shape = indexes.get(0).shape();
    startNanos = lifetimes.environment().nanoTime();
    indexes.forEach(index -> keyInputs.addAll(index.keyInputs()));
    intent = ledgers.intent(Intent.ANY_INDEX, id, write, change, keyInputs);
    EntityState alone = change.alone(shape);
    indexes.forEach(index -> parts.add(new AnnouncedRows(index, change, intent, alone)));
  }

  @Override
  public void announce(List<Mutation> out) {
    out.add(ledgers.open(shape, entity, intent));
    parts.forEach(part -> part.putDecidedRows(statements(part.index(), out)));
  }

  @Override
  public CompletableFuture<Boolean> read() {
    CompletableFuture<Ledger> ledger = store.readLedger(entity);
    CompletableFuture<EntityState> alongside =
        parts.stream().anyMatch(AnnouncedRows::needsEntity)
            ? store.readEntity(entity, keyInputs, true)
            : completedFuture(EntityState.absent(shape, entity));
    return ledger
        .thenCombine(alongside, (read, state) -> read)
        .thenCompose(
            read -> {
              parts.forEach(part -> part.readLedger(read));
              return parts.stream().anyMatch(AnnouncedRows::needsEntityAfterLedger)
                  ? store.readEntity(entity, keyInputs, true)
                  : alongside;
            })
        .thenApply(state -> parts.stream().allMatch(part -> part.plan(state, mayBackOff)));
  }

  @Override
  public void putRows(List<Mutation> out) {
    parts.forEach(part -> part.invalidateAndPut(statements(part.index(), out)));
    if (intent.conditional()) {
      // A conditional statement cannot share a batch with the records, so they go first.
      recordRows(out);
    }
  }

  @Override
  public void record(List<Mutation> out) {
    if (!intent.conditional()) {
      recordRows(out);
    }
  }

  private void recordRows(List<Mutation> out) {
    parts.forEach(part -> part.plan().records().forEach(statements(part.index(), out)::record));
  }

  @Override
  public CompletableFuture<Void> finish(Outcome outcome) {
    CompletableFuture<Map<BoundIndex, List<LedgerRecord>>> unsettled;
    if (!outcome.hasLanded()) {
      unsettled = abandon(outcome == Outcome.NOT_APPLIED);
    } else if (intent.conditional()) {
      unsettled =
          new Reconcile(store, lifetimes, entity, intent.id())
              .afterConditional(intent, change, recorded());
    } else {
      unsettled = cleanUp(outcome == Outcome.MAY_LAND_AGAIN && intent.expires());
    }
    return unsettled.thenAccept(
        left -> left.forEach((index, rows) -> reconciles.add(index, entity, rows)));
  }

  private CompletableFuture<Map<BoundIndex, List<LedgerRecord>>> cleanUp(boolean mayLandAgain) {
    return new CleanUp(
            store,
            lifetimes,
            entity,
            intent,
            new LandedWrite(change, intent.timestamp(), mayLandAgain),
            startNanos)
        .run(Lists.transform(parts, AnnouncedRows::plan))
        .thenApply(CleanUp::unsettled)
        .exceptionallyCompose(
            failure ->
                abandon(!mayLandAgain)
                    .handle((left, ignored) -> left)
                    .thenCompose(left -> failedFuture(failure)));
  }

  /** Records the rows that were put. The intent stays open for as long as the write may land. */
  private CompletableFuture<Map<BoundIndex, List<LedgerRecord>>> abandon(boolean closes) {
    Map<BoundIndex, List<LedgerRecord>> recorded = recorded();
    List<Mutation> out = new ArrayList<>();
    recorded.forEach((index, records) -> records.forEach(statements(index, out)::record));
    if (closes) {
      out.add(new Mutation.CloseIntent(entity, intent));
    }
    return store.write(out).thenApply(done -> recorded);
  }

  private Map<BoundIndex, List<LedgerRecord>> recorded() {
    Map<BoundIndex, List<LedgerRecord>> recorded = new LinkedHashMap<>();
    parts.forEach(part -> recorded.put(part.index(), part.records(lifetimes.environment())));
    return recorded;
  }

  private IndexStatements statements(BoundIndex index, List<Mutation> out) {
    return new IndexStatements(index, entity, lifetimes, out);
  }
}
