package io.widerow.query;

import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/**
 * What a query's matches add up to in one column. As in SQL, nulls are left out.
 *
 * @param count the number of matches
 * @param values the number of values that they have in the column
 * @param sum the sum, exact to 1,000 digits and zero without values; a float or double counts as
 *     the decimal that it prints as. Null if a value is no number, or is NaN or infinite.
 * @param min the least value, in the driver's default Java type; null without values
 * @param max the greatest value, likewise
 */
public record Totals(
    long count, long values, @Nullable BigDecimal sum, @Nullable Object min, @Nullable Object max) {
  /** {@return the mean of the values, to 34 digits; null without values or without a sum} */
  public @Nullable BigDecimal average() {
    return sum == null || values == 0
        ? null
        : sum.divide(BigDecimal.valueOf(values), MathContext.DECIMAL128);
  }
}
