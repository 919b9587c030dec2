package io.widerow.compare;

import io.widerow.index.Index;
import io.widerow.query.Query;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Creates each contender's tables and client for one set of index definitions.
 *
 * @param <T> the type of the entities
 */
public final class StrategyFactory<T> {
  final ScratchKeyspace scratch;
  final Schema schema;
  final RowModel<T> model;
  final List<Index> indexes;

  /**
   * Makes a factory, and creates nothing yet.
   *
   * @param scratch a keyspace whose columns have been {@linkplain ScratchKeyspace#define defined}
   * @param model how rows become entities
   * @param indexes Widerow's indexes; each other contender gets the nearest thing that it can have
   */
  public StrategyFactory(ScratchKeyspace scratch, RowModel<T> model, List<Index> indexes) {
    this(scratch, scratch.schema(), model, indexes);
  }

  /**
   * Makes a factory for other columns than those that the keyspace was given.
   *
   * @param scratch the keyspace
   * @param template a table in it, whose columns each contender's table gets
   * @param model how rows become entities
   * @param indexes Widerow's indexes; each other contender gets the nearest thing that it can have
   */
  public StrategyFactory(
      ScratchKeyspace scratch, String template, RowModel<T> model, List<Index> indexes) {
    this(scratch, scratch.schemaOf(template), model, indexes);
  }

  private StrategyFactory(
      ScratchKeyspace scratch, Schema schema, RowModel<T> model, List<Index> indexes) {
    this.scratch = scratch;
    this.schema = schema;
    this.model = model;
    this.indexes = List.copyOf(indexes);
  }

  /**
   * Creates what is missing of a contender's tables. Calling it again gives a second client.
   *
   * @param contender the way of indexing
   * @param table the name of the contender's own copy of the table
   * @return the client, which the caller closes
   * @throws UnsupportedByContenderException if the contender can index none of the definitions
   */
  public IndexStrategy<T> create(Contender contender, String table) {
    return create(contender, table, List.of());
  }

  /** Also gives a native index to each column that the searches restrict. */
  IndexStrategy<T> create(Contender contender, String table, List<Search> searches) {
    scratch.createTable(table, schema.definition());
    return switch (contender) {
      case WIDEROW -> new WiderowStrategy<>(this, table);
      case HAND_KEPT -> new HandKeptStrategy<>(this, table);
      case VIEW -> new ViewStrategy<>(this, table);
      case SAI, SASI, LEGACY_INDEX, FILTERING ->
          new NativeIndexStrategy<>(this, table, contender, searches);
    };
  }

  /**
   * Prepares a query, and checks the answers to its first five variants against a scan in memory.
   *
   * @param strategy who answers
   * @param rows the entities that the strategy was loaded with
   * @param variants the query, with several sets of values
   * @param limit the most rows in an answer
   * @return an operation for a {@link Workload}, which asks the variants in turn
   * @throws UnsupportedByContenderException if the contender cannot express the query
   * @throws WrongAnswerException if an answer is wrong
   */
  public LongFunction<CompletionStage<?>> verifiedQueries(
      IndexStrategy<T> strategy, List<T> rows, List<Query> variants, int limit) {
    return IndexStrategy.PreparedQuery.inTurn(
        check(rows, searches(variants, limit)).verified(strategy));
  }

  /**
   * Does {@link #verifiedQueries} for the number of each variant's matches.
   *
   * @param strategy who answers
   * @param rows the entities that the strategy was loaded with
   * @param variants the query, with several sets of values
   * @return an operation for a {@link Workload}, which counts the variants in turn
   */
  public LongFunction<CompletionStage<?>> verifiedCounts(
      IndexStrategy<T> strategy, List<T> rows, List<Query> variants) {
    return verifiedQueries(strategy, rows, variants, Search.COUNT);
  }

  List<Search> searches(List<Query> variants, int limit) {
    return searches(variants, limit, null);
  }

  List<Search> searches(List<Query> variants, int limit, @Nullable String totalled) {
    return variants.stream()
        .map(query -> new Search(schema, indexes, query, limit, totalled))
        .toList();
  }

  AnswerCheck<T> check(List<T> rows, List<Search> variants) {
    return new AnswerCheck<>(schema, model, rows, variants);
  }

  List<ResolvedPart> keyOf(Index index) {
    return index.parts().stream().map(part -> ResolvedPart.of(schema, part)).toList();
  }
}
