package io.widerow.it.contract;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sends CQL in turn as a prepared statement, with values, with literals and in a batch. */
final class CqlWrites implements Writes {
  private static final Pattern MARKER = Pattern.compile("\\?");

  private final CqlSession session;
  private final String table;
  private int turn;

  CqlWrites(CqlSession session, String table) {
    this.session = session;
    this.table = table;
  }

  @Override
  public CompletionStage<?> save(Map<String, Object> row) {
    Map<String, Object> sorted = new TreeMap<>(row);
    return send(
        "INSERT INTO "
            + table
            + " ("
            + String.join(", ", sorted.keySet())
            + ") VALUES ("
            + String.join(", ", Collections.nCopies(row.size(), "?"))
            + ")",
        sorted.values());
  }

  @Override
  public CompletionStage<?> delete(Map<String, Object> key) {
    return send("DELETE FROM " + table + where(key), key.values());
  }

  @Override
  public CompletionStage<?> update(Map<String, Object> key, Edits edits) {
    List<String> assignments = new ArrayList<>();
    List<Object> values = new ArrayList<>(edits.set().values());
    edits.set().keySet().forEach(column -> assignments.add(column + " = ?"));
    for (String column : edits.added().keySet()) {
      assignments.add(column + " = " + column + " + ?");
      values.add(added(edits, column));
    }
    for (String column : edits.removed().keySet()) {
      assignments.add(column + " = " + column + " - ?");
      values.add(removed(edits, column));
    }
    values.addAll(key.values());
    return send("UPDATE " + table + " SET " + String.join(", ", assignments) + where(key), values);
  }

  /** In the suite a removal also takes what its own write appends, which in CQL it does not. */
  static Object added(Edits edits, String column) {
    List<?> removed = edits.removed().getOrDefault(column, List.of());
    return edits.added().get(column) instanceof List<?> items
        ? items.stream().filter(item -> !removed.contains(item)).toList()
        : edits.added().get(column);
  }

  static Object removed(Edits edits, String column) {
    List<?> items = edits.removed().get(column);
    return items == null || column.equals("marks") ? items : Set.copyOf(items);
  }

  private static String where(Map<String, Object> key) {
    return key.keySet().stream().collect(joining(" = ? AND ", " WHERE ", " = ?"));
  }

  private CompletionStage<?> send(String cql, Collection<Object> values) {
    SimpleStatement simple = SimpleStatement.newInstance(cql, values.toArray());
    Iterator<Object> next = values.iterator();
    return session.executeAsync(
        switch (turn++ % 4) {
          case 0 -> session.prepare(cql).bind(values.toArray());
          case 1 -> simple;
          case 2 ->
              SimpleStatement.newInstance(
                  MARKER
                      .matcher(cql)
                      .replaceAll(marker -> Matcher.quoteReplacement(literal(next.next()))));
          default -> BatchStatement.newInstance(BatchType.LOGGED, simple);
        });
  }

  private static String literal(Object value) {
    return value == null ? "null" : CodecRegistry.DEFAULT.codecFor(value).format(value);
  }
}
