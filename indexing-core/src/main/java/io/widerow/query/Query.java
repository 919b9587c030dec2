package io.widerow.query;

import static java.util.Objects.requireNonNull;

import io.widerow.index.KeyPart;
import java.util.List;

/**
 * A condition and an order, as data.
 *
 * @param order empty for the order of the index that is chosen
 */
public record Query(Condition condition, List<KeyPart> order, boolean isReversed) {
  public Query {
    requireNonNull(condition, "condition");
    order = List.copyOf(order);
  }

  public static Query of(Condition condition) {
    return new Query(condition, List.of(), false);
  }

  public Query orderBy(KeyPart... parts) {
    return new Query(condition, List.of(parts), isReversed);
  }

  public Query reversed() {
    return new Query(condition, order, !isReversed);
  }
}
