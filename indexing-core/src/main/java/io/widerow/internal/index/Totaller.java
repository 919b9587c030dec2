package io.widerow.internal.index;

import io.widerow.internal.entity.Cells;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.key.KeyReader;
import io.widerow.query.Totals;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds up one field of the entities that it is shown, in constant memory. Not thread-safe. */
public final class Totaller {
  // Any sum of doubles fits, and a decimal with a huge exponent cannot use up the memory.
  private static final MathContext PRECISION = new MathContext(1000);

  private final @Nullable Field field;
  private long count;
  private long values;
  private @Nullable BigDecimal sum = BigDecimal.ZERO;
  private @Nullable Extreme min;
  private @Nullable Extreme max;

  private record Extreme(Bytes key, Object value) {}

  /** Without a field it only counts. */
  public Totaller(@Nullable Field field) {
    this.field = field;
  }

  public void add(Cells cells) {
    count++;
    if (field == null) {
      return;
    }
    // A lane holds the other properties that are nested beside this one too.
    KeyRange own = KeyRange.startingWith(field.head());
    for (Bytes key : field.keys(cells, field.lanes())) {
      Object value =
          !field.isDocument()
              ? field.valueIn(cells)
              : own.contains(key) && field.read(new KeyReader(key)) instanceof List<?> leaf
                  ? leaf.get(1)
                  : null;
      if (value != null) {
        add(key, value);
      }
    }
  }

  private void add(Bytes key, Object value) {
    values++;
    BigDecimal number = decimal(value);
    sum = sum == null || number == null ? null : sum.add(number, PRECISION);
    if (min == null || key.compareTo(min.key) < 0) {
      min = new Extreme(key, value);
    }
    if (max == null || key.compareTo(max.key) > 0) {
      max = new Extreme(key, value);
    }
  }

  private static @Nullable BigDecimal decimal(Object value) {
    if (value instanceof BigDecimal number) {
      return number;
    } else if (value instanceof BigInteger number) {
      return new BigDecimal(number);
    } else if (value instanceof Double || value instanceof Float) {
      return Double.isFinite(((Number) value).doubleValue())
          ? new BigDecimal(value.toString())
          : null;
    }
    return value instanceof Number number ? BigDecimal.valueOf(number.longValue()) : null;
  }

  public Totals totals() {
    return new Totals(
        count, values, sum, min == null ? null : min.value, max == null ? null : max.value);
  }
}
