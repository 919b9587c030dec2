package io.widerow.internal.entity;

import java.util.Map;
import java.util.Set;

/**
 * An entity as it was read, or as a write will leave it.
 *
 * @param times for each non-null column, if the read asked for them
 */
public record EntityState(boolean exists, Cells cells, Map<Column, CellTimes> times) {
  public static EntityState absent(TableShape shape, EntityKey key) {
    return new EntityState(false, Cells.of(shape, key), Map.of());
  }

  /** The latest write time among {@code columns}; the least long if all are null. */
  public long writtenAt(Set<Column> columns) {
    long latest = Long.MIN_VALUE;
    for (Column column : columns) {
      latest = Math.max(latest, times.getOrDefault(column, CellTimes.UNKNOWN).writtenAt());
    }
    return latest;
  }
}
