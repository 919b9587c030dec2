package io.widerow.compare;

import com.google.common.collect.Streams;
import io.widerow.IndexedTable;
import io.widerow.Update;
import io.widerow.Widerow;
import io.widerow.query.Totals;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** The library, through its public API and with its default options. */
final class WiderowStrategy<T> extends IndexStrategy<T> {
  private final IndexedTable<T> indexed;

  WiderowStrategy(StrategyFactory<T> factory, String table) {
    super(factory, table);
    indexed =
        Widerow.on(cql)
            .table(factory.scratch.keyspace(), table, model.type())
            .indexes(factory.indexes)
            .open();
  }

  @Override
  PreparedQuery<List<T>> prepare(Search search) {
    return new PreparedQuery<>(
        () -> indexed.find(search.query()).limit(search.limit()).listAsync(), "");
  }

  @Override
  PreparedQuery<Long> prepareCount(Search search) {
    return new PreparedQuery<>(() -> indexed.find(search.query()).countAsync(), "");
  }

  @Override
  PreparedQuery<Totals> prepareTotals(Search search, ColumnTotals column) {
    return new PreparedQuery<>(() -> indexed.find(search.query()).totalsAsync(column.name()), "");
  }

  @Override
  public CompletionStage<?> save(T entity) {
    return indexed.saveAsync(entity);
  }

  @Override
  public CompletionStage<?> update(T entity, List<String> columns) {
    Update update = indexed.update(model.values(entity, schema.primaryKey()).toArray());
    columns.forEach(column -> update.set(column, model.getter().apply(entity, column)));
    return update.executeAsync();
  }

  @Override
  public void saveAll(Iterator<T> entities) {
    indexed.saveAll(Streams.stream(entities));
  }

  @Override
  public void createAll(Iterator<T> entities) {
    saveAll(entities);
  }

  @Override
  public void load(List<T> entities) {
    indexed.saveAll(entities);
    drain();
    // The moves that the load has made due would otherwise run while others are timed.
    indexed.maintenance().rebalance();
  }

  @Override
  public void drain() {
    indexed.flush();
  }

  @Override
  public void close() {
    indexed.close();
  }
}
