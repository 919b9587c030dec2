package io.widerow.compare;

import com.datastax.oss.driver.api.core.data.UdtValue;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.google.common.base.Splitter;
import io.widerow.error.InvalidInputException;
import io.widerow.index.KeyPart;
import io.widerow.internal.entity.Names;
import io.widerow.internal.key.TextFolding;
import io.widerow.internal.key.Words;
import io.widerow.query.Expression.Selector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A key part resolved against the schema. It evaluates decoded rows, apart from the library's own
 * key encoding, so that it can judge the library's answers.
 *
 * @param fields the path into a UDT
 * @param holder the type at the end of that path
 */
record ResolvedPart(KeyPart part, String column, List<Integer> fields, DataType holder) {
  static ResolvedPart of(Schema schema, KeyPart part) {
    if (part.selector() == Selector.PROPERTIES) {
      throw new InvalidInputException(
          "The properties of documents have no native index to compare with");
    }
    List<String> path =
        Names.indexOf(schema.columns(), part.path()) >= 0
            ? List.of(part.path())
            : Splitter.on('.').splitToList(part.path());
    int position = Names.indexOf(schema.columns(), path.get(0));
    if (position < 0) {
      throw new InvalidInputException(
          "There is no column " + part.path() + "; the table has " + schema.columns());
    }
    String column = schema.columns().get(position);
    DataType type = schema.type(column);
    List<Integer> fields = new ArrayList<>();
    for (String name : path.subList(1, path.size())) {
      if (!(type instanceof UserDefinedType udt)) {
        throw new InvalidInputException(part.path() + " leads into a value that has no fields");
      }
      int field = Names.field(udt, name);
      fields.add(field);
      type = udt.getFieldTypes().get(field);
    }
    return new ResolvedPart(part, column, fields, type);
  }

  boolean isWholeColumn() {
    return fields.isEmpty() && part.selector() == Selector.VALUE;
  }

  boolean folds() {
    return part.ignoresCase() || part.ignoresAccents();
  }

  /** Whether both take the same thing from a row, however they then fold and sort it. */
  boolean selectsAs(ResolvedPart other) {
    return column.equals(other.column)
        && fields.equals(other.fields)
        && part.selector() == other.part.selector();
  }

  boolean isSameAs(ResolvedPart other) {
    return selectsAs(other)
        && part.ignoresCase() == other.part.ignoresCase()
        && part.ignoresAccents() == other.part.ignoresAccents();
  }

  /** The type of each value; for an entry, a tuple. */
  DataType type() {
    if (part.selector() == Selector.VALUE) {
      return holder;
    } else if (holder instanceof MapType map) {
      return switch (part.selector()) {
        case KEYS -> map.getKeyType();
        case ENTRIES -> DataTypes.tupleOf(map.getKeyType(), map.getValueType());
        default -> map.getValueType();
      };
    }
    return holder instanceof com.datastax.oss.driver.api.core.type.ContainerType container
        ? container.getElementType()
        : holder;
  }

  /** Folded, and without nulls. */
  List<Object> valuesIn(Function<String, @Nullable Object> row) {
    Object value = row.apply(column);
    for (int field : fields) {
      value = value instanceof UdtValue udt && !udt.isNull(field) ? udt.getObject(field) : null;
    }
    if (value == null) {
      return List.of();
    } else if (part.selector() == Selector.VALUE) {
      return List.of(fold(value));
    }
    Collection<?> many =
        switch (part.selector()) {
          case WORDS -> Words.of((String) value);
          case KEYS -> ((Map<?, ?>) value).keySet();
          case ENTRIES ->
              ((Map<?, ?>) value)
                  .entrySet().stream()
                      .map(
                          entry ->
                              ((com.datastax.oss.driver.api.core.type.TupleType) type())
                                  .newValue(entry.getKey(), entry.getValue()))
                      .toList();
          default -> value instanceof Map<?, ?> map ? map.values() : (Collection<?>) value;
        };
    return many.stream().map(this::fold).distinct().toList();
  }

  Object fold(Object value) {
    return folds() && value instanceof String text
        ? TextFolding.fold(text, part.ignoresCase(), part.ignoresAccents())
        : value;
  }
}
