package io.widerow.internal.entity;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import org.jspecify.annotations.Nullable;

/** A column of an entity table, and its position in that table's {@link Cells}. */
public record Column(String name, DataType type, Kind kind, int position, boolean isDescending) {
  /** A column that is not a clustering column in descending order. */
  public Column(String name, DataType type, Kind kind, int position) {
    this(name, type, kind, position, false);
  }

  /** The column's role in the table. */
  public enum Kind {
    PARTITION_KEY,
    CLUSTERING,
    STATIC,
    REGULAR
  }

  public boolean isKey() {
    return kind == Kind.PARTITION_KEY || kind == Kind.CLUSTERING;
  }

  /** Whether Cassandra stores, and so merges, its elements or fields one by one. */
  public boolean isMultiCell() {
    return (type instanceof ListType list && !list.isFrozen())
        || (type instanceof SetType set && !set.isFrozen())
        || (type instanceof MapType map && !map.isFrozen())
        || (type instanceof UserDefinedType udt && !udt.isFrozen());
  }

  public String cql() {
    return Names.quote(name);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Column column
        && position == column.position
        && name.equals(column.name);
  }

  @Override
  public int hashCode() {
    return position;
  }
}
