package io.widerow.internal.index;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.Names;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.key.KeyEncoding;
import io.widerow.internal.key.Point;
import io.widerow.internal.key.Serialized;
import io.widerow.query.Expression;
import io.widerow.query.Expression.Selector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where in a table an {@link Expression} finds its values.
 *
 * @param udtFields the position of each UDT field that leads on from the column
 * @param storedType the type at the end of those fields
 * @param valueType the type of each value that the selector takes; for an entry, a tuple
 * @param longitude for a point, whose latitude this path leads to, the other coordinate
 */
public record ColumnPath(
    Column column,
    List<Integer> udtFields,
    Selector selector,
    DataType storedType,
    DataType valueType,
    @Nullable ColumnPath longitude) {
  public static ColumnPath of(TableShape shape, Expression expression) {
    if (expression.selector() != Selector.POINT) {
      return of(shape, expression.path(), expression.selector(), null);
    }
    ColumnPath longitude = of(shape, requireNonNull(expression.property()), Selector.POINT, null);
    return of(shape, expression.path(), Selector.POINT, longitude);
  }

  private static ColumnPath of(
      TableShape shape, String path, Selector selector, @Nullable ColumnPath longitude) {
    // A quoted column name may itself hold a dot.
    Column whole = shape.find(path);
    List<String> steps = whole != null ? List.of() : Splitter.on('.').splitToList(path);
    Column column = whole != null ? whole : shape.column(steps.get(0));
    DataType type = column.type();
    List<Integer> udtFields = new ArrayList<>();
    for (String step : Iterables.skip(steps, 1)) {
      if (!(type instanceof UserDefinedType udt)) {
        throw new InvalidInputException(
            path + " goes into a " + type.asCql(false, true) + ", which has no fields");
      }
      int position = Names.field(udt, step);
      udtFields.add(position);
      type = udt.getFieldTypes().get(position);
    }
    DataType selected = selectedType(type, selector);
    if (selected == null || (selector == Selector.PROPERTIES && !udtFields.isEmpty())) {
      throw new InvalidInputException(
          path
              + " is "
              + type.asCql(false, true)
              + ", which has no "
              + (selector == Selector.POINT ? "degrees" : Ascii.toLowerCase(selector.name())));
    }
    return new ColumnPath(column, udtFields, selector, type, selected, longitude);
  }

  private static @Nullable DataType selectedType(DataType stored, Selector selector) {
    List<DataType> inner = Serialized.innerTypes(stored);
    boolean map = stored instanceof MapType;
    return switch (selector) {
      case VALUE -> stored;
      case ELEMENTS -> Serialized.isCollection(stored) ? inner.get(inner.size() - 1) : null;
      case KEYS -> map ? inner.get(0) : null;
      case ENTRIES -> map ? DataTypes.tupleOf(inner.get(0), inner.get(1)) : null;
      case POINT -> isNumber(stored) ? Point.KEY_TYPE : null;
      case WORDS, SUBSTRINGS -> KeyEncoding.isText(stored) ? stored : null;
      case PROPERTIES ->
          map && inner.stream().allMatch(KeyEncoding::isText) ? DataTypes.BLOB : null;
    };
  }

  public static boolean isNumber(DataType type) {
    return List.of(
            DataTypes.DOUBLE,
            DataTypes.FLOAT,
            DataTypes.DECIMAL,
            DataTypes.VARINT,
            DataTypes.BIGINT,
            DataTypes.INT,
            DataTypes.SMALLINT,
            DataTypes.TINYINT)
        .contains(type);
  }

  public boolean isWholeColumn() {
    return selector == Selector.VALUE && udtFields.isEmpty();
  }

  /** Whether both take the same values from an entity. */
  public boolean readsSameAs(ColumnPath other) {
    return selector == other.selector
        && column.equals(other.column)
        && udtFields.equals(other.udtFields)
        && Objects.equals(longitude, other.longitude);
  }

  /** The value at the end of the path, before the selector is applied. */
  @Nullable ByteBuffer valueIn(Cells cells) {
    ByteBuffer value = cells.get(column);
    DataType type = column.type();
    for (int position : udtFields) {
      value = Iterables.get(Serialized.split(type, value), position, null);
      type = Serialized.innerTypes(type).get(position);
    }
    return value;
  }
}
