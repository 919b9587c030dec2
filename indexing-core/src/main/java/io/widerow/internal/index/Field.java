package io.widerow.internal.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.MapType;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.error.InvalidInputException;
import io.widerow.index.KeyPart;
import io.widerow.internal.entity.Ceiling;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.Decoders;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.Span.Cut;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.DynamicEncoding;
import io.widerow.internal.key.KeyEncoding;
import io.widerow.internal.key.KeyReader;
import io.widerow.internal.key.Point;
import io.widerow.internal.key.Serialized;
import io.widerow.internal.key.TextFolding;
import io.widerow.internal.key.Words;
import io.widerow.query.Expression;
import io.widerow.query.Expression.Selector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@link KeyPart} bound to a table: it turns rows and callers' values into ascending keys. */
public final class Field {
  private final TableShape shape;
  private final KeyPart part;
  private final ColumnPath path;
  private final DataType valueType;

  public Field(TableShape shape, Expression expression) {
    this.shape = shape;
    part = KeyPart.of(expression);
    path = ColumnPath.of(shape, part);
    columns().forEach(shape::checkUnmasked);
    valueType = path.valueType();
    if (!KeyEncoding.isOrderable(valueType)) {
      throw unfit("is " + valueType.asCql(false, true) + ", which has no order");
    }
    if (isFolded() && !KeyEncoding.isText(valueType)) {
      throw unfit("is not text, so it has no case or accents to ignore");
    }
  }

  public KeyPart part() {
    return part;
  }

  public Column column() {
    return path.column();
  }

  /** Both of a point's; otherwise just {@link #column}. */
  public Stream<Column> columns() {
    ColumnPath longitude = path.longitude();
    return longitude == null ? Stream.of(column()) : Stream.of(column(), longitude.column());
  }

  public DataType valueType() {
    return valueType;
  }

  public boolean isMultiValued() {
    return part.selector() != Selector.VALUE && part.selector() != Selector.POINT;
  }

  /** Whether its keys serve a search, and are no values to compare or to sort by. */
  public boolean isSearchOnly() {
    return part.selector() == Selector.SUBSTRINGS || part.selector() == Selector.POINT;
  }

  public boolean isDocument() {
    return part.selector() == Selector.PROPERTIES;
  }

  public boolean isWholeColumn() {
    return path.isWholeColumn();
  }

  public boolean isNeverNull() {
    return column().isKey() && isWholeColumn();
  }

  /** Whether both take the same values from an entity, before case and accents are dealt with. */
  public boolean readsSameAs(Field other) {
    return path.readsSameAs(other.path);
  }

  /** Whether both give the same ascending keys. */
  public boolean encodesSameAs(Field other) {
    return readsSameAs(other)
        && part.ignoresCase() == other.part.ignoresCase()
        && part.ignoresAccents() == other.part.ignoresAccents();
  }

  /** The lanes that hold this field's keys. */
  public Lanes lanes() {
    return !isDocument() || part.property() == null
        ? Lanes.ALL
        : new Lanes(Set.of(Lanes.of(part.property())));
  }

  /** The keys of this field's values in {@code cells}; none for a null. May repeat. */
  public List<Bytes> keys(Cells cells, Lanes lanes) {
    ByteBuffer value = path.valueIn(cells);
    if (value == null) {
      return List.of();
    }
    return switch (part.selector()) {
      case VALUE -> List.of(key(value));
      case WORDS -> Words.of(text(value)).stream().map(word -> key(utf8(word))).toList();
      case ELEMENTS ->
          entries(value).stream().map(entry -> key(entry.get(entry.size() - 1))).toList();
      case KEYS -> entries(value).stream().map(entry -> key(entry.get(0))).toList();
      case ENTRIES ->
          entries(value).stream().map(entry -> key(Serialized.join(valueType, entry))).toList();
      case PROPERTIES -> leafKeys(value, lanes);
      case SUBSTRINGS -> TextSearch.keysOf(text(folded(value)));
      case POINT -> Stream.ofNullable(pointIn(cells)).map(Point::key).toList();
    };
  }

  /** The value at the path as Java has it, before the selector is applied. */
  public @Nullable Object valueIn(Cells cells) {
    return valueIn(path, cells);
  }

  private @Nullable Object valueIn(ColumnPath at, Cells cells) {
    return shape.values().decoders().of(at.storedType(), Object.class).decode(at.valueIn(cells));
  }

  @Nullable Point pointIn(Cells cells) {
    return valueIn(cells) instanceof Number latitude
            && valueIn(requireNonNull(path.longitude()), cells) instanceof Number longitude
        ? Point.of(Point.degrees(latitude), Point.degrees(longitude))
        : null;
  }

