package io.widerow.entity;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Maps a class that is not a record to a table's columns. Must be thread-safe. */
public interface EntityMapper<T> {
  /**
   * The whole primary key and the columns to write. A null clears its column; one left out is kept.
   */
  Map<String, ? extends @Nullable Object> toColumns(T entity);

  T fromRow(EntityRow row);

  /** The columns that {@link #fromRow} needs. Empty, the default, means all of them. */
  default List<String> columns() {
    return List.of();
  }
}
