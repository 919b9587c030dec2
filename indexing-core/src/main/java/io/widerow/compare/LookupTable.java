package io.widerow.compare;

import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.widerow.index.Covering;
import io.widerow.index.Index;
import io.widerow.internal.entity.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One hand-kept table. It holds whole entities if its index covers any column, and else keys. */
final class LookupTable {
  private final KeyedTable shape;
  private final List<String> keyColumns;
  private final List<String> otherColumns;
  private final PreparedStatement insert;
  private final PreparedStatement delete;

  LookupTable(StrategyFactory<?> factory, MeteredSession cql, String name, Index index) {
    Schema schema = factory.schema;
    List<ResolvedPart> key = factory.keyOf(index);
    List<String> names = new ArrayList<>();
    List<String> declarations = new ArrayList<>();
    for (ResolvedPart part : key) {
      boolean derived = !part.isWholeColumn() || part.folds();
      String column = derived ? "lookup_key_" + names.size() : part.column();
      names.add(column);
      declarations.add(Names.quote(column) + " " + part.type().asCql(true, false));
    }
    boolean covers =
        index.covering().kind() == Covering.Kind.ALL || !index.covering().columns().isEmpty();
    shape =
        new KeyedTable(
            factory.scratch.qualified(name), key, names, Math.max(1, index.leadingParts()), covers);
    List<String> fullKey = shape.fullKey(schema);
    keyColumns = fullKey.subList(names.size(), fullKey.size());
    otherColumns =
        covers
            ? schema.columns().stream().filter(column -> !fullKey.contains(column)).toList()
            : List.of();
    Iterables.concat(keyColumns, otherColumns)
        .forEach(column -> declarations.add(schema.declaration(column)));
    factory.scratch.createTable(
        name,
        "("
            + String.join(", ", declarations)
            + ", "
            + shape.keyClause(schema)
            + ")"
            + shape.clusteringClause(schema));
    insert =
        cql.statement(
            IndexStrategy.insertInto(
                shape.qualified(), ImmutableList.copyOf(Iterables.concat(fullKey, otherColumns))));
    delete =
        cql.statement(
            "DELETE FROM " + shape.qualified() + " WHERE " + Schema.markers(fullKey, " AND "));
  }

  KeyedTable shape() {
    return shape;
  }

  /** Adds the fewest statements that take the table from one state of an entity to the next. */
  void move(
      @Nullable Function<String, @Nullable Object> before,
      Function<String, @Nullable Object> after,
      List<BatchableStatement<?>> statements) {
    List<List<Object>> oldKeys = before == null ? List.of() : keysOf(before);
    List<List<Object>> newKeys = keysOf(after);
    for (List<Object> key : oldKeys) {
      if (!newKeys.contains(key)) {
        statements.add(delete.bind(row(key, after, List.of())));
      }
    }
    for (List<Object> key : newKeys) {
      if (shape.hasEntities() || !oldKeys.contains(key)) {
        statements.add(insert.bind(row(key, after, otherColumns)));
      }
    }
  }

  private Object[] row(
      List<Object> key, Function<String, @Nullable Object> entity, List<String> more) {
    List<@Nullable Object> values = new ArrayList<>(key);
    keyColumns.forEach(column -> values.add(entity.apply(column)));
    more.forEach(column -> values.add(entity.apply(column)));
    return values.toArray();
  }

  private List<List<Object>> keysOf(Function<String, @Nullable Object> entity) {
    return Lists.cartesianProduct(Lists.transform(shape.key(), part -> part.valuesIn(entity)));
  }
}
