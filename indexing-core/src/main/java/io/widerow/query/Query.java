package io.widerow.query;

import static java.util.Objects.requireNonNull;

import java.util.List;

/**
 * A condition and an order, as immutable data.
 *
 * @param condition which entities match
 * @param order what to sort by; empty for the order of the index that is chosen
 * @param isReversed whether the results come last to first
 */
public record Query(Condition condition, List<? extends Expression> order, boolean isReversed) {
  /** Copies the order. */
  public Query {
    requireNonNull(condition, "condition");
    order = order.isEmpty() ? List.of() : order.stream().map(PlainExpression::copyOf).toList();
  }

  /**
   * Starts a query in the order of whichever index serves it.
   *
   * @param condition which entities match
   * @return the query
   */
  public static Query of(Condition condition) {
    return new Query(condition, List.of(), false);
  }

  /**
   * Sets the order.
   *
   * @param parts key parts, such as {@code desc("age")}
   * @return a copy with that order
   */
  public Query orderBy(Expression... parts) {
    return new Query(condition, List.of(parts), isReversed);
  }

  /** {@return a copy whose results come in the opposite order, ties included} */
  public Query reversed() {
    return new Query(condition, order, !isReversed);
  }
}
