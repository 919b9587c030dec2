package io.widerow.internal.engine;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.widerow.entity.EntityRow;
import io.widerow.error.InvalidInputException;
import io.widerow.index.KeyPart;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.Mapping;
import io.widerow.internal.index.Field;
import io.widerow.internal.index.Totaller;
import io.widerow.internal.read.Finder;
import io.widerow.internal.read.Result;
import io.widerow.internal.read.Scan;
import io.widerow.internal.read.Selection;
import io.widerow.query.Condition;
import io.widerow.query.Explanation;
import io.widerow.query.Expression;
import io.widerow.query.Find;
import io.widerow.query.Group;
import io.widerow.query.Grouping;
import io.widerow.query.Page;
import io.widerow.query.Query;
import io.widerow.query.Totals;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one implementation of {@link Find}.
 *
 * @param translation from the caller's terms to the table's columns
 * @param mayBlock whether {@code reader} calls the application's code. If so it runs neither on the
 *     driver's threads nor under the query's permit, where it could stall other operations.
 */
public record PreparedFind<T>(
    QuerySource source,
    UnaryOperator<Query> translation,
    Selection selection,
    Function<Result, T> reader,
    boolean mayBlock,
    Query query,
    long maxResults)
    implements Find<T> {
  public static <T> Find<T> of(QuerySource source, Mapping<T> mapping, Query query) {
    return new PreparedFind<>(
        source,
        UnaryOperator.identity(),
        Selection.of(mapping.columns()),
        result -> mapping.read(result.cells()),
        mapping.callsApplication(),
        query,
        Long.MAX_VALUE);
  }

  public static <T> Find<T> of(
      QuerySource source,
      UnaryOperator<Query> translation,
      Set<Column> columns,
      Function<Cells, T> reader,
      Query query) {
    return new PreparedFind<>(
        source,
        translation,
        Selection.of(columns),
        result -> reader.apply(result.cells()),
        false,
        query,
        Long.MAX_VALUE);
  }

  @Override
  public Find<T> orderBy(Expression... parts) {
    checkUngrouped("orderBy");
    return new PreparedFind<>(
        source, translation, selection, reader, mayBlock, query.orderBy(parts), maxResults);
  }

  @Override
  public Find<T> reversed() {
    return new PreparedFind<>(
        source, translation, selection, reader, mayBlock, query.reversed(), maxResults);
  }

  @Override
  public Find<T> using(String index) {
    return new PreparedFind<>(
        source, translation, selection, reader, mayBlock, query.using(index), maxResults);
  }

  @Override
  public Find<T> limit(long limit) {
    if (limit < 0) {
      throw new InvalidInputException("A limit cannot be negative");
    }
    return new PreparedFind<>(source, translation, selection, reader, mayBlock, query, limit);
  }

  @Override
  public Find<EntityRow> select(String... names) {
    return select(Mapping.rows(source.shape(), List.of(names)));
  }

  @Override
  public <P extends Record> Find<P> select(Class<P> projection) {
    return select(Mapping.of(source.shape(), projection));
  }

  private <P> Find<P> select(Mapping<P> mapping) {
    checkUngrouped("select");
    return new PreparedFind<>(
        source,
        translation,
        Selection.of(mapping.columns()),
        result -> mapping.read(result.cells()),
        false,
        query,
        maxResults);
  }

  @Override
  public <R> Find<R> map(Function<? super T, ? extends R> mapper) {
    return new PreparedFind<>(
        source, translation, selection, reader.andThen(mapper), true, query, maxResults);
  }

  @Override
  public List<T> list() {
    if (!mayBlock) {
      return Futures.await(this::listAsync);
    }
    return Lists.newArrayList(Iterators.transform(batches().iterator(false), reader::apply));
  }

  @Override
  public CompletionStage<List<T>> listAsync() {
    List<T> results = new ArrayList<>();
    Consumer<List<Result>> collect =
        batch -> batch.forEach(result -> results.add(reader.apply(result)));
    if (!mayBlock) {
      return drain(selection, collect).thenApply(count -> results);
    }
    ResultBatches batches = batches();
    return Futures.loop(
            () ->
                batches
                    .next(false)
                    .thenAcceptAsync(collect, Futures.THREADS)
                    .thenApply(done -> batches.hasNext()))
        .thenApply(done -> results);
  }

  @Override
  public Optional<T> first() {
    return limit(Math.min(maxResults, 1)).list().stream().findFirst();
  }

  @Override
  public CompletionStage<Optional<T>> firstAsync() {
    return limit(Math.min(maxResults, 1))
        .listAsync()
        .thenApply(results -> results.stream().findFirst());
  }

  @Override
  public long count() {
    return Futures.await(this::countAsync);
  }

  @Override
  public CompletionStage<Long> countAsync() {
    Selection needed = selection.isGrouped() ? selection : Selection.of(Set.of());
    return source.query(
        finder -> start(finder, needed, null).thenCompose(scan -> scan.count(maxResults)));
  }

  @Override
  public Totals totals(String path) {
    return Futures.await(() -> totalsAsync(path));
  }

  @Override
  public CompletionStage<Totals> totalsAsync(String path) {
    return Futures.call(
        () -> {
          checkUngrouped("totals");
          Field field = field(path);
          Totaller totaller = new Totaller(field);
          return drain(
                  Selection.of(Set.of(field.column())),
                  batch -> batch.forEach(result -> totaller.add(result.cells())))
              .thenApply(count -> totaller.totals());
        });
  }

  @Override
  public Grouping groupBy(String... paths) {
    checkUngrouped("groupBy");
    List<Field> fields = Stream.of(paths).map(this::field).toList();
    if (fields.isEmpty() || !query.order().isEmpty() || maxResults != Long.MAX_VALUE) {
      throw new InvalidInputException(
          "groupBy() needs at least one column, and sets the order itself; put limit() after it");
    } else if (fields.get(0).isDocument()) {
      throw new InvalidInputException(
          "Items cannot be grouped, since a property may have several values");
    }
    return new Grouping() {
      @Override
      public Find<Group> counts() {
        return groups(fields, null);
      }

      @Override
      public Find<Group> totals(String path) {
        return groups(fields, field(path));
      }
    };
  }

  private Find<Group> groups(List<Field> fields, @Nullable Field totalled) {
    Set<Column> columns =
        Stream.concat(fields.stream(), Stream.ofNullable(totalled))
            .map(Field::column)
            .collect(toImmutableSet());
    return new PreparedFind<>(
        source,
        translation,
        new Selection(columns, fields, totalled),
        result -> requireNonNull(result.group()),
        false,
        query,
        maxResults);
  }

  /** A path of the caller's means what it would in an order. */
  private Field field(String path) {
    Query ordered = translation.apply(Query.of(Condition.all()).orderBy(KeyPart.asc(path)));
    return new Field(source.shape(), ordered.order().get(0));
  }

  private void checkUngrouped(String method) {
    if (selection.isGrouped()) {
      throw new InvalidInputException(method + "() does not apply to groups");
    }
  }

  @Override
  public Page<T> page(int size, @Nullable String cursor) {
    return read(Futures.await(() -> resultPage(size, cursor)));
  }

  @Override
  public CompletionStage<Page<T>> pageAsync(int size, @Nullable String cursor) {
    CompletableFuture<Page<Result>> page = resultPage(size, cursor);
    return mayBlock ? page.thenApplyAsync(this::read, Futures.THREADS) : page.thenApply(this::read);
  }

  private Page<T> read(Page<Result> page) {
    return new Page<>(
        Lists.transform(page.items(), reader::apply),
        page.cursor(),
        page.previousCursor(),
        page.stop());
  }

  private CompletableFuture<Page<Result>> resultPage(int size, @Nullable String cursor) {
    return source.query(
        finder -> {
          if (maxResults != Long.MAX_VALUE) {
            throw new InvalidInputException(
                "A query with a limit cannot be paged; the page size is the limit");
          }
          return start(finder, selection, cursor)
              .thenCompose(scan -> scan.page(size, source.scanBudget()));
        });
  }

  @Override
  public Stream<T> stream() {
    // Planned now, so that a query which no index serves fails here.
    Scan scan = Futures.await(() -> source.query(finder -> start(finder, selection, null)));
    return Streams.stream(
            new ResultBatches(source, finder -> completedFuture(scan), maxResults).iterator(true))
        .map(reader);
  }

  @Override
  public Flow.Publisher<T> publisher() {
    return subscriber -> new ResultSubscription<>(batches(), reader, subscriber).start();
  }

  private ResultBatches batches() {
    return new ResultBatches(source, finder -> start(finder, selection, null), maxResults);
  }

  @Override
  public Explanation explain() {
    return Futures.await(
            () -> source.query(finder -> finder.plan(translation.apply(query), selection)))
        .explain();
  }

  private CompletableFuture<Long> drain(Selection needed, Consumer<List<Result>> action) {
    return source.query(
        finder -> start(finder, needed, null).thenCompose(scan -> scan.drain(maxResults, action)));
  }

  private CompletableFuture<Scan> start(Finder finder, Selection needed, @Nullable String cursor) {
    return finder.scan(translation.apply(query), needed, cursor);
  }

  /** Leaves out the query, which holds the caller's values. */
  @Override
  public String toString() {
    return "Find on " + source.shape();
  }
}
