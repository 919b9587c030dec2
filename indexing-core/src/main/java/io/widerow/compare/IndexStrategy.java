package io.widerow.compare;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.google.common.collect.Comparators;
import com.google.common.collect.Iterators;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.Window;
import io.widerow.query.Totals;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/**
 * One contender's client, on its own copy of the table. Unless a contender needs more, it writes
 * with plain CQL. A {@link StrategyFactory} makes it.
 *
 * @param <T> the type of the entities
 */
public abstract class IndexStrategy<T> implements AutoCloseable {
  /** The same number of writes in flight as in Widerow's {@code saveAll}. */
  private static final int BULK_WINDOW = 512;

  private static final int LOAD_WINDOW = 32;
  private static final int UNWARNED_PARTITIONS = 10;
  private static final int UNWARNED_BYTES = 2500;

  /**
   * A prepared query. Binding or planning, and mapping the rows, happen on each call.
   *
   * @param <A> a list of entities, or their number
   */
  record PreparedQuery<A>(Supplier<CompletionStage<A>> answer, String note) {
    static LongFunction<CompletionStage<?>> inTurn(List<? extends PreparedQuery<?>> queries) {
      return turn -> queries.get((int) (turn % queries.size())).answer().get();
    }
  }

  final Schema schema;
  final RowModel<T> model;
  final MeteredSession cql;
  final String qualified;
  private final String table;
  private final PreparedStatement insert;
  private final Map<List<String>, PreparedStatement> updates = new HashMap<>();
  private final Map<String, PreparedStatement> selects = new HashMap<>();

  IndexStrategy(StrategyFactory<T> factory, String table) {
    this.table = table;
    schema = factory.schema;
    model = factory.model;
    cql = new MeteredSession(factory.scratch);
    qualified = factory.scratch.qualified(table);
    insert = cql.statement(insertInto(qualified, schema.columns()));
    // Now, since a statement cannot be prepared on the driver's threads.
    for (String column : schema.regularColumns()) {
      prepareUpdate(List.of(column));
    }
  }

  static String insertInto(String table, List<String> columns) {
    return "INSERT INTO "
        + table
        + " ("
        + Schema.quoted(columns)
        + ") VALUES ("
        + String.join(", ", Collections.nCopies(columns.size(), "?"))
        + ")";
  }

  /**
   * Prepares the statement of an {@link #update} of several columns. Call it before the first one.
   *
   * @param columns the columns that the update sets
   */
  public final void prepareUpdate(List<String> columns) {
    updates.put(
        columns,
        cql.statement(
            "UPDATE "
                + qualified
                + " SET "
                + Schema.markers(columns, ", ")
                + " WHERE "
                + Schema.markers(schema.primaryKey(), " AND ")));
  }

  /**
   * Throws {@link UnsupportedByContenderException}, or the server's refusal, if it cannot answer.
   */
  PreparedQuery<List<T>> prepare(Search search) {
    return prepared(selectFor(search), search, this::entities);
  }

  /** The same for the number of matches. */
  PreparedQuery<Long> prepareCount(Search search) {
    Select select = selectFor(search);
    if (!select.isExact()) {
      PreparedQuery<List<T>> all = prepare(search);
      return new PreparedQuery<>(
          () -> all.answer().get().thenApply(rows -> (long) rows.size()), all.note());
    }
    PreparedStatement statement = select(select.aggregating("count(*)"));
    Object[] values = select.values();
    return new PreparedQuery<>(
        () ->
            cql.rows(statement.bind(values), row -> row.getLong(0)).thenApply(rows -> rows.get(0)),
        "");
  }

  /** The same for the totals of a column. */
  PreparedQuery<Totals> prepareTotals(Search search, ColumnTotals column) {
    Select select = selectFor(search);
    if (!select.isExact() || !select.selects(schema.selection())) {
      PreparedQuery<List<T>> all = prepare(search);
      return new PreparedQuery<>(
          () -> all.answer().get().thenApply(rows -> column.over(rows, model)),
          "added up by the client");
    }
    PreparedStatement statement = select(select.aggregating(column.aggregates()));
    Object[] values = select.values();
    return new PreparedQuery<>(
        () -> cql.rows(statement.bind(values), ColumnTotals::read).thenApply(rows -> rows.get(0)),
        "");
  }

  /** The CQL of a search, for a contender that is asked in CQL. */
  Select selectFor(Search search) {
    throw new UnsupportedByContenderException("it is not asked in CQL");
  }

