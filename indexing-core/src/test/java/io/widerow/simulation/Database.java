package io.widerow.simulation;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multimap;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.index.LogicalPartition;
import io.widerow.internal.index.RangeView;
import io.widerow.internal.index.RowId;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.store.Claim;
import io.widerow.internal.store.IndexRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The three tables on three replicas, and the claims, which Paxos keeps as if on one. */
final class Database {
  /** All that is stored of one entity, with the views that quorums have of it now. */
  final class Entity {
    final EntityKey key;
    final Row cells = new Row(this::forgetStates);
    final Row ledger = new Row(() -> {});
    final List<Entry> entries = new ArrayList<>();
    private List<View> views;

    /** Whether something has happened since the oracle last looked. */
    boolean changed;

    Entity(EntityKey key) {
      this.key = key;
    }

    private void forgetStates() {
      views = null;
      changed = true;
    }

    List<View> views() {
      if (views == null) {
        views = new ArrayList<>(3);
        cells.views(scheduler.second()).forEach(live -> views.add(view(live)));
      }
      return views;
    }

    View view(List<Cell> live) {
      return View.of(
          scenario, CellFormat.entity(scenario.shape, key, live, scenario.columns, false, 0));
    }
  }

  /** An entity as a direct read shows it, and by index the keys that it then should have. */
  record View(EntityState state, List<Set<Bytes>> keys) {
    static View of(Scenario scenario, EntityState state) {
      List<Set<Bytes>> keys = new ArrayList<>(scenario.indexes.size());
      scenario.indexes.forEach(index -> keys.add(index.keys(state, Lanes.ALL)));
      return new View(state, keys);
    }

    Set<Bytes> keysIn(BoundIndex index) {
      return keys.get((int) index.id() - 1);
    }
  }

  /** One index row. */
  final class Entry {
    final RowId id;
    final BoundIndex index;
    final Bytes key;
    final Entity entity;
    final Row cells = new Row(this::forgetViews);
    private List<IndexRow> views;

    Entry(RowId id) {
      this.id = id;
      index = scenario.indexIn(id.table());
      key = id.key().slice(0, index.keyLength(id.key()));
      Bytes owner = id.key().from(key.length());
      entity = Iterables.find(entities.values(), some -> some.key.encoded().equals(owner));
      entity.entries.add(this);
      deleted.get(id.partition()).forEach(this::deleteIfIn);
    }

    private void deleteIfIn(KeyRange keys) {
      if (keys.contains(id.key())) {
        cells.store(List.of(Cell.tombstone(Long.MAX_VALUE)), Row.ALL_REPLICAS);
      }
    }

    boolean isReadBy(RangeView ranges) {
      return ranges.readRow(id.logical()).equals(id);
    }

    private void forgetViews() {
      views = null;
      entity.changed = true;
    }

    /** With null for a quorum that sees no row. */
    List<IndexRow> views() {
      if (views == null) {
        views = new ArrayList<>(3);
        cells
            .views(scheduler.second())
            .forEach(live -> views.add(CellFormat.indexRow(id.key(), live)));
      }
      return views;
    }

    @Override
    public String toString() {
      long range = LogicalPartition.rangeOf(id.partition());
      return index.name()
          + index.describe(key)
          + " of "
          + Trace.of(entity.key)
          + (range == LogicalPartition.FIRST_RANGE
              ? ""
              : " in range " + Math.floorMod(range, 1000));
    }
  }

  final Map<EntityKey, Entity> entities = new LinkedHashMap<>();
  final Map<RowId, Entry> entries = new LinkedHashMap<>();
  final Map<Bytes, Claim> claims = new HashMap<>();
  private final Multimap<Bytes, KeyRange> deleted = ArrayListMultimap.create();
  private final Scenario scenario;
  private final Scheduler scheduler;

  Database(Scenario scenario, Scheduler scheduler) {
    this.scenario = scenario;
    this.scheduler = scheduler;
    scenario.keys.forEach(key -> entities.put(key, new Entity(key)));
  }

  Entry entry(RowId id) {
    return entries.computeIfAbsent(id, Entry::new);
  }

  /** A range tombstone above every timestamp. */
  void deleteForGood(Bytes partition, KeyRange keys) {
    deleted.put(partition, keys);
    entries.values().stream()
        .filter(entry -> entry.id.partition().equals(partition))
        .forEach(entry -> entry.deleteIfIn(keys));
  }

  void cellsExpired() {
    entities.values().forEach(Entity::forgetStates);
    entries.values().forEach(Entry::forgetViews);
  }

  /** Cassandra's own repair: every replica gets what any has. */
  void synchronise() {
    Consumer<Row> spread = row -> row.store(row.on(Row.ALL_REPLICAS), Row.ALL_REPLICAS);
    for (Entity entity : entities.values()) {
      spread.accept(entity.cells);
      spread.accept(entity.ledger);
      entity.entries.forEach(entry -> spread.accept(entry.cells));
    }
  }
}
