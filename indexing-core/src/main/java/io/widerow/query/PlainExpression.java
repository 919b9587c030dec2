package io.widerow.query;

import io.widerow.error.InvalidInputException;
import org.jspecify.annotations.Nullable;

/** The form in which queries hold expressions, so that those that mean the same are equal. */
record PlainExpression(
    String path,
    Selector selector,
    boolean ignoresCase,
    boolean ignoresAccents,
    boolean isDescending,
    @Nullable String property)
    implements Expression {
  PlainExpression {
    if (path.isEmpty()) {
      throw new InvalidInputException("A condition or an order needs a column name");
    }
  }

  static Expression of(String path) {
    return new PlainExpression(path, Selector.VALUE, false, false, false, null);
  }

  static Expression copyOf(Expression other) {
    return other instanceof PlainExpression
        ? other
        : new PlainExpression(
            other.path(),
            other.selector(),
            other.ignoresCase(),
            other.ignoresAccents(),
            other.isDescending(),
            other.property());
  }
}
