package io.widerow.internal.entity;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The serialised values of one row by column. Filled by its maker, and read-only after that. */
public final class Cells {
  private final @Nullable ByteBuffer[] values;

  public Cells(TableShape shape) {
    this(new ByteBuffer[shape.columns().size()]);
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

  public @Nullable ByteBuffer get(Column column) {
    return values[column.position()];
  }

  public void set(Column column, @Nullable ByteBuffer value) {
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
