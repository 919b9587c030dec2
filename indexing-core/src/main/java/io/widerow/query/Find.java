package io.widerow.query;

import io.widerow.entity.EntityRow;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query that is ready to run. Immutable, so it can be kept and run again. Results come in the
 * order asked for, and else in that of the index; ties go by the rest of the index key and then by
 * primary key, and reverse with the scan.
 *
 * <p>Running it fails with {@link io.widerow.error.NoIndexException} if no index serves it, {@link
 * io.widerow.error.IndexNotReadyException} if that index is not built yet, {@link
 * io.widerow.error.InvalidInputException} if a column is unknown or a value does not fit it, and
 * {@link io.widerow.error.RequestFailedException} if Cassandra does not answer. The async methods
 * fail their stage with the same exceptions.
 *
 * <p>It reads the matching index rows, and then the entity of each unless the index covers the
 * query. {@link #explain} shows that cost beforehand.
 *
 * @param <T> the type of a result
 */
public interface Find<T> {
  /**
   * Sets the order, which must be that of an index or its exact reverse.
   *
   * @param parts key parts, such as {@code desc("age")}
   * @return a copy with that order
   */
  Find<T> orderBy(Expression... parts);

  /**
   * Sets an ascending order, which must be that of an index or its exact reverse.
   *
   * @param paths columns, or dotted paths into UDT fields
   * @return a copy with that order
   */
  default Find<T> orderBy(String... paths) {
    return orderBy(Stream.of(paths).map(PlainExpression::of).toArray(Expression[]::new));
  }

  /** {@return a copy whose results come in the opposite order, ties included} */
  Find<T> reversed();

  /**
   * Names the index to scan, instead of leaving the choice to the planner. The matches stay the
   * same. Running the query fails if that index cannot serve it.
   *
   * @param index the name of an index
   * @return a copy that uses no other index
   */
  Find<T> using(String index);

  /**
   * Caps a list, a stream or a count. A query with a limit cannot be paged.
   *
   * @param most the most results to give; not negative
   * @return a copy with that limit
   */
  Find<T> limit(long most);

  /**
   * Reads only some columns, and no entity at all if the index covers them.
   *
   * @param columns the names of the columns
   * @return a copy that gives rows of those columns
   */
  Find<EntityRow> select(String... columns);

  /**
   * Reads only the columns of a record's components, and no entity if the index covers them.
   *
   * @param <P> the type of the record
   * @param projection the record's class
   * @return a copy that gives such records
   */
  <P extends Record> Find<P> select(Class<P> projection);

  /**
   * Transforms each result.
   *
   * @param <R> the type of a transformed result
   * @param mapper a function that neither blocks nor gives null
   * @return a copy that gives the transformed results
   */
  <R> Find<R> map(Function<? super T, ? extends R> mapper);

  /**
   * Reads all results into memory, and blocks until it has them.
   *
   * @return the results, in order
   */
  List<T> list();

  /**
   * Does {@link #list} without blocking.
   *
   * @return the results, in order
   */
  CompletionStage<List<T>> listAsync();

  /**
   * Reads up to the first result, and blocks until it has it.
   *
   * @return that result, or empty if nothing matches
   */
  Optional<T> first();

  /**
   * Does {@link #first} without blocking.
   *
   * @return the first result, or empty if nothing matches
   */
  CompletionStage<Optional<T>> firstAsync();

  /**
   * Counts exactly, and blocks meanwhile. Cassandra counts the confirmed rows of a covering index
   * if the keys alone decide. Otherwise every matching index row is read, and its entity unless the
   * index covers the condition.
   *
   * @return the number of results
   */
  long count();

  /**
   * Does {@link #count} without blocking.
   *
   * @return the number of results
   */
  CompletionStage<Long> countAsync();

  /**
   * Gives the count, sum, least, greatest and average of a column, and blocks meanwhile. It reads
   * every match in bounded memory, and no entity if the index covers the column.
   *
   * @param path a column, a dotted path into its UDT fields, or an item's property
   * @return the totals of the results
   */
  Totals totals(String path);

  /**
   * Does {@link #totals} without blocking.
   *
   * @param path a column, a dotted path into its UDT fields, or an item's property
   * @return the totals of the results
   */
  CompletionStage<Totals> totalsAsync(String path);

  /**
   * Groups the matches. An index must have the columns as its leading parts, in any directions,
   * leaving aside parts that the condition fixes.
   *
   * @param paths columns, or dotted paths into UDT fields; at least one
   * @return the grouping, which is then told what to total
   * @throws io.widerow.error.InvalidInputException if the query has an order or a limit
   */
  Grouping groupBy(String... paths);

  /**
   * Reads one page, and blocks until it has it.
   *
   * @param size the most results to give, from 1 to {@link Page#MAX_SIZE}
   * @param cursor null or empty for the first page, or else either cursor of another page
   * @return the page
   * @throws io.widerow.error.InvalidCursorException if the cursor is damaged or from another query
   */
  Page<T> page(int size, @Nullable String cursor);

  /**
   * Does {@link #page} without blocking.
   *
   * @param size the most results to give, from 1 to {@link Page#MAX_SIZE}
   * @param cursor null or empty for the first page, or else either cursor of another page
   * @return the page
   */
  CompletionStage<Page<T>> pageAsync(int size, @Nullable String cursor);

  /**
   * Reads results as they are consumed, in batches that start small.
   *
   * @return a stream that blocks for each batch and needs no closing
   */
  Stream<T> stream();

  /**
   * Reads results as they are demanded, and holds at most one batch of them. Each subscriber gets a
   * run of its own, which reads nothing before the first request. Results and failures are
   * signalled on threads of the library, where the subscriber may block.
   *
   * @return a publisher of the results, in order
   */
  Flow.Publisher<T> publisher();

  /**
   * Plans the query, without reading any index or entity.
   *
   * @return how it would be answered
   */
  Explanation explain();
}
