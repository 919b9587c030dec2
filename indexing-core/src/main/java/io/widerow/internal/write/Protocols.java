package io.widerow.internal.write;

import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.google.common.collect.Iterables;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.announced.AnnouncedWrite;
import io.widerow.internal.write.announced.ReconcileQueue;
import io.widerow.internal.write.blind.BlindWrite;
import io.widerow.internal.write.blind.ConditionalBlindWrite;
import io.widerow.internal.write.blind.Sweeper;
import io.widerow.internal.write.shared.IndexUpdate;
import io.widerow.internal.write.shared.LedgerAccess;
import io.widerow.internal.write.shared.Lifetimes;
import io.widerow.internal.write.shared.Write;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Chooses the protocol of each index that a write touches, and makes that protocol's part. */
final class Protocols {
  private final Store store;
  private final Lifetimes lifetimes;
  private final LedgerAccess ledgers;
  private final Sweeper sweeper;
  private final ReconcileQueue reconciles;

  Protocols(
      Store store,
      Lifetimes lifetimes,
      LedgerAccess ledgers,
      Sweeper sweeper,
      ReconcileQueue reconciles) {
    this.store = store;
    this.lifetimes = lifetimes;
    this.ledgers = ledgers;
    this.sweeper = sweeper;
    this.reconciles = reconciles;
  }

  /** The entities for which the write opens an intent, and so needs their turn. */
  static List<EntityKey> announcedEntities(IndexSet view, Write write) {
    List<EntityKey> entities = new ArrayList<>();
    for (Change change : write.changes()) {
      for (BoundIndex index : view.all()) {
        if ((write.conditional() || !index.isBlind()) && index.isTouchedBy(change)) {
          entities.add(change.key());
          break;
        }
      }
    }
    return entities;
  }

  /** Sends nothing, and refuses keys that are too large. Must be called in those entities' turn. */
  List<IndexUpdate> updatesFor(IndexSet view, Write write, boolean mayBackOff) {
    List<IndexUpdate> updates = new ArrayList<>(2);
    Map<EntityKey, Integer> changesSoFar = write.changes().size() == 1 ? null : new HashMap<>();
    for (Change asked : write.changes()) {
      // The TTL of a claimed write shrinks until it is sent, so it is read back like a default one.
      Change change = write.claimedAt() != 0 && asked.ttl() > 0 ? asked.withDefaultTtl() : asked;
      long id =
          ledgers.id(
              changesSoFar == null ? 0 : changesSoFar.merge(change.key(), 1, Integer::sum) - 1);
      view.checkWritable(change);
      refuseOpaqueKeys(view, change);
      Map<BoundIndex, Set<Bytes>> blind = blindKeys(view, change);
      if (!blind.isEmpty()) {
        updates.add(
            write.conditional()
                ? new ConditionalBlindWrite(store, lifetimes, ledgers, id, write, change, blind)
                : new BlindWrite(lifetimes, sweeper, write, change, blind));
      }
      List<BoundIndex> announced = new ArrayList<>();
      for (BoundIndex index : view.all()) {
        if (!index.isBlind() && index.isTouchedBy(change)) {
          announced.add(index);
        }
      }
      if (!announced.isEmpty()) {
        updates.add(
            new AnnouncedWrite(
                store, lifetimes, ledgers, reconciles, id, write, change, announced, mayBackOff));
      }
    }
    return updates;
  }

  private static void refuseOpaqueKeys(IndexSet view, Change change) {
    for (Change.Edit edit : change.edits()) {
      Column column = edit.column();
      if (edit.operation() == Change.Operation.OPAQUE
          && !(column.isMultiCell()
              && (column.type() instanceof ListType || column.type() instanceof UserDefinedType))
          && Iterables.any(view.all(), index -> index.keyInputs().contains(column))) {
        throw new InvalidInputException(
            "Column " + column.name() + " is indexed, so a write must give its new value");
      }
    }
  }

  private static Map<BoundIndex, Set<Bytes>> blindKeys(IndexSet view, Change change) {
    Map<BoundIndex, Set<Bytes>> keys = new LinkedHashMap<>();
    EntityState alone = null;
    for (BoundIndex index : view.all()) {
      if (index.isBlind() && index.isTouchedBy(change)) {
        alone = alone != null ? alone : change.alone(view.shape());
        Set<Bytes> ofIndex = index.keys(alone, Lanes.ALL);
        index.checkStorable(ofIndex, change.key());
        keys.put(index, ofIndex);
      }
    }
    return keys;
  }
}
