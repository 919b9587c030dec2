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
  IS_NOT_NULL(0),
  /** With a value that equals none of the values. */
  NOT_IN(-1),
  /** Text that contains the value. */
  CONTAINS_TEXT(1),
  /** Text that ends with the value. */
  ENDS_WITH(1),
  /** A point in a circle: its latitude, longitude and radius in metres. */
  WITHIN(3),
  /** A point in a box: its south, west, north and east edges. */
  WITHIN_BOX(4),
  /** Any point, in order of distance from a latitude and longitude. */
  NEAREST_TO(2);

  private final int operands;

  Operator(int operands) {
    this.operands = operands;
  }

  boolean takes(int count) {
    return operands < 0 || operands == count;
  }
}
