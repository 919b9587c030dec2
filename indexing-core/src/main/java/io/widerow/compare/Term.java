package io.widerow.compare;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.google.common.geometry.S1Angle;
import com.google.common.geometry.S2Cap;
import com.google.common.geometry.S2LatLng;
import com.google.common.geometry.S2LatLngRect;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.entity.Ceiling;
import io.widerow.internal.entity.Values;
import io.widerow.internal.key.Point;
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
    DataType type = subject.isPoint() ? DataTypes.DOUBLE : subject.type();
    for (Object value : given) {
      Ceiling stored =
          isBound(operator)
              ? encoder.ceiling(subject.column(), type, value)
              : new Ceiling(encoder.encode(subject.column(), type, value), true);
      Object decoded = schema.codec(type).decode(stored.value(), ProtocolVersion.DEFAULT);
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

  private static boolean isBound(Operator operator) {
    return switch (operator) {
      case LESS_THAN, AT_MOST, GREATER_THAN, AT_LEAST, BETWEEN, BETWEEN_INCLUSIVE -> true;
      default -> false;
    };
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

  /** Whether the negation holds. A null meets neither, unless null is what is tested for. */
  boolean fails(Function<String, @Nullable Object> row) {
    boolean isUnknown =
        subject.hasOneValue()
            && operator != Operator.IS_NULL
            && operator != Operator.IS_NOT_NULL
            && subject.valuesIn(row).isEmpty();
    return !isUnknown && !matches(row);
  }

  /** The distance of a point from the first two values, in metres. */
  double metresTo(Object point) {
    return ((S2LatLng) point).getDistance(S2LatLng.fromDegrees(number(0), number(1))).radians()
        * Point.EARTH_METRES;
  }

  /** The box of latitudes and longitudes that holds every point that matches. */
  S2LatLngRect bounds() {
    S2LatLng first = S2LatLng.fromDegrees(number(0), number(1));
    return operator == Operator.WITHIN_BOX
        ? new S2LatLngRect(first, S2LatLng.fromDegrees(number(2), number(3)))
        : S2Cap.fromAxisAngle(first.toPoint(), S1Angle.radians(number(2) / Point.EARTH_METRES))
            .getRectBound();
  }

  double number(int place) {
    return (Double) values.get(place);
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
      case IS_NOT_NULL, NEAREST_TO -> true;
      case NOT_IN -> values.stream().noneMatch(wanted -> ValueOrder.compare(value, wanted) == 0);
      case CONTAINS_TEXT -> ((String) value).contains((String) values.get(0));
      case ENDS_WITH -> ((String) value).endsWith((String) values.get(0));
      case WITHIN -> metresTo(value) <= number(2);
      case WITHIN_BOX -> bounds().polarClosure().contains((S2LatLng) value);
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
