package io.widerow.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.widerow.entity.EntityRow;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.Mapping;
import io.widerow.internal.read.Finder;
import io.widerow.internal.read.Scan;
import io.widerow.query.Explanation;
import io.widerow.query.Expression;
import io.widerow.query.Find;
import io.widerow.query.Page;
import io.widerow.query.Query;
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
    Set<Column> columns,
    Function<Cells, T> reader,
    boolean mayBlock,
    Query query,
    long most)
    implements Find<T> {
  public static <T> Find<T> of(QuerySource source, Mapping<T> mapping, Query query) {
    return new PreparedFind<>(
        source,
        UnaryOperator.identity(),
        mapping.columns(),
        mapping::read,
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
    return new PreparedFind<>(source, translation, columns, reader, false, query, Long.MAX_VALUE);
  }

  @Override
  public Find<T> orderBy(Expression... parts) {
    return new PreparedFind<>(
        source, translation, columns, reader, mayBlock, query.orderBy(parts), most);
  }

  @Override
  public Find<T> reversed() {
    return new PreparedFind<>(
        source, translation, columns, reader, mayBlock, query.reversed(), most);
  }

  @Override
  public Find<T> using(String index) {
    return new PreparedFind<>(
        source, translation, columns, reader, mayBlock, query.using(index), most);
  }

  @Override
  public Find<T> limit(long limit) {
    if (limit < 0) {
      throw new InvalidInputException("A limit cannot be negative");
    }
    return new PreparedFind<>(source, translation, columns, reader, mayBlock, query, limit);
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
    return new PreparedFind<>(
        source, translation, mapping.columns(), mapping::read, false, query, most);
  }

  @Override
  public <R> Find<R> map(Function<? super T, ? extends R> mapper) {
    return new PreparedFind<>(
        source, translation, columns, reader.andThen(mapper), true, query, most);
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
    Consumer<List<Cells>> collect =
        batch -> batch.forEach(cells -> results.add(reader.apply(cells)));
    if (!mayBlock) {
      return drain(columns, collect).thenApply(count -> results);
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
    return limit(Math.min(most, 1)).list().stream().findFirst();
  }

  @Override
  public CompletionStage<Optional<T>> firstAsync() {
    return limit(Math.min(most, 1)).listAsync().thenApply(results -> results.stream().findFirst());
  }

  @Override
  public long count() {
    return Futures.await(this::countAsync);
  }

  @Override
  public CompletionStage<Long> countAsync() {
    return drain(Set.of(), batch -> {});
  }

  @Override
  public Page<T> page(int size, @Nullable String cursor) {
    return read(Futures.await(() -> cellsPage(size, cursor)));
  }

  @Override
  public CompletionStage<Page<T>> pageAsync(int size, @Nullable String cursor) {
    CompletableFuture<Page<Cells>> page = cellsPage(size, cursor);
    return mayBlock ? page.thenApplyAsync(this::read, Futures.THREADS) : page.thenApply(this::read);
  }

  private Page<T> read(Page<Cells> page) {
    return new Page<>(
        Lists.transform(page.items(), reader::apply),
        page.cursor(),
        page.previousCursor(),
        page.stop());
  }

  private CompletableFuture<Page<Cells>> cellsPage(int size, @Nullable String cursor) {
    return source.query(
        finder -> {
          if (most != Long.MAX_VALUE) {
            throw new InvalidInputException(
                "A query with a limit cannot be paged; the page size is the limit");
          }
          return start(finder, columns, cursor)
              .thenCompose(scan -> scan.page(size, source.scanBudget()));
        });
  }

  @Override
  public Stream<T> stream() {
    // Planned now, so that a query which no index serves fails here.
    Scan scan = Futures.await(() -> source.query(finder -> start(finder, columns, null)));
    return Streams.stream(
            new ResultBatches(source, finder -> completedFuture(scan), most).iterator(true))
        .map(reader);
  }

  @Override
  public Flow.Publisher<T> publisher() {
    return subscriber -> new ResultSubscription<>(batches(), reader, subscriber).start();
  }

  private ResultBatches batches() {
    return new ResultBatches(source, finder -> start(finder, columns, null), most);
  }

  @Override
  public Explanation explain() {
    return Futures.await(
            () -> source.query(finder -> finder.plan(translation.apply(query), columns)))
        .explain();
  }

  private CompletableFuture<Long> drain(Set<Column> needed, Consumer<List<Cells>> action) {
    return source.query(
        finder -> start(finder, needed, null).thenCompose(scan -> scan.drain(most, action)));
  }

  private CompletableFuture<Scan> start(
      Finder finder, Set<Column> needed, @Nullable String cursor) {
    return finder.scan(translation.apply(query), needed, cursor);
  }

  /** Leaves out the query, which holds the caller's values. */
  @Override
  public String toString() {
    return "Find on " + source.shape();
  }
}
