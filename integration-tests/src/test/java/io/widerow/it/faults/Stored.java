package io.widerow.it.faults;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An entity as plain CQL reads it: its live cells, by column. An absent entity has none. */
record Stored(Map<String, Cell> cells) {
  static final Stored ABSENT = new Stored(Map.of());

  record Cell(long value, long writtenAt) {}

  /** Quorum reads repair what they return, so a later one never sees less. */
  static Map<Integer, Stored> read(CqlSession session, Collection<Integer> ids) {
    String cql =
        Write.COLUMNS.stream()
            .map(column -> column + ", WRITETIME(" + column + ") AS at_" + column)
            .collect(joining(", ", "SELECT id, ", " FROM " + Write.TABLE + " WHERE id IN ?"));
    Map<Integer, Stored> stored = new HashMap<>(Maps.toMap(ids, id -> ABSENT));
    for (List<Integer> some : Iterables.partition(ids, 50)) {
      for (Row row :
          session.execute(
              session.prepare(cql).bind(some).setConsistencyLevel(ConsistencyLevel.LOCAL_QUORUM))) {
        Map<String, Cell> cells =
            Maps.toMap(
                Iterables.filter(Write.COLUMNS, column -> !row.isNull(column)),
                column ->
                    new Cell(
                        ((Number) row.getObject(column)).longValue(), row.getLong("at_" + column)));
        stored.put(row.getInt("id"), new Stored(cells));
      }
    }
    return stored;
  }

  Stored only(List<String> columns) {
    return new Stored(Maps.filterKeys(cells, columns::contains));
  }

  /** Null for a null column. */
  Long value(String column) {
    return cells.containsKey(column) ? cells.get(column).value() : null;
  }
}
