package io.widerow.simulation;

import com.google.common.collect.Iterables;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.RangeView;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.IndexRow;
import io.widerow.internal.store.Ledger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Checks the promises on the stored cells, after every step and for every quorum that a query could
 * read. Each state is thus also the state after all clients have crashed.
 *
 * <p>It takes an entity's keys and covered values from {@link BoundIndex}, so it tests the
 * protocols and not those pure functions.
 */
final class Oracle {
  /** Entities that predate the indexes and await their backfill. */
  final Set<EntityKey> unindexed = new HashSet<>();

  final List<QueryWatch> queries = new ArrayList<>();
  boolean suspended;

  /** Whether the last index was added while clients were writing, and is not ready yet. */
  boolean building;

  private final Scenario scenario;
  private final Database database;
  private final History history;
  private final Scheduler scheduler;
  private final Moves moves;
  private final boolean hidesCollectionTimes;

  Oracle(
      Scenario scenario,
      Database database,
      History history,
      Scheduler scheduler,
      Moves moves,
      boolean hidesCollectionTimes) {
    this.moves = moves;
    this.hidesCollectionTimes = hidesCollectionTimes;
    this.scenario = scenario;
    this.database = database;
    this.history = history;
    this.scheduler = scheduler;
  }

  void check() {
    for (Database.Entity entity : database.entities.values()) {
      if (entity.changed && !suspended) {
        entity.changed = false;
        for (Database.View view : entity.views()) {
          checkNoFalseHit(entity, view);
          checkNoMissedHit(entity, view);
          checkOneHolder(entity, view);
          queries.forEach(query -> query.saw(entity, view));
        }
      }
    }
  }

  /** A torn read may show a mix that no quorum held at any one moment. */
  void wasRead(Database.Entity entity, List<Cell> live) {
    queries.forEach(query -> query.saw(entity, entity.view(live)));
  }

  boolean excusesMiss(EntityKey entity, BoundIndex index) {
    return unindexed.contains(entity)
        || isUnreliable(entity, index)
        || (index.isBlind() && history.hasRevivedCell(entity));
  }

  private boolean isUnreliable(EntityKey entity, BoundIndex index) {
    return index.id() == scenario.indexes.size()
        && (building || history.hasOutlivedItsLease(entity));
  }

  private void checkNoFalseHit(Database.Entity entity, Database.View view) {
    for (Database.Entry entry : entity.entries) {
      for (IndexRow row : entry.views()) {
        if (row != null && row.confirmed() != null) {
          Violation.unless(
              (view.keysIn(entry.index).contains(entry.key)
                      && row.confirmed().equals(entry.index.pack(view.state().cells())))
                  || isUnreliable(entity.key, entry.index)
                  || moves.viewsInUse(entry.index).stream().noneMatch(entry::isReadBy),
              () -> "false hit: " + entry + " is confirmed against " + describe(view));
        }
      }
    }
  }

  private void checkNoMissedHit(Database.Entity entity, Database.View view) {
    for (BoundIndex index : scenario.indexes) {
      if (!Iterables.all(moves.viewsInUse(index), ranges -> hasRows(entity, index, ranges, view))) {
        Violation.unless(
            excusesMiss(entity.key, index),
            () -> "missed hit: " + index.name() + " lacks " + describe(view));
        queries.forEach(query -> query.excuse(entity));
      }
    }
  }

  private static boolean hasRows(
      Database.Entity entity, BoundIndex index, RangeView ranges, Database.View view) {
    int found = 0;
    for (Database.Entry entry : entity.entries) {
      if (entry.index == index
          && !entry.views().contains(null)
          && view.keysIn(index).contains(entry.key)
          && entry.isReadBy(ranges)) {
        found++;
      }
    }
    return found == view.keysIn(index).size();
  }

  private void checkOneHolder(Database.Entity entity, Database.View view) {
    for (BoundIndex index : scenario.indexes) {
      if (index.definition().isUnique()) {
        Violation.unless(
            !isHeld(index, view.keysIn(index), entity.key)
                || scenario.keys.stream().anyMatch(history::hasRevivedCell),
            () -> "two holders of a value of " + describe(view));
      }
    }
  }

  boolean isHeld(BoundIndex index, Set<Bytes> keys, EntityKey except) {
    for (Database.Entity other : database.entities.values()) {
      for (Database.View view : other.views()) {
        if (!other.key.equals(except) && !Collections.disjoint(keys, view.keysIn(index))) {
          return true;
        }
      }
    }
    return false;
  }

  void checkNoStaleRow(String when, Predicate<BoundIndex> among) {
    for (Database.Entry entry : database.entries.values()) {
      Database.View view = entry.entity.views().get(0);
      IndexRow row = entry.views().get(0);
      if (row != null && among.test(entry.index) && !keepsNullKeys()) {
        Violation.unless(
            view.keysIn(entry.index).contains(entry.key), () -> "stale row " + when + ": " + entry);
        Violation.unless(
            row.confirmed() != null || !isConfirmable(entry.index, view),
            () -> "unconfirmed row " + when + ": " + entry);
      }
    }
  }

  /** Promise 4: no index row or record names a key that its entity lacks, and no intent is open. */
  void checkNothingStale(String when, Predicate<BoundIndex> among) {
    checkNoStaleRow(when, among);
    for (Database.Entity entity : database.entities.values()) {
      Database.View view = entity.views().get(0);
      Ledger ledger = CellFormat.ledger(entity.ledger.views(scheduler.second()).get(0));
      for (BoundIndex index :
          Iterables.filter(scenario.indexes, some -> among.test(some) && !keepsNullKeys())) {
        Ledger.Section section = ledger.of(index);
        Violation.unless(
            section.intents().isEmpty()
                && section.records().stream()
                    .allMatch(record -> view.keysIn(index).containsAll(record.keys())),
            () -> "stale ledger " + when + " in " + index.name() + ": " + Trace.shorten(section));
      }
    }
  }

  /** Where a collection's TTL is hidden, the key of the empty collection keeps a row in advance. */
  private boolean keepsNullKeys() {
    return hidesCollectionTimes && scenario == Scenario.ELEMENTS_LAST;
  }

  /** Trust ends before the first input expires, and only a query or a repair brings it back. */
  private boolean isConfirmable(BoundIndex index, Database.View view) {
    return index.isCovering()
        && !(hidesCollectionTimes && index.inputs().stream().anyMatch(Column::isMultiCell))
        && history.writes.stream().allMatch(write -> write.change.ttl() == 0)
        && index.inputs().stream().anyMatch(column -> view.state().cells().get(column) != null);
  }

  private String describe(Database.View view) {
    return Trace.of(scenario, view.state());
  }
}
