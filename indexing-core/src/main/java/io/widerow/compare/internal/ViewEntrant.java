package io.widerow.compare.internal;

import static java.util.stream.Collectors.joining;

import io.widerow.index.Index;
import io.widerow.internal.entity.Names;
import java.util.ArrayList;
import java.util.List;

/** A materialized view for each index, keyed by as much of its key as a view may have. */
final class ViewEntrant<T> extends Entrant<T> {
  private final List<KeyedTable> views = new ArrayList<>();

  ViewEntrant(Arena<T> arena, String table) {
    super(arena, table);
    for (Index index : arena.indexes) {
      List<Subject> key = allowedStart(arena.keyOf(index));
      if (!key.isEmpty()) {
        String name = table + "_" + views.size();
        KeyedTable view =
            new KeyedTable(
                arena.scratch.qualified(name),
                key,
                key.stream().map(Subject::column).toList(),
                Math.min(key.size(), Math.max(1, index.leadingParts())),
                true);
        arena.scratch.ddl(
            "CREATE MATERIALIZED VIEW IF NOT EXISTS "
                + view.qualified()
                + " AS SELECT * FROM "
                + qualified
                + " WHERE "
                + view.fullKey(schema).stream()
                    .map(column -> Names.quote(column) + " IS NOT NULL")
                    .collect(joining(" AND "))
                + " "
                + view.keyClause(schema)
                + view.clusteringClause(schema));
        arena.scratch.awaitOnEveryNode(name);
        views.add(view);
      }
    }
    if (views.isEmpty()) {
      throw new Unsupported("a view is keyed by whole columns, as they are");
    }
  }

  /** A view's key may have one column that is not in the table's. */
  private List<Subject> allowedStart(List<Subject> key) {
    List<Subject> start = new ArrayList<>();
    int regular = 0;
    for (Subject part : key) {
      regular += schema.primaryKey().contains(part.column()) ? 0 : 1;
      if (regular > 1 || !part.isWholeColumn() || part.folds()) {
        break;
      }
      start.add(part);
    }
    return start;
  }

  @Override
  public Reading<T> prepare(Search search) {
    return reading(KeyedTable.best(views, search).select(schema, search), search, this::entities);
  }
}
