package io.widerow.it.faults;

import static io.widerow.query.Condition.where;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.entity.EntityRow;
import io.widerow.it.support.Pages;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;

/**
 * Judges queries by direct reads of some entities before and after. An entity whose inputs kept
 * their write times is a hit exactly if it matches. One that changed may be anything but older than
 * it was before the query.
 */
final class QueryCheck {
  private static final List<String> COVERED = List.of("city", "age", "stamp");

  final List<String> violations = new CopyOnWriteArrayList<>();

  /** How often an entity had to be found, and how often it must not be. */
  final LongAdder requiredHits = new LongAdder();

  final LongAdder forbiddenHits = new LongAdder();

  private final CqlSession session;
  private final IndexedTable<Write.Thing> table;
  private final Map<Integer, Long> lowestStamps = new ConcurrentHashMap<>();

  QueryCheck(CqlSession session, IndexedTable<Write.Thing> table) {
    this.session = session;
    this.table = table;
  }

  /** Looks some values up in both indexes. */
  void run(Set<Integer> ids, List<Integer> values) {
    Map<Integer, Long> lowest = Map.copyOf(lowestStamps);
    Map<Integer, Stored> before = Stored.read(session, ids);
    List<EntityRow> byName =
        Pages.all(table.find(where("name").in(values)).select("id", "name"), 100);
    List<EntityRow> byCity =
        Pages.all(table.find(where("city").in(values)).select("id", "city", "age", "stamp"), 100);
    Map<Integer, Stored> after = Stored.read(session, ids);
    for (int id : ids) {
      Stored was = before.get(id);
      checkStill(
          id,
          was.only(List.of("name")),
          after.get(id).only(List.of("name")),
          "name",
          values,
          byName);
      checkStill(id, was.only(COVERED), after.get(id).only(COVERED), "city", values, byCity);
      checkNotOlder(id, was, lowest.getOrDefault(id, 0L), byCity);
    }
  }

  private void checkStill(
      int id,
      Stored before,
      Stored after,
      String column,
      List<Integer> values,
      List<EntityRow> found) {
    // A null has no write time, so it may have been a value in between.
    if (!before.equals(after) || before.value(column) == null) {
      return;
    }
    List<EntityRow> hits = hitsOf(id, found);
    boolean matches = values.contains(before.value(column).intValue());
    if (matches) {
      requiredHits.increment();
      require(hits.size() == 1, "missed or repeated hit", id, before, hits);
    } else {
      forbiddenHits.increment();
      require(hits.isEmpty(), "false hit", id, before, hits);
    }
    for (EntityRow hit : hits) {
      before
          .cells()
          .forEach(
              (name, cell) ->
                  require(
                      Objects.equals(hit.get(name, Long.class), cell.value()),
                      "wrong " + name,
                      id,
                      before,
                      hits));
    }
  }

  /** Stamps only rise, and one that a delete has hidden never shows again. */
  private void checkNotOlder(int id, Stored before, long lastSeen, List<EntityRow> found) {
    Long stamp = before.value("stamp");
    long lowest = stamp == null ? lastSeen + 1 : stamp;
    List<EntityRow> hits = hitsOf(id, found);
    require(
        hits.stream().allMatch(hit -> hit.get("stamp", long.class) >= lowest),
        "hit from the past",
        id,
        before,
        hits);
    if (stamp != null) {
      lowestStamps.merge(id, stamp, Math::max);
    }
  }

  private static List<EntityRow> hitsOf(int id, List<EntityRow> found) {
    return found.stream().filter(row -> row.get("id").equals(id)).toList();
  }

  private void require(
      boolean holds, String violation, int id, Stored stored, List<EntityRow> hits) {
    if (!holds) {
      violations.add(
          violation + ": entity " + id + " was " + stored + " and the query gave " + hits);
    }
  }
}
