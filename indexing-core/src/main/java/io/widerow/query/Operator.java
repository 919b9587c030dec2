package io.widerow.query;

/** How a {@link Condition.Comparison} compares; see the methods of {@link Where}. */
public enum Operator {
  IN(-1),
  LESS_THAN(1),
  AT_MOST(1),
  GREATER_THAN(1),
  AT_LEAST(1),
  BETWEEN(2),
  BETWEEN_INCLUSIVE(2),
  STARTS_WITH(1),
  IS_NULL(0),
  IS_NOT_NULL(0);

  private final int operands;

  Operator(int operands) {
    this.operands = operands;
  }

  boolean takes(int count) {
    return operands < 0 || operands == count;
  }
}
