package io.widerow.compare;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.data.UdtValue;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.google.common.geometry.S2LatLng;
import io.widerow.error.InvalidInputException;
import io.widerow.index.KeyPart;
import io.widerow.internal.index.ColumnPath;
import io.widerow.internal.key.Point;
import io.widerow.internal.key.TextFolding;
import io.widerow.internal.key.Words;
import io.widerow.query.Expression.Selector;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A key part resolved against the schema. It evaluates decoded rows, apart from the library's own
 * key encoding, so that it can judge the library's answers.
 */
record ResolvedPart(KeyPart part, ColumnPath path) {
  static ResolvedPart of(Schema schema, KeyPart part) {
    if (part.selector() == Selector.PROPERTIES) {
      throw new InvalidInputException(
          "The properties of documents have no native index to compare with");
    }
    return new ResolvedPart(part, ColumnPath.of(schema.shape(), part));
  }

  String column() {
    return path.column().name();
  }

  /** The path into a UDT. */
  List<Integer> fields() {
    return path.udtFields();
  }

  /** The type at the end of that path. */
  DataType holder() {
    return path.storedType();
  }

  boolean isWholeColumn() {
    return path.isWholeColumn();
  }

  boolean isPoint() {
    return part.selector() == Selector.POINT;
  }

  boolean isSubstrings() {
    return part.selector() == Selector.SUBSTRINGS;
  }

  /** Substrings are searched in the one text. */
  boolean hasOneValue() {
    return part.selector() == Selector.VALUE || isPoint() || isSubstrings();
  }

  /** A point's latitude and longitude, each as a part of its own. */
  List<ResolvedPart> coordinates(Schema schema) {
    return Stream.of(part.path(), requireNonNull(part.property()))
        .map(coordinate -> of(schema, KeyPart.asc(coordinate)))
        .toList();
  }

  boolean folds() {
    return part.ignoresCase() || part.ignoresAccents();
  }

  /** Whether both take the same thing from a row, however they then fold and sort it. */
  boolean selectsAs(ResolvedPart other) {
    return path.readsSameAs(other.path);
  }

  boolean isSameAs(ResolvedPart other) {
    return selectsAs(other)
        && part.ignoresCase() == other.part.ignoresCase()
        && part.ignoresAccents() == other.part.ignoresAccents();
  }

  /** The type of each value; for an entry, a tuple. */
  DataType type() {
    return path.valueType();
  }

  /** Folded, and without nulls. */
  List<Object> valuesIn(Function<String, @Nullable Object> row) {
    Object value = valueAt(path, row);
    if (value == null) {
      return List.of();
    } else if (isPoint()) {
      double latitude = Point.degrees((Number) value);
      return valueAt(requireNonNull(path.longitude()), row) instanceof Number longitude
              && Math.abs(latitude) <= 90
              && Double.isFinite(longitude.doubleValue())
          ? List.of(S2LatLng.fromDegrees(latitude, Point.degrees(longitude)).normalized())
          : List.of();
    } else if (hasOneValue()) {
      return List.of(fold(value));
    }
    Collection<?> many =
        switch (part.selector()) {
          case WORDS -> Words.of((String) value);
          case KEYS -> ((Map<?, ?>) value).keySet();
          case ENTRIES ->
              ((Map<?, ?>) value)
                  .entrySet().stream()
                      .map(entry -> ((TupleType) type()).newValue(entry.getKey(), entry.getValue()))
                      .toList();
          default -> value instanceof Map<?, ?> map ? map.values() : (Collection<?>) value;
        };
    return many.stream().map(this::fold).distinct().toList();
  }

  private static @Nullable Object valueAt(ColumnPath path, Function<String, @Nullable Object> row) {
    Object value = row.apply(path.column().name());
    for (int field : path.udtFields()) {
      value = value instanceof UdtValue udt && !udt.isNull(field) ? udt.getObject(field) : null;
    }
    return value;
  }

  Object fold(Object value) {
    return folds() && value instanceof String text
        ? TextFolding.fold(text, part.ignoresCase(), part.ignoresAccents())
        : value;
  }
}
