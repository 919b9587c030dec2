package io.widerow.compare;

import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import io.widerow.index.Index;
import io.widerow.internal.async.Futures;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What applications do by hand: read the row, then change it and its lookups in a logged batch. */
final class HandKeptStrategy<T> extends IndexStrategy<T> {
  private final Map<KeyedTable, LookupTable> lookups = new LinkedHashMap<>();
  private final PreparedStatement byKey;

  HandKeptStrategy(StrategyFactory<T> factory, String table) {
    super(factory, table);
    for (Index index : factory.indexes) {
      if (factory.keyOf(index).stream().noneMatch(part -> part.isPoint() || part.isSubstrings())) {
        LookupTable lookup = new LookupTable(factory, cql, table + "_" + lookups.size(), index);
        lookups.put(lookup.shape(), lookup);
      }
    }
    byKey =
        cql.statement(
            "SELECT "
                + schema.selection()
                + " FROM "
                + qualified
                + " WHERE "
                + Schema.markers(schema.primaryKey(), " AND "));
  }

  @Override
  Select selectFor(Search search) {
    return KeyedTable.best(List.copyOf(lookups.keySet()), search).select(schema, search);
  }

  @Override
  PreparedQuery<List<T>> prepare(Search search) {
    KeyedTable lookup = KeyedTable.best(List.copyOf(lookups.keySet()), search);
    return prepared(
        lookup.select(schema, search),
        search,
        lookup.hasEntities() ? this::entities : keys -> fetch(keys, search));
  }

  /** All entities at once. A careful application drops those that no longer match, so this does. */
  private CompletionStage<List<T>> fetch(BoundStatement keys, Search search) {
    return cql.rows(
            keys,
            key ->
                entities(
                        byKey.bind(
                            IntStream.range(0, key.size()).mapToObj(key::getObject).toArray()))
                    .toCompletableFuture())
        .thenCompose(
            reads ->
                Futures.all(reads)
                    .thenApply(
                        done ->
                            reads.stream()
                                .flatMap(read -> read.join().stream())
                                .filter(entity -> search.matches(model.cells(entity)))
                                .toList()));
  }

  @Override
  public CompletionStage<?> save(T entity) {
    return write(entity, schema.columns(), insertion(entity));
  }

  @Override
  public CompletionStage<?> update(T entity, List<String> columns) {
    return write(entity, columns, change(entity, columns));
  }

  @Override
  CompletionStage<?> create(T entity) {
    return cql.batch(BatchType.LOGGED, creation(entity));
  }

  @Override
  List<BatchableStatement<?>> creation(T entity) {
    return withLookups(insertion(entity), null, model.cells(entity));
  }

  private CompletionStage<?> write(T entity, List<String> columns, BoundStatement change) {
    return entities(byKey.bind(model.values(entity, schema.primaryKey()).toArray()))
        .thenCompose(
            found -> {
              T old = found.isEmpty() ? entity : found.get(0);
              return cql.batch(
                  BatchType.LOGGED,
                  withLookups(
                      change,
                      found.isEmpty() ? null : model.cells(old),
                      column ->
                          model.getter().apply(columns.contains(column) ? entity : old, column)));
            });
  }

  /** The entity's statement is first, so that the batch goes to one of its replicas. */
  private List<BatchableStatement<?>> withLookups(
      BoundStatement change,
      @Nullable Function<String, @Nullable Object> before,
      Function<String, @Nullable Object> after) {
    List<BatchableStatement<?>> statements = new ArrayList<>(List.of(change));
    lookups.values().forEach(lookup -> lookup.move(before, after, statements));
    return statements;
  }
}
