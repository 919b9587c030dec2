package io.widerow.query;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A condition and an order, as immutable data.
 *
 * @param condition which entities match
 * @param order what to sort by; empty for the order of the index that is chosen
 * @param isReversed whether the results come last to first
 * @param index the name of the index to scan; null to let the planner choose
 */
public record Query(
    Condition condition,
    List<? extends Expression> order,
    boolean isReversed,
    @Nullable String index) {
  /**
   * Copies the order.
   *
   * @param condition which entities match
   * @param order what to sort by; empty for the order of the index that is chosen
   * @param isReversed whether the results come last to first
   * @param index the name of the index to scan; null to let the planner choose
   */
  public Query {
    requireNonNull(condition, "condition");
    order = order.isEmpty() ? List.of() : order.stream().map(PlainExpression::copyOf).toList();
  }

  /**
   * Makes a query whose index the planner chooses.
   *
   * @param condition which entities match
   * @param order what to sort by; empty for the order of the index that is chosen
   * @param isReversed whether the results come last to first
   */
  public Query(Condition condition, List<? extends Expression> order, boolean isReversed) {
    this(condition, order, isReversed, null);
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
    return new Query(condition, List.of(parts), isReversed, index);
  }

  /** {@return a copy whose results come in the opposite order, ties included} */
  public Query reversed() {
    return new Query(condition, order, !isReversed, index);
  }

  /**
   * Names the index to scan.
   *
   * @param name the name of an index
   * @return a copy that uses no other index
   */
  public Query using(String name) {
    return new Query(condition, order, isReversed, requireNonNull(name, "name"));
  }
}