  public @Nullable String foldedTextIn(Cells cells) {
    ByteBuffer value = path.valueIn(cells);
    return value == null ? null : text(folded(value));
  }

  String foldedText(Object given) {
    return text(folded(serialized(given)));
  }

  double number(Object given) {
    ByteBuffer value = requireNonNull(shape.values().encode(part.path(), DataTypes.DOUBLE, given));
    return value.getDouble(value.position());
  }

  private List<List<@Nullable ByteBuffer>> entries(ByteBuffer collection) {
    return Lists.partition(
        Serialized.split(path.storedType(), collection),
        path.storedType() instanceof MapType ? 2 : 1);
  }

  private List<Bytes> leafKeys(ByteBuffer properties, Lanes lanes) {
    List<Bytes> keys = new ArrayList<>();
    for (List<@Nullable ByteBuffer> entry : entries(properties)) {
      String name = text(entry.get(0));
      if (lanes.contains(Lanes.of(name))) {
        Documents.forEachLeaf(
            name,
            Documents.read(text(entry.get(1))),
            (property, leaf) -> keys.add(pathKey(property).concat(DynamicEncoding.encode(leaf))));
      }
    }
    return keys;
  }

  /** What all keys of this field start with: for a document's property, its path. */
  Bytes head() {
    return !isDocument() || part.property() == null ? Bytes.EMPTY : pathKey(part.property());
  }

  /** The key of a caller's value, which is rounded as a write would round it. */
  public Bytes keyOf(Object value) {
    return isDocument()
        ? head().concat(DynamicEncoding.encode(Documents.leaf(Documents.of(value))))
        : key(serialized(value));
  }

  /** The place among this field's keys just before, or just after, a bound. */
  Cut cutAt(Object bound, boolean after) {
    if (isDocument() || KeyEncoding.isText(valueType)) {
      return new Cut(keyOf(bound), after);
    }
    Ceiling ceiling = shape.values().ceiling(part.path(), valueType, bound);
    return ceiling.value() == null
        ? Cut.after(Bytes.EMPTY)
        : new Cut(key(ceiling.value()), after && ceiling.isExact());
  }

  /** What the keys of all values that start with {@code start} start with. */
  Bytes prefixOf(Object start) {
    Object leaf = isDocument() ? Documents.leaf(Documents.of(start)) : null;
    if (leaf instanceof String || leaf instanceof ByteBuffer) {
      return head().concat(DynamicEncoding.prefix(leaf));
    } else if (isDocument()
        || !(KeyEncoding.isText(valueType) || valueType.equals(DataTypes.BLOB))) {
      throw unfit("can have a prefix only as text or bytes");
    }
    return KeyEncoding.prefix(folded(serialized(start)));
  }

  /** Reads this field's part of an index key, as a Java value. */
  public @Nullable Object read(KeyReader in) {
    if (isDocument()) {
      return Arrays.asList(readPath(in), DynamicEncoding.decode(in));
    }
    return shape
        .values()
        .decoders()
        .of(valueType, Object.class)
        .decode(KeyEncoding.decode(valueType, in, part.isDescending()));
  }

  /** Skips this field's part, or a document's path, and tells whether it had a value. */
  @CanIgnoreReturnValue
  public boolean skip(KeyReader in) {
    return KeyEncoding.decode(valueType, in, part.isDescending()) != null;
  }

  static String readPath(KeyReader in) {
    return text(KeyEncoding.decode(DataTypes.TEXT, in, false));
  }

  private ByteBuffer serialized(Object value) {
    // Text and ascii have the same keys, so an ascii column can be compared with any text.
    DataType type =
        valueType.equals(DataTypes.ASCII) && value instanceof String ? DataTypes.TEXT : valueType;
    ByteBuffer serialized = shape.values().encode(part.path(), type, value);
    if (serialized == null) {
      throw unfit("is compared with null; use isNull()");
    }
    return serialized;
  }

  private Bytes key(@Nullable ByteBuffer value) {
    return KeyEncoding.encode(valueType, value == null ? null : folded(value), false);
  }

  public boolean isFolded() {
    return part.ignoresCase() || part.ignoresAccents();
  }

  private ByteBuffer folded(ByteBuffer value) {
    return isFolded()
        ? utf8(TextFolding.fold(text(value), part.ignoresCase(), part.ignoresAccents()))
        : value;
  }

  private static Bytes pathKey(String path) {
    return KeyEncoding.encode(DataTypes.TEXT, utf8(path), false);
  }

  static String text(@Nullable ByteBuffer value) {
    return requireNonNull(Decoders.text(value));
  }

  private static ByteBuffer utf8(String text) {
    return ByteBuffer.wrap(text.getBytes(UTF_8));
  }

  private InvalidInputException unfit(String reason) {
    return new InvalidInputException(part.path() + " " + reason);
  }
}
