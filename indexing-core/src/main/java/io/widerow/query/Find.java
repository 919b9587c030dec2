package io.widerow.query;

import io.widerow.entity.EntityRow;
import io.widerow.index.KeyPart;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query that is ready to run. Immutable, so it can be kept and run again. Results come in the
 * order asked for, and else in that of the index; ties go by the rest of the index key and then by
 * primary key, and reverse with the scan.
 *
 * <p>Running it fails with {@link io.widerow.error.NoIndexException} if no index serves it, and
 * with {@link io.widerow.error.IndexNotReadyException} if that index is not built yet.
 */
public interface Find<T> {
  /** The order must be that of an index, or its exact reverse. */
  Find<T> orderBy(KeyPart... parts);

  default Find<T> orderBy(String... paths) {
    return orderBy(Stream.of(paths).map(KeyPart::asc).toArray(KeyPart[]::new));
  }

  Find<T> reversed();

  /** Caps a list, a stream or a count. A page has its own size. */
  Find<T> limit(long most);

  /** Reads only these columns: no entity at all, if the index covers them. */
  Find<EntityRow> select(String... columns);

  /** Reads only the columns of a record's components. */
  <P extends Record> Find<P> select(Class<P> projection);

  /** Applies {@code mapper}, which must not block or give null, to each result. */
  <R> Find<R> map(Function<? super T, ? extends R> mapper);

  List<T> list();

  CompletionStage<List<T>> listAsync();

  Optional<T> first();

  CompletionStage<Optional<T>> firstAsync();

  /** Exact. It reads every matching index row, and their entities unless the index is covering. */
  long count();

  CompletionStage<Long> countAsync();

  /** The first page if {@code cursor} is null, and else the one after the page that gave it. */
  Page<T> page(int size, @Nullable String cursor);

  CompletionStage<Page<T>> pageAsync(int size, @Nullable String cursor);

  /** Reads as it is consumed, in batches that start small. Blocks, and holds nothing to close. */
  Stream<T> stream();

  /** The plan, without reading any index or entity. */
  Explanation explain();
}
