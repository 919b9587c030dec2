package io.widerow.internal.entity;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.widerow.error.InvalidInputException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the library knows of an entity table at one moment. The primary key's columns come first. A
 * column keeps its position in later shapes, and a dropped one leaves a gap.
 */
public final class TableShape {
  private final String keyspace;
  private final String table;
  private final String name;
  private final ImmutableList<Column> columns;
  private final ImmutableMap<String, Column> byName;
  private final ImmutableList<Column> primaryKey;
  private final int partitionKeySize;
  private final int gcGraceSeconds;
  private final int defaultTtl;
  private final Values values;
  private final ImmutableList<String> places;
  private final Set<String> masked;

  public TableShape(
      String keyspace,
      String table,
      List<Column> columns,
      int gcGraceSeconds,
      int defaultTtl,
      Values values) {
    this(
        keyspace,
        table,
        columns,
        gcGraceSeconds,
        defaultTtl,
        values,
        Lists.transform(columns, Column::name),
        Set.of());
  }

  /** {@code places} has the name of the column, present or dropped, at each position. */
  public TableShape(
      String keyspace,
      String table,
      List<Column> columns,
      int gcGraceSeconds,
      int defaultTtl,
      Values values,
      List<String> places,
      Set<String> masked) {
    this.places = ImmutableList.copyOf(places);
    this.masked = masked;
    this.keyspace = keyspace;
    this.table = table;
    this.name = keyspace + "." + table;
    this.columns = ImmutableList.copyOf(columns);
    this.byName = Maps.uniqueIndex(columns, Column::name);
    this.primaryKey = this.columns.subList(0, (int) columns.stream().filter(Column::isKey).count());
    this.partitionKeySize =
        (int) columns.stream().filter(c -> c.kind() == Column.Kind.PARTITION_KEY).count();
    this.gcGraceSeconds = gcGraceSeconds;
    this.defaultTtl = defaultTtl;
    this.values = values;
  }

  public TableShape withMasks(Set<String> names) {
    return new TableShape(
        keyspace, table, columns, gcGraceSeconds, defaultTtl, values, places, names);
  }

  /** Shapes are compared by identity on the hot paths; this compares their content. */
  public boolean describesSameAs(TableShape other) {
    return columns.equals(other.columns)
        && Lists.transform(columns, Column::type)
            .equals(Lists.transform(other.columns, Column::type))
        && Lists.transform(columns, Column::isDescending)
            .equals(Lists.transform(other.columns, Column::isDescending))
        && masked.equals(other.masked)
        && gcGraceSeconds == other.gcGraceSeconds
        && defaultTtl == other.defaultTtl;
  }

  /** The name of the column, present or dropped, at each position. */
  public List<String> places() {
    return places;
  }

  /** Whether a column of an earlier shape is still there under the same name. */
  public boolean has(Column column) {
    return column.equals(byName.get(column.name()));
  }

  public boolean isMasked(Column column) {
    return masked.contains(column.name());
  }

  /** Refuses a column whose real values the library may not see, and must not copy. */
  public void checkUnmasked(Column column) {
    if (isMasked(column)) {
      throw new InvalidInputException(
          "Column "
              + column.name()
              + " is masked, so Widerow can neither compare nor copy its values");
    }
  }

  public String keyspace() {
    return keyspace;
  }

  public String table() {
    return table;
  }

  public String cql() {
    return Names.qualified(keyspace, table);
  }

  public List<Column> columns() {
    return columns;
  }

  public List<Column> primaryKey() {
    return primaryKey;
  }

  public List<Column> partitionKey() {
    return primaryKey.subList(0, partitionKeySize);
  }

  public List<Column> clustering() {
    return primaryKey.subList(partitionKeySize, primaryKey.size());
  }

  public List<Column> regularColumns() {
    return columns.stream().filter(c -> c.kind() == Column.Kind.REGULAR).toList();
  }

  public int gcGraceSeconds() {
    return gcGraceSeconds;
  }

  public int defaultTtl() {
    return defaultTtl;
  }

  public Values values() {
    return values;
  }

  public @Nullable Column find(String name) {
    Column exact = byName.get(name);
    if (exact != null) {
      return exact;
    }
    int position = Names.indexOf(byName.keySet().asList(), name);
    return position < 0 ? null : columns.get(position);
  }

  public Column column(String name) {
    Column column = find(name);
    if (column == null) {
      throw new InvalidInputException(
          "Table " + this + " has no column " + name + "; it has " + byName.keySet());
    }
    return column;
  }

  /** Serialises a caller's value for {@code column}. An empty multi-cell value is a null. */
  public @Nullable ByteBuffer encode(Column column, @Nullable Object value) {
    return Containers.stored(column, values.encode(column.name(), column.type(), value));
  }

  /** The key of the entity whose primary key has these values, in order. */
  public EntityKey key(Object... parts) {
    if (parts.length != primaryKey.size()) {
      throw new InvalidInputException(
          "The primary key of "
              + this
              + " is "
              + Lists.transform(primaryKey, Column::name)
              + ", but "
              + parts.length
              + " values were given");
    }
    return EntityKey.of(this, keyPrefix(parts));
  }

  /** Serialises values for the leading columns of the primary key. */
  public List<ByteBuffer> keyPrefix(Object... parts) {
    List<ByteBuffer> encoded = new ArrayList<>(parts.length);
    for (int i = 0; i < parts.length; i++) {
      encoded.add(EntityKey.required(columns.get(i), encode(columns.get(i), parts[i])));
    }
    return encoded;
  }

  @Override
  public String toString() {
    return name;
  }
}
