package io.widerow.entity;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Maps a class of your own to a table's columns. It must be thread-safe. What it throws reaches the
 * caller of the write or the query.
 *
 * @param <T> the class of the entities
 */
public interface EntityMapper<T> {
  /**
   * Takes an entity apart for a save.
   *
   * @param entity the entity to save
   * @return the whole primary key and the columns to write, by name. A null clears its column, and
   *     a column that is left out keeps its value.
   */
  Map<String, ? extends @Nullable Object> toColumns(T entity);

  /**
   * Builds an entity. It is never called on a driver thread, so it may block.
   *
   * @param row the columns that {@link #columns} asks for
   * @return the entity
   */
  T fromRow(EntityRow row);

  /**
   * Says what to read. With fewer columns, more queries can be answered by a covering index alone.
   *
   * @return the columns that {@link #fromRow} needs; empty, the default, for all that the table has
   *     at the time
   */
  default List<String> columns() {
    return List.of();
  }
}
