package io.widerow.compare;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.entity.Ceiling;
import io.widerow.internal.entity.Values;
import io.widerow.query.Operator;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One comparison of a query, with its values converted and folded. */
record Term(ResolvedPart subject, Operator operator, List<Object> values) {
  /** CQL takes only values of a column's type, so a bound that lies between two is rounded up. */
  static Term of(Schema schema, ResolvedPart subject, Operator operator, List<Object> given) {
    Values encoder = schema.shape().values();
    List<Object> values = new ArrayList<>();
    boolean lastIsExact = true;
    for (Object value : given) {
      Ceiling stored =
          operator == Operator.IN || operator == Operator.STARTS_WITH
              ? new Ceiling(encoder.encode(subject.column(), subject.type(), value), true)
              : encoder.ceiling(subject.column(), subject.type(), value);
      Object decoded = schema.codec(subject.type()).decode(stored.value(), ProtocolVersion.DEFAULT);
      if (stored.value() == null || decoded == null) {
        throw new InvalidInputException(
            "CQL cannot compare "
                + subject.column()
                + " with a value outside its type; leave it out");
      }
      values.add(subject.fold(decoded));
      lastIsExact = stored.isExact();
    }
    return new Term(subject, lastIsExact ? operator : forBoundRoundedUp(operator), values);
  }

  private static Operator forBoundRoundedUp(Operator operator) {
    return switch (operator) {
      case AT_MOST -> Operator.LESS_THAN;
      case GREATER_THAN -> Operator.AT_LEAST;
      case BETWEEN_INCLUSIVE -> Operator.BETWEEN;
      default -> operator;
    };
  }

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
