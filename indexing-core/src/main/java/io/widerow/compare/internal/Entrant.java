package io.widerow.compare.internal;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.google.common.collect.Comparators;
import com.google.common.collect.Iterators;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.Window;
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

/** One contender with its own copy of the table. As it stands here, it writes with plain CQL. */
public abstract class Entrant<T> implements AutoCloseable {
  /** Those of {@code saveAll}. */
  private static final int BULK_WINDOW = 512;

  private static final int LOAD_WINDOW = 32;
  private static final int UNWARNED_PARTITIONS = 10;
  private static final int UNWARNED_BYTES = 2500;

  /** A prepared query. Binding or planning, and mapping the rows, happen on each call. */
  public record Reading<T>(Supplier<CompletionStage<List<T>>> answer, String note) {
    public static <T> LongFunction<CompletionStage<?>> inTurn(List<Reading<T>> readings) {
      return turn -> readings.get((int) (turn % readings.size())).answer().get();
    }
  }

  final Schema schema;
  final Model<T> model;
  final MeteredSession cql;
  final String qualified;
  private final String table;
  private final PreparedStatement insert;
  private final Map<List<String>, PreparedStatement> updates = new HashMap<>();
  private final Map<String, PreparedStatement> selects = new HashMap<>();

  Entrant(Arena<T> arena, String table) {
    this.table = table;
    schema = arena.schema;
    model = arena.model;
    cql = new MeteredSession(arena.scratch);
    qualified = arena.scratch.qualified(table);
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

  /** Must come before the first {@link #update} of several columns. */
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

  /** Throws {@link Unsupported}, or the server's refusal, if it cannot answer. */
  public abstract Reading<T> prepare(Search search);

  public CompletionStage<?> save(T entity) {
    return cql.executeAsync(insertion(entity));
  }

  /** Sets these columns to the values that {@code entity} has. */
  public CompletionStage<?> update(T entity, List<String> columns) {
    return cql.executeAsync(change(entity, columns));
  }

  /** For an entity that is known to be new, which may spare a read. */
  public CompletionStage<?> create(T entity) {
    return save(entity);
  }

  public void saveAll(Iterator<T> entities) {
    Window.forEach(entities, BULK_WINDOW, this::save);
  }

  public void createAll(Iterator<T> entities) {
    Window.forEach(entities, BULK_WINDOW, this::create);
  }

  /** Fills the empty table by the quickest means; this is never timed. */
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
  public List<T> scan() {
    BoundStatement all = select("SELECT " + schema.selection() + " FROM " + qualified).bind();
    return Futures.await(() -> cql.rows(all, model.reader()));
  }

  public MeteredSession cql() {
    return cql;
  }

  public String table() {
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

  /** If the server cannot give the order, every match is fetched and the client keeps the best. */
  final Reading<T> reading(
      Select select, Search search, Function<BoundStatement, CompletionStage<List<T>>> fetch) {
    boolean sorts = !search.order().isEmpty() && !select.isOrdered();
    PreparedStatement statement =
        select(select.cql(sorts ? OptionalInt.empty() : OptionalInt.of(search.limit())));
    Object[] values = select.values();
    if (!sorts) {
      return new Reading<>(() -> fetch.apply(statement.bind(values)), "");
    }
    Comparator<T> order = search.comparator(model);
    return new Reading<>(
        () ->
            fetch
                .apply(statement.bind(values))
                .thenApply(rows -> rows.stream().collect(Comparators.least(search.limit(), order))),
        "sorted by the client");
  }

  final CompletionStage<List<T>> entities(BoundStatement statement) {
    return cql.rows(statement, model.reader());
  }
}
