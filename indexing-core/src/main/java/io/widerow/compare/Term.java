package io.widerow.compare;

import io.widerow.query.Operator;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One comparison of a query, with its values converted and folded. */
record Term(ResolvedPart subject, Operator operator, List<Object> values) {
  boolean isEquality() {
    return operator == Operator.IN;
  }

  boolean matches(Function<String, @Nullable Object> row) {
    List<Object> found = subject.valuesIn(row);
    return operator == Operator.IS_NULL ? found.isEmpty() : found.stream().anyMatch(this::accepts);
  }

  private boolean accepts(Object value) {
    return switch (operator) {
      case IN -> values.stream().anyMatch(wanted -> ValueOrder.compare(value, wanted) == 0);
      case LESS_THAN -> order(value, 0) < 0;
      case AT_MOST -> order(value, 0) <= 0;
      case GREATER_THAN -> order(value, 0) > 0;
      case AT_LEAST -> order(value, 0) >= 0;
      case BETWEEN -> order(value, 0) >= 0 && order(value, 1) < 0;
      case BETWEEN_INCLUSIVE -> order(value, 0) >= 0 && order(value, 1) <= 0;
      case STARTS_WITH ->
          value instanceof ByteBuffer bytes
              ? startsWith(bytes, (ByteBuffer) values.get(0))
              : ((String) value).startsWith((String) values.get(0));
      case IS_NULL -> false;
      case IS_NOT_NULL -> true;
    };
  }

  private int order(Object value, int bound) {
    return ValueOrder.compare(value, values.get(bound));
  }

  private static boolean startsWith(ByteBuffer bytes, ByteBuffer prefix) {
    int mismatch = bytes.mismatch(prefix);
    return mismatch < 0 || mismatch == prefix.remaining();
  }
}
