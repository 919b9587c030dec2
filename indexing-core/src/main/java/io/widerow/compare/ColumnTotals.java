package io.widerow.compare;

import com.datastax.oss.driver.api.core.cql.Row;
import com.google.common.collect.Iterables;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.Names;
import io.widerow.internal.index.ColumnPath;
import io.widerow.query.Totals;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The totals of one numeric column, as CQL's aggregates or a client work them out. */
record ColumnTotals(String name) {
  // As Totals.sum() has it.
  private static final MathContext PRECISION = new MathContext(1000);

  static ColumnTotals of(Schema schema, String name) {
    Column column = schema.shape().column(name);
    if (!ColumnPath.isNumber(column.type())) {
      throw new InvalidInputException("Only numbers can be added up in CQL, and not " + name);
    }
    return new ColumnTotals(column.name());
  }

  <T> Totals over(List<T> rows, RowModel<T> model) {
    List<Object> values =
        rows.stream()
            .flatMap(row -> Stream.ofNullable(model.getter().apply(row, name)))
            .sorted(ValueOrder::compare)
            .toList();
    return new Totals(
        rows.size(),
        values.size(),
        sum(values),
        Iterables.getFirst(values, null),
        Iterables.getLast(values, null));
  }

  private static @Nullable BigDecimal sum(List<Object> values) {
    BigDecimal sum = BigDecimal.ZERO;
    for (Object value : values) {
      if ((value instanceof Double || value instanceof Float)
          && !Double.isFinite(((Number) value).doubleValue())) {
        return null;
      }
      sum = sum.add(new BigDecimal(value.toString()), PRECISION);
    }
    return sum;
  }

  /** Without the cast, a sum would overflow or be rounded in the column's own type. */
  String aggregates() {
    return "count(*), count(%1$s), sum(cast(%1$s AS decimal)), min(%1$s), max(%1$s)"
        .formatted(Names.quote(name));
  }

  static Totals read(Row aggregates) {
    return new Totals(
        aggregates.getLong(0),
        aggregates.getLong(1),
        aggregates.getBigDecimal(2),
        aggregates.getObject(3),
        aggregates.getObject(4));
  }

  /** Decimals agree whatever their scale. */
  static boolean agree(Totals one, Totals other) {
    return one.count() == other.count()
        && one.values() == other.values()
        && ValueOrder.compare(one.sum(), other.sum()) == 0
        && ValueOrder.compare(one.min(), other.min()) == 0
        && ValueOrder.compare(one.max(), other.max()) == 0;
  }
}
