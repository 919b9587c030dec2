package io.widerow.internal.write.repair;

import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.announced.ReconcileQueue;
import io.widerow.internal.write.shared.LedgerAccess;
import io.widerow.internal.write.shared.Lifetimes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/** Makes indexes exact for single entities, whatever has bypassed the library. */
public final class IndexRepairer {
  private final Store store;
  private final Lifetimes lifetimes;
  private final LedgerAccess ledgers;
  private final ReconcileQueue reconciles;

  public IndexRepairer(
      Store store, Lifetimes lifetimes, LedgerAccess ledgers, ReconcileQueue reconciles) {
    this.store = store;
    this.lifetimes = lifetimes;
    this.ledgers = ledgers;
    this.reconciles = reconciles;
  }

  /**
   * Repairs one entity.
   *
   * @param rows for each index to repair, any of its rows that the ledger may not name
   */
  public CompletableFuture<Void> repair(
      EntityKey entity, Map<BoundIndex, List<LedgerRecord>> rows) {
    List<CompletableFuture<Void>> work = new ArrayList<>();
    Map<BoundIndex, List<LedgerRecord>> announced = new LinkedHashMap<>();
    rows.forEach(
        (index, known) -> {
          if (index.isBlind()) {
            work.add(new BlindRepair(store, lifetimes, index, entity).run(known));
          } else {
            announced.put(index, known);
          }
        });
    if (!announced.isEmpty()) {
      work.add(repairAnnounced(entity, announced, false));
    }
    return Futures.all(work);
  }

  /**
   * The backfill of one index.
   *
   * @param onFailure hears of each entity that could not be indexed, and throws to fail the page
   */
  public Backfill backfill(BoundIndex index, BiConsumer<EntityKey, Throwable> onFailure) {
    return new Backfill(store, lifetimes, this, index, onFailure);
  }

  CompletableFuture<Void> repairAnnounced(
      EntityKey entity, Map<BoundIndex, List<LedgerRecord>> rows, boolean backfills) {
    return ledgers.inTurn(
        entity,
        id ->
            new AnnouncedRepair(store, lifetimes, entity, id, backfills)
                .run(rows)
                .thenAccept(
                    left -> left.forEach((index, held) -> reconciles.add(index, entity, held))));
  }
}
