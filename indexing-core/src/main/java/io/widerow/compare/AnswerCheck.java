package io.widerow.compare;

import com.datastax.oss.driver.api.core.servererrors.ReadFailureException;
import com.google.common.util.concurrent.Uninterruptibles;
import io.widerow.internal.async.Futures;
import io.widerow.query.Totals;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Holds every contender to the answers of a scan in memory. Where a limit leaves a choice among
 * rows that tie or have no order, any choice is right.
 */
final class AnswerCheck<T> {
  private static final int CHECKED_VARIANTS = 5;
  private static final int ATTEMPTS = 20;

  private final Schema schema;
  private final RowModel<T> model;
  private final List<Search> variants;
  private final List<List<T>> expected;

  AnswerCheck(Schema schema, RowModel<T> model, List<T> rows, List<Search> variants) {
    this.schema = schema;
    this.model = model;
    this.variants = variants;
    expected =
        variants.stream()
            .limit(CHECKED_VARIANTS)
            .map(
                search ->
                    rows.stream()
                        .filter(row -> search.matches(model.cells(row)))
                        .sorted(search.comparator(model))
                        .toList())
            .toList();
  }

  /**
   * Prepares every variant, and runs the first few.
   *
   * @throws WrongAnswerException if one is wrong
   */
  List<? extends IndexStrategy.PreparedQuery<?>> verified(IndexStrategy<T> strategy) {
    ColumnTotals totalled = variants.get(0).totalled();
    if (totalled != null) {
      return verifiedTotals(strategy, totalled);
    } else if (variants.get(0).limit() == Search.COUNT) {
      return verifiedCounts(strategy);
    }
    List<IndexStrategy.PreparedQuery<List<T>>> queries =
        variants.stream().map(strategy::prepare).toList();
    for (int i = 0; i < expected.size(); i++) {
      judge(variants.get(i), expected.get(i), answerOf(queries.get(i)));
    }
    return queries;
  }

  private List<IndexStrategy.PreparedQuery<Long>> verifiedCounts(IndexStrategy<T> strategy) {
    List<IndexStrategy.PreparedQuery<Long>> counts =
        variants.stream().map(strategy::prepareCount).toList();
    for (int i = 0; i < expected.size(); i++) {
      long count = answerOf(counts.get(i));
      if (count != expected.get(i).size()) {
        throw new WrongAnswerException(
            "a count of " + count + " instead of " + expected.get(i).size());
      }
    }
    return counts;
  }

  private List<IndexStrategy.PreparedQuery<Totals>> verifiedTotals(
      IndexStrategy<T> strategy, ColumnTotals column) {
    List<IndexStrategy.PreparedQuery<Totals>> totals =
        variants.stream().map(search -> strategy.prepareTotals(search, column)).toList();
    for (int i = 0; i < expected.size(); i++) {
      if (!ColumnTotals.agree(answerOf(totals.get(i)), column.over(expected.get(i), model))) {
        throw new WrongAnswerException("totals that differ from those of the matches");
      }
    }
    return totals;
  }

  /** A native index refuses reads for a moment after it is created. */
  private static <A> A answerOf(IndexStrategy.PreparedQuery<A> query) {
    for (int attempt = 1; ; attempt++) {
      try {
        return Futures.await(query.answer());
      } catch (ReadFailureException e) {
        if (attempt == ATTEMPTS) {
          throw e;
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(250));
      }
    }
  }

  private void judge(Search search, List<T> matches, List<T> answer) {
    int size = Math.min(search.limit(), matches.size());
    if (answer.size() != size) {
      throw new WrongAnswerException(answer.size() + " rows instead of " + size);
    }
    Set<List<Object>> unseen =
        matches.stream().map(this::cells).collect(Collectors.toCollection(HashSet::new));
    Comparator<T> order = search.comparator(model);
    for (int i = 0; i < size; i++) {
      if (!unseen.remove(cells(answer.get(i)))) {
        throw new WrongAnswerException(
            "row " + (i + 1) + " does not match, differs from the table's or is repeated");
      } else if (order.compare(answer.get(i), matches.get(i)) != 0) {
        throw new WrongAnswerException("row " + (i + 1) + " is out of order");
      }
    }
  }

  /** Cassandra does not tell an empty collection from null. */
  private List<Object> cells(T row) {
    List<Object> cells = model.values(row, schema.columns());
    cells.replaceAll(
        cell ->
            (cell instanceof Collection<?> items && items.isEmpty())
                    || (cell instanceof Map<?, ?> map && map.isEmpty())
                ? null
                : cell);
    return cells;
  }
}
