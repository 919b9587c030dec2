package io.widerow.internal.engine;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import io.widerow.entity.EntityRow;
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
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one implementation of {@link Find}.
 *
 * @param translation from the caller's terms to the table's columns
 */
public record PreparedFind<T>(
    QuerySource source,
    UnaryOperator<Query> translation,
    Set<Column> columns,
    Function<Cells, T> reader,
    Query query,
    long most)
    implements Find<T> {
  public static <T> Find<T> of(QuerySource source, Mapping<T> mapping, Query query) {
    return of(source, UnaryOperator.identity(), mapping.columns(), mapping::read, query);
  }

  public static <T> Find<T> of(
      QuerySource source,
      UnaryOperator<Query> translation,
      Set<Column> columns,
      Function<Cells, T> reader,
      Query query) {
    return new PreparedFind<>(source, translation, columns, reader, query, Long.MAX_VALUE);
  }

  @Override
  public Find<T> orderBy(Expression... parts) {
    return new PreparedFind<>(source, translation, columns, reader, query.orderBy(parts), most);
  }

  @Override
  public Find<T> reversed() {
    return new PreparedFind<>(source, translation, columns, reader, query.reversed(), most);
  }

  @Override
  public Find<T> limit(long limit) {
    checkArgument(limit >= 0, "A limit cannot be negative");
    return new PreparedFind<>(source, translation, columns, reader, query, limit);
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
    return new PreparedFind<>(source, translation, mapping.columns(), mapping::read, query, most);
  }

  @Override
  public <R> Find<R> map(Function<? super T, ? extends R> mapper) {
    return new PreparedFind<>(source, translation, columns, reader.andThen(mapper), query, most);
  }

  @Override
  public List<T> list() {
    return Futures.await(this::listAsync);
  }

  @Override
  public CompletionStage<List<T>> listAsync() {
    List<T> results = new ArrayList<>();
    return drain(columns, batch -> batch.forEach(cells -> results.add(reader.apply(cells))))
        .thenApply(count -> results);
  }

  @Override
  public Optional<T> first() {
    return Futures.await(this::firstAsync);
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
    return Futures.await(() -> pageAsync(size, cursor));
  }

  @Override
  public CompletionStage<Page<T>> pageAsync(int size, @Nullable String cursor) {
    return source.query(
        finder -> {
          checkState(
              most == Long.MAX_VALUE,
              "A query with a limit cannot be paged; the page size is the limit");
          return start(finder, columns, cursor)
              .thenCompose(scan -> scan.page(size, source.scanBudget(), reader));
        });
  }

  @Override
  public Stream<T> stream() {
    return Scan.stream(
            () -> source.query(finder -> start(finder, columns, null)),
            (scan, count) -> source.query(finder -> scan.next(count, Long.MAX_VALUE)),
            most)
        .map(reader);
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
