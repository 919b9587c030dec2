package io.widerow.internal.entity;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import io.widerow.internal.key.Serialized;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The least value of a type that is not below a caller's bound. A bound may be more precise than
 * its column, or outside its range; a stored value is below the bound exactly if it is below this.
 *
 * @param value serialised; null if the bound is above every value of the type
 * @param isExact whether it equals the bound
 */
public record Ceiling(@Nullable ByteBuffer value, boolean isExact) {
  private static final Ceiling ABOVE_ALL = new Ceiling(null, false);

  // Varints and decimals have no least number, but their zero-length value sorts before all.
  private static final Ceiling BELOW_ALL = new Ceiling(ByteBuffer.allocate(0), false);

  /** The types that count in whole units, each with its highest value. */
  private static final ImmutableMap<DataType, Long> HIGHEST =
      ImmutableMap.of(
          DataTypes.TINYINT, (long) Byte.MAX_VALUE,
          DataTypes.SMALLINT, (long) Short.MAX_VALUE,
          DataTypes.INT, (long) Integer.MAX_VALUE,
          DataTypes.DATE, (long) Integer.MAX_VALUE,
          DataTypes.BIGINT, Long.MAX_VALUE,
          DataTypes.TIMESTAMP, Long.MAX_VALUE);

  static Ceiling of(Values values, DataType type, Object given) {
    Object bound = Values.unwrap(type, given);
    if (bound == null) {
      throw new ValueMismatch("it is null; use isNull()");
    } else if (!Serialized.innerTypes(type).isEmpty()) {
      return ofContainer(values, type, bound);
    } else if (type.equals(DataTypes.ASCII) && bound instanceof String text) {
      return ofAscii(values, text);
    }
    Number number = Scalars.magnitude(type, bound);
    if (number == null) {
      return new Ceiling(values.encode(type, bound), true);
    } else if (type.equals(DataTypes.FLOAT) || type.equals(DataTypes.DOUBLE)) {
      return ofFloatingPoint(values, type, number);
    } else if (Scalars.isInfinite(number) && number.doubleValue() > 0) {
      return ABOVE_ALL;
    } else if (Scalars.isInfinite(number)) {
      return HIGHEST.containsKey(type)
          ? ofWhole(values, type, Scalars.exact(-Double.MAX_VALUE))
          : BELOW_ALL;
    }
    return type.equals(DataTypes.DECIMAL)
        ? new Ceiling(values.encode(type, number), true)
        : ofWhole(values, type, Scalars.exact(number));
  }

  private static Ceiling ofWhole(Values values, DataType type, BigDecimal bound) {
    Long highest = HIGHEST.get(type);
    BigDecimal within = highest == null ? bound : bound.max(BigDecimal.valueOf(-highest - 1));
    if (highest != null && bound.compareTo(BigDecimal.valueOf(highest)) > 0) {
      return ABOVE_ALL;
    }
    // Rounding 1E-999999999 in the usual way would compute a number of a billion digits.
    BigDecimal whole =
        within.scale() > within.precision()
            ? BigDecimal.valueOf(within.signum() > 0 ? 1 : 0)
            : within.setScale(Math.min(0, within.scale()), RoundingMode.CEILING);
    Object value = type.equals(DataTypes.DATE) ? LocalDate.ofEpochDay(whole.longValue()) : whole;
    return new Ceiling(values.encode(type, value), whole.compareTo(bound) == 0);
  }

  /** A bound such as 0.1 equals the stored value that prints as 0.1, as its writer would expect. */
  private static Ceiling ofFloatingPoint(Values values, DataType type, Number bound) {
    boolean single = type.equals(DataTypes.FLOAT);
    if (Scalars.isInfinite(bound) || Double.isNaN(bound.doubleValue())) {
      return new Ceiling(values.encode(type, bound), true);
    }
    Number nearest =
        single ? (Number) bound.floatValue() : (Number) Scalars.number(bound, Double.class);
    int side;
    if (Scalars.isInfinite(nearest)) {
      side = nearest.doubleValue() > 0 ? 1 : -1;
    } else if (Scalars.decimal(nearest).compareTo(Scalars.decimal(bound)) == 0) {
      side = 0;
    } else {
      side = Scalars.exact(nearest).compareTo(Scalars.exact(bound));
    }
    Number above =
        single
            ? (Number) Math.nextUp(nearest.floatValue())
            : (Number) Math.nextUp(nearest.doubleValue());
    return new Ceiling(values.encode(type, side < 0 ? above : nearest), side == 0);
  }

  /** A character beyond ASCII puts the bound above all text that starts as it does. */
  private static Ceiling ofAscii(Values values, String bound) {
    int beyond = CharMatcher.ascii().negate().indexIn(bound);
    if (beyond < 0) {
      return new Ceiling(values.encode(DataTypes.ASCII, bound), true);
    }
    char[] next =
        CharMatcher.is('\u007f').trimTrailingFrom(bound.substring(0, beyond)).toCharArray();
    if (next.length == 0) {
      return ABOVE_ALL;
    }
    next[next.length - 1]++;
    return new Ceiling(values.encode(DataTypes.ASCII, new String(next)), false);
  }

  /** The first item that is rounded up decides, and the least value leaves out those after it. */
  private static Ceiling ofContainer(Values values, DataType type, Object bound) {
    List<?> items =
        type instanceof SetType || type instanceof MapType ? null : Values.itemsOf(type, bound);
    List<DataType> inner = Serialized.innerTypes(type);
    List<@Nullable ByteBuffer> head = new ArrayList<>();
    for (Object item : items == null ? List.of() : items) {
      DataType itemType = inner.get(head.size() % inner.size());
      if (Values.unwrap(itemType, item) == null) {
        head.add(null);
        continue;
      }
      Ceiling ceiling = of(values, itemType, requireNonNull(item));
      if (ceiling.value == null) {
        throw new ValueMismatch("one of its items is above the range of its type");
      }
      head.add(ceiling.value);
      if (!ceiling.isExact) {
        return new Ceiling(Serialized.join(type, head), false);
      }
    }
    return new Ceiling(values.encode(type, bound), true);
  }
}
