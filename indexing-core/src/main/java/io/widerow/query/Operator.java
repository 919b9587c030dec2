package io.widerow.query;

/** How a {@link Condition.Comparison} compares; see the methods of {@link Where}. */
public enum Operator {
  /** Equal to any of the values. */
  IN(-1),
  /** Below the value. */
  LESS_THAN(1),
  /** At or below the value. */
  AT_MOST(1),
  /** Above the value. */
  GREATER_THAN(1),
  /** At or above the value. */
  AT_LEAST(1),
  /** At or above the first value, and below the second. */
  BETWEEN(2),
  /** At or above the first value, and at or below the second. */
  BETWEEN_INCLUSIVE(2),
  /** Text or bytes that start with the value. */
  STARTS_WITH(1),
  /** Without a value. */
  IS_NULL(0),
  /** With a value. */
  IS_NOT_NULL(0);

  private final int operands;

  Operator(int operands) {
    this.operands = operands;
  }

  boolean takes(int count) {
    return operands < 0 || operands == count;
  }
}
