package io.widerow.internal.write.announced;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Iterables;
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
import io.widerow.internal.write.shared.Lifetimes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The steps after a plan's rows and records are stored: read the ledger and then the entity, delete
 * and confirm rows, and then in one mutation trim the ledger and close the intent. An {@link
 * IndexCleanUp} decides what that means in each index.
 */
public final class CleanUp {
  private final Store store;
  private final Lifetimes lifetimes;
  private final EntityKey entity;
  private final @Nullable Intent own;
  private final @Nullable LandedWrite landed;
  private final long startNanos;

  /** For a reconcile or a repair, which has no intent. */
  public CleanUp(Store store, Lifetimes lifetimes, EntityKey entity) {
    this(store, lifetimes, entity, null, null, lifetimes.environment().nanoTime());
  }

  /** {@code startNanos} is a time before the entity was written or read. */
  CleanUp(
      Store store,
      Lifetimes lifetimes,
      EntityKey entity,
      @Nullable Intent own,
      @Nullable LandedWrite landed,
      long startNanos) {
    this.store = store;
    this.lifetimes = lifetimes;
    this.entity = entity;
    this.own = own;
    this.landed = landed;
    this.startNanos = startNanos;
  }

  /** The ledger is read first: a write that it does not show has yet to announce, or has landed. */
  public CompletableFuture<List<IndexCleanUp>> run(List<RowPlan> plans) {
    if (plans.isEmpty()) {
      return completedFuture(List.of());
    }
    return store
        .readLedger(entity)
        .thenCompose(
            ledger ->
                store
                    .readEntity(entity, columnsToRead(plans), true)
                    .thenCompose(state -> clean(plans, ledger, state)));
  }

  /** The rows to hand to a reconcile, for each index that needs one. */
  public static Map<BoundIndex, List<LedgerRecord>> unsettled(List<IndexCleanUp> results) {
    Map<BoundIndex, List<LedgerRecord>> unsettled = new LinkedHashMap<>();
    for (IndexCleanUp result : results) {
      if (result.needsReconcile()) {
        unsettled.put(result.plan().index(), result.rowsLeft());
      }
    }
    return unsettled;
  }

  private Set<Column> columnsToRead(List<RowPlan> plans) {
    Set<Column> columns = new LinkedHashSet<>();
    boolean needsOwnTtl = false;
    for (RowPlan plan : plans) {
      columns.addAll(plan.index().inputs());
      needsOwnTtl |= plan.index().followsExistence();
    }
    if (landed != null && (needsOwnTtl || Iterables.any(columns, Column::isMultiCell))) {
      landed.columnShowingTtl().ifPresent(columns::add);
    }
    return columns;
  }

  private CompletableFuture<List<IndexCleanUp>> clean(
      List<RowPlan> plans, Ledger ledger, EntityState state) {
    TableShape shape = plans.get(0).index().shape();
    DeadIntents dead = new DeadIntents(shape, state, landed, lifetimes.horizon(shape));
    List<IndexCleanUp> results = new ArrayList<>(plans.size());
    List<Mutation> rows = new ArrayList<>();
    List<Mutation> entries = new ArrayList<>();
    for (RowPlan plan : plans) {
      BoundIndex index = plan.index();
      IndexCleanUp result = new IndexCleanUp(plan, ledger.of(index, own), dead);
      results.add(result);
      result.clean(
          new IndexStatements(index, entity, lifetimes, rows),
          new IndexStatements(index, entity, lifetimes, entries),
          startNanos);
    }
    for (Intent intent : ledger.sharedIntents()) {
      if (!intent.isSameAs(own) && dead.isDead(intent)) {
        entries.add(new Mutation.CloseIntent(entity, intent));
      }
    }
    if (own != null && (landed == null || !landed.mayLandAgain())) {
      entries.add(new Mutation.CloseIntent(entity, own));
    }
    return store.write(rows).thenCompose(done -> store.write(entries)).thenApply(done -> results);
  }
}
