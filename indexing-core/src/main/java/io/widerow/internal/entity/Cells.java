package io.widerow.internal.entity;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The serialised values of one row by column. Whoever creates it fills it, and it is read-only
 * after that.
 */
public final class Cells {
  private @Nullable ByteBuffer[] values;

  public Cells(TableShape shape) {
    this(new ByteBuffer[shape.places().size()]);
  }

  private Cells(@Nullable ByteBuffer[] values) {
    this.values = values;
  }

  /** A row with nothing but its primary key. */
  public static Cells of(TableShape shape, EntityKey key) {
    Cells cells = new Cells(shape);
    for (int i = 0; i < key.values().size(); i++) {
      cells.values[i] = key.values().get(i);
    }
    return cells;
  }

  /** Null too for a column that was added after these cells were made. */
  public @Nullable ByteBuffer get(Column column) {
    return column.position() < values.length ? values[column.position()] : null;
  }

  public void set(Column column, @Nullable ByteBuffer value) {
    if (column.position() >= values.length) {
      values = Arrays.copyOf(values, column.position() + 1);
    }
    values[column.position()] = value;
  }

  public Cells copy() {
    return new Cells(values.clone());
  }

  public EntityKey key(TableShape shape) {
    List<ByteBuffer> key = new ArrayList<>(shape.primaryKey().size());
    for (Column column : shape.primaryKey()) {
      key.add(EntityKey.required(column, get(column)));
    }
    return EntityKey.of(shape, key);
  }
}