  /**
   * Writes a whole entity.
   *
   * @param entity the entity
   * @return a stage that completes when the write is answered
   */
  public CompletionStage<?> save(T entity) {
    return cql.executeAsync(insertion(entity));
  }

  /**
   * Sets some columns of an entity.
   *
   * @param entity gives the primary key and the new values
   * @param columns the columns to set
   * @return a stage that completes when the write is answered
   */
  public CompletionStage<?> update(T entity, List<String> columns) {
    return cql.executeAsync(change(entity, columns));
  }

  /** For an entity that is known to be new, which may spare a read. */
  CompletionStage<?> create(T entity) {
    return save(entity);
  }

  /**
   * Saves entities, up to 512 at a time, and blocks until all are answered.
   *
   * @param entities read lazily
   */
  public void saveAll(Iterator<T> entities) {
    Window.forEach(entities, BULK_WINDOW, this::save);
  }

  /**
   * Like {@link #saveAll}, for entities that are known to be new, which may spare a read each.
   *
   * @param entities read lazily
   */
  public void createAll(Iterator<T> entities) {
    Window.forEach(entities, BULK_WINDOW, this::create);
  }

  /**
   * Fills the empty table by the quickest means, and blocks. It is not meant to be timed.
   *
   * @param entities the table's rows
   */
  public void load(List<T> entities) {
    Iterator<BatchableStatement<?>> statements =
        Iterators.concat(
            Iterators.transform(entities.iterator(), entity -> creation(entity).iterator()));
    Window.forEach(
        Iterators.partition(statements, UNWARNED_PARTITIONS),
        LOAD_WINDOW,
        group ->
            group.stream()
                        .flatMap(statement -> ((BoundStatement) statement).getValues().stream())
                        .mapToInt(value -> value == null ? 0 : value.remaining())
                        .sum()
                    <= UNWARNED_BYTES
                ? cql.batch(BatchType.UNLOGGED, group)
                : Futures.all(
                    group.stream()
                        .map(statement -> cql.executeAsync(statement).toCompletableFuture())
                        .toList()));
  }

  /** Waits for background work. */
  public void drain() {}

  /** The entity table as it is, without any index. */
  List<T> scan() {
    BoundStatement all = select("SELECT " + schema.selection() + " FROM " + qualified).bind();
    return Futures.await(() -> cql.rows(all, model.reader()));
  }

  /**
   * The session that counts this contender's requests.
   *
   * @return the session
   */
  public MeteredSession cql() {
    return cql;
  }

  String table() {
    return table;
  }

  @Override
  public void close() {}

  List<BatchableStatement<?>> creation(T entity) {
    return List.of(insertion(entity));
  }

  final BoundStatement insertion(T entity) {
    return insert.bind(model.values(entity, schema.columns()).toArray());
  }

  final BoundStatement change(T entity, List<String> columns) {
    List<Object> values = model.values(entity, columns);
    values.addAll(model.values(entity, schema.primaryKey()));
    return requireNonNull(updates.get(columns)).bind(values.toArray());
  }

  final PreparedStatement select(String text) {
    return selects.computeIfAbsent(text, cql::statement);
  }

  /**
   * If the server cannot give the order or the exact matches, every match is fetched and the client
   * keeps the best.
   */
  final PreparedQuery<List<T>> prepared(
      Select select, Search search, Function<BoundStatement, CompletionStage<List<T>>> fetch) {
    boolean sorts = !search.order().isEmpty() && !select.isOrdered();
    boolean needsClient = sorts || !select.isExact();
    PreparedStatement statement =
        select(select.cql(needsClient ? OptionalInt.empty() : OptionalInt.of(search.limit())));
    Object[] values = select.values();
    if (!needsClient) {
      return new PreparedQuery<>(() -> fetch.apply(statement.bind(values)), "");
    }
    Comparator<T> order = search.comparator(model);
    return new PreparedQuery<>(
        () ->
            fetch
                .apply(statement.bind(values))
                .thenApply(
                    rows ->
                        rows.stream()
                            .filter(row -> select.isExact() || search.matches(model.cells(row)))
                            .collect(
                                Comparators.least(Math.min(search.limit(), rows.size()), order))),
        sorts ? "sorted by the client" : "filtered by the client");
  }

  final CompletionStage<List<T>> entities(BoundStatement statement) {
    return cql.rows(statement, model.reader());
  }
}
