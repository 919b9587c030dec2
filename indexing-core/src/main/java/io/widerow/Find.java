package io.widerow;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import io.widerow.entity.EntityRow;
import io.widerow.index.KeyPart;
import io.widerow.internal.async.Futures;
import io.widerow.internal.engine.Engine;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.Mapping;
import io.widerow.internal.read.Scan;
import io.widerow.query.Explanation;
import io.widerow.query.Page;
import io.widerow.query.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query on a table. Immutable, so it can be kept and run again. Results come in the order asked
 * for, and else in that of the index; ties go by primary key, and reverse with the scan.
 *
 * <p>Running it fails with {@link io.widerow.error.NoIndexException} if no index serves it, and
 * with {@link io.widerow.error.IndexNotReadyException} if that index is not built yet.
 */
public final class Find<T> {
  private final Engine engine;
  private final Mapping<T> mapping;
  private final Query query;
  private final long limit;

  Find(Engine engine, Mapping<T> mapping, Query query, long limit) {
    this.engine = engine;
    this.mapping = mapping;
    this.query = query;
    this.limit = limit;
  }

  /** The order must be that of an index, or its exact reverse. */
  public Find<T> orderBy(KeyPart... parts) {
    return new Find<>(engine, mapping, query.orderBy(parts), limit);
  }

  public Find<T> orderBy(String... paths) {
    return orderBy(Stream.of(paths).map(KeyPart::asc).toArray(KeyPart[]::new));
  }

  public Find<T> reversed() {
    return new Find<>(engine, mapping, query.reversed(), limit);
  }

  /** Caps a list, a stream or a count. A page has its own size. */
  public Find<T> limit(long most) {
    checkArgument(most >= 0, "A limit cannot be negative");
    return new Find<>(engine, mapping, query, most);
  }

  /** Reads only these columns: no entity at all, if the index covers them. */
  public Find<EntityRow> select(String... columns) {
    return new Find<>(engine, Mapping.rows(engine.shape(), List.of(columns)), query, limit);
  }

  /** Reads only the columns of a record's components. */
  public <P extends Record> Find<P> select(Class<P> projection) {
    return new Find<>(engine, Mapping.of(engine.shape(), projection), query, limit);
  }

  public List<T> list() {
    return Futures.await(this::listAsync);
  }

  public CompletionStage<List<T>> listAsync() {
    List<T> results = new ArrayList<>();
    return forEachBatch(
            mapping.columns(), batch -> batch.forEach(cells -> results.add(mapping.read(cells))))
        .thenApply(count -> results);
  }

  public Optional<T> first() {
    return Futures.await(this::firstAsync);
  }

  public CompletionStage<Optional<T>> firstAsync() {
    return limit(Math.min(limit, 1)).listAsync().thenApply(results -> results.stream().findFirst());
  }

  /** Exact. It reads every matching index row, and their entities unless the index is covering. */
  public long count() {
    return Futures.await(this::countAsync);
  }

  public CompletionStage<Long> countAsync() {
    return forEachBatch(Set.of(), batch -> {});
  }

  /** The first page if {@code cursor} is null, and else the one after the page that gave it. */
  public Page<T> page(int size, @Nullable String cursor) {
    return Futures.await(() -> pageAsync(size, cursor));
  }

  public CompletionStage<Page<T>> pageAsync(int size, @Nullable String cursor) {
    return engine.query(
        finder -> {
          checkState(
              limit == Long.MAX_VALUE,
              "A query with a limit cannot be paged; the page size is the limit");
          return finder
              .scan(query, mapping.columns(), cursor)
              .thenCompose(scan -> scan.page(size, engine.options().scanBudget(), mapping::read));
        });
  }

  /** Reads as it is consumed, in batches that start small. Blocks, and holds nothing to close. */
  public Stream<T> stream() {
    return Scan.stream(
            () -> engine.query(finder -> finder.scan(query, mapping.columns(), null)),
            (scan, count) -> engine.query(finder -> scan.next(count, Long.MAX_VALUE)),
            limit)
        .map(mapping::read);
  }

  /** The plan, without reading any index or entity. */
  public Explanation explain() {
    return Futures.await(() -> engine.writer().finder().plan(query, mapping.columns())).explain();
  }

  private CompletableFuture<Long> forEachBatch(Set<Column> columns, Consumer<List<Cells>> action) {
    return engine.query(
        finder -> finder.scan(query, columns, null).thenCompose(scan -> scan.drain(limit, action)));
  }
}
