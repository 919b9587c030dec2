package io.widerow.compare;

import static java.util.stream.Collectors.joining;

import io.widerow.index.Index;
import io.widerow.internal.entity.Names;
import java.util.ArrayList;
import java.util.List;

/** A materialized view for each index, keyed by as much of its key as a view may have. */
final class ViewStrategy<T> extends IndexStrategy<T> {
  private final List<KeyedTable> views = new ArrayList<>();

  ViewStrategy(StrategyFactory<T> factory, String table) {
    super(factory, table);
    for (Index index : factory.indexes) {
      List<ResolvedPart> key = allowedStart(factory.keyOf(index));
      if (!key.isEmpty()) {
        String name = table + "_" + views.size();
        KeyedTable view =
            new KeyedTable(
                factory.scratch.qualified(name),
                key,
                key.stream().map(ResolvedPart::column).toList(),
                Math.min(key.size(), Math.max(1, index.leadingParts())),
                true);
        factory.scratch.ddl(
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
        factory.scratch.awaitOnEveryNode(name);
        views.add(view);
      }
    }
    if (views.isEmpty()) {
      throw new UnsupportedByContenderException("a view is keyed by whole columns, as they are");
    }
  }

  /** A view's key may have one column that is not in the table's. */
  private List<ResolvedPart> allowedStart(List<ResolvedPart> key) {
    List<ResolvedPart> start = new ArrayList<>();
    int regular = 0;
    for (ResolvedPart part : key) {
      regular += schema.primaryKey().contains(part.column()) ? 0 : 1;
      if (regular > 1 || !part.isWholeColumn() || part.folds()) {
        break;
      }
      start.add(part);
    }
    return start;
  }

  @Override
  Select selectFor(Search search) {
    return KeyedTable.best(views, search).select(schema, search);
  }
}
