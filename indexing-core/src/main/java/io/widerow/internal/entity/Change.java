package io.widerow.internal.entity;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.key.Serialized;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a caller asks to be written to one entity.
 *
 * @param ttl in seconds; 0 for none
 * @param ttlIsDefault whether the table's default decides. No TTL is sent then, and {@code ttl} is
 *     only what that default was last known to be.
 */
public record Change(Kind kind, EntityKey key, List<Edit> edits, int ttl, boolean ttlIsDefault) {
  /** The most that one write may carry: half of Cassandra's default limit on a mutation. */
  public static final int MAX_BYTES = 8 << 20;

  /** A save also marks the row as existing, as an INSERT does. */
  public enum Kind {
    SAVE,
    UPDATE,
    DELETE
  }

  /** ADD and REMOVE take a collection: of keys, to remove from a map. */
  public enum Operation {
    SET,
    ADD,
    REMOVE,
    /**
     * A change that only the server can work out, in a caller's own statement. Its value has the
     * elements that it may add to a list, or the fields that it may set in a non-frozen UDT.
     */
    OPAQUE
  }

  /** One assignment. A column that is SET has no other. */
  public record Edit(Column column, Operation operation, @Nullable ByteBuffer value) {
    public static Edit set(Column column, @Nullable ByteBuffer value) {
      return new Edit(column, Operation.SET, value);
    }

    /** One ADD or REMOVE with the operands of both. */
    public Edit and(Edit later) {
      DataType type =
          operation == Operation.REMOVE && column.type() instanceof MapType map
              ? DataTypes.setOf(map.getKeyType())
              : column.type();
      List<@Nullable ByteBuffer> operands = new ArrayList<>(Serialized.split(type, value));
      operands.addAll(Serialized.split(type, later.value));
      return new Edit(column, operation, Containers.join(type, operands));
    }
  }

  public Change {
    long bytes = 0;
    for (Edit edit : edits) {
      bytes += edit.value == null ? 0 : edit.value.remaining();
    }
    if (bytes > MAX_BYTES) {
      throw new InvalidInputException(
          "The write holds " + bytes + " bytes; the limit is " + MAX_BYTES);
    }
  }

  public Change(Kind kind, EntityKey key, List<Edit> edits, int ttl) {
    this(kind, key, edits, ttl, false);
  }

  public static Change delete(EntityKey key) {
    return new Change(Kind.DELETE, key, List.of(), 0);
  }

  public Change withTtl(int seconds) {
    return new Change(kind, key, edits, seconds);
  }

  /** The size of the values that it carries. */
  public long bytes() {
    long bytes = key.encoded().length();
    for (Edit edit : edits) {
      bytes += edit.value() == null ? 0 : edit.value().remaining();
    }
    return bytes;
  }

  public Change withDefaultTtl() {
    return new Change(kind, key, edits, ttl, true);
  }

  public boolean touchesAny(Set<Column> columns) {
    for (Edit edit : edits) {
      if (columns.contains(edit.column)) {
        return true;
      }
    }
    return kind == Kind.DELETE;
  }

  public boolean overwritesAll(Set<Column> columns) {
    int overwritten = 0;
    for (Edit edit : edits) {
      overwritten += edit.operation == Operation.SET && columns.contains(edit.column) ? 1 : 0;
    }
    return kind == Kind.DELETE || overwritten == columns.size();
  }

  /** The entity as this change alone would leave it. Any write but a delete may make it exist. */
  public EntityState alone(TableShape shape) {
    EntityState state = applyTo(EntityState.absent(shape, key), shape, 0);
    return new EntityState(kind != Kind.DELETE, state.cells(), state.times());
  }

  /** Appending to a list twice adds twice, whatever the timestamp. */
  public boolean isIdempotent() {
    return edits.stream()
        .noneMatch(
            edit -> edit.operation == Operation.ADD && edit.column.type() instanceof ListType);
  }

  /** The entity after this change, if it wins over all of {@code before}. */
  public EntityState applyTo(EntityState before, TableShape shape, long timestamp) {
    if (kind == Kind.DELETE) {
      return EntityState.absent(shape, key);
    }
    Cells cells = before.cells().copy();
    Map<Column, CellTimes> times = new HashMap<>(before.times());
    CellTimes written = CellTimes.of(timestamp, ttl);
    boolean exists = before.exists() || kind == Kind.SAVE;
    for (Edit edit : edits) {
      Column column = edit.column;
      if (edit.operation == Operation.OPAQUE) {
        continue;
      }
      ByteBuffer value =
          edit.operation == Operation.SET ? edit.value : Containers.edit(edit, cells.get(column));
      cells.set(column, value);
      if (value == null) {
        times.remove(column);
      } else if (edit.operation == Operation.SET) {
        times.put(column, written);
      } else if (edit.operation == Operation.ADD) {
        times.merge(column, written, CellTimes::merge);
      }
      exists |= value != null && column.kind() == Column.Kind.REGULAR;
    }
    return new EntityState(exists, cells, times);
  }
}
