package io.widerow.internal.write.announced;

import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.widerow.error.TooBusyException;
import io.widerow.internal.entity.CellTimes;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.Serialized;
import io.widerow.internal.store.Intent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The keys of every state that an entity can come to have, whichever of the open intents land and
 * whichever cells expire. Each key input has its possible values, and the states are all of their
 * combinations. A timestamp <em>beats</em> another if it is greater: a tie can go either way.
 */
public final class PossibleKeys {
  private static final long MAX_STATES = 1 << 16;

  private final BoundIndex index;
  private final EntityState entity;
  private final List<Intent> writers;
  private final @Nullable Change change;
  // The write that all these states follow. A conditional one may not apply, so it does not count.
  private final @Nullable Intent certain;
  private final boolean contested;
  private final List<Column> columns;
  private final List<List<Optional<ByteBuffer>>> values = new ArrayList<>();

  /** The states from now on. */
  public PossibleKeys(BoundIndex index, EntityState entity, List<Intent> open) {
    this(index, entity, open, null, null, false);
  }

  /**
   * The states once {@code change} has landed.
   *
   * @param contested whether a write at or above its timestamp may have landed before
   */
  PossibleKeys(
      BoundIndex index,
      EntityState entity,
      List<Intent> rivals,
      @Nullable Change change,
      @Nullable Intent own,
      boolean contested) {
    this.index = index;
    this.entity = entity;
    this.change = change;
    this.contested = contested;
    certain = own == null || own.conditional() ? null : own;
    writers = new ArrayList<>(rivals);
    if (own != null) {
      writers.add(own);
    }
    columns = List.copyOf(index.keyInputs());
    for (Column column : columns) {
      values.add(
          List.copyOf(
              !column.isMultiCell()
                  ? valuesOf(column)
                  : column.type() instanceof UserDefinedType type
                      ? UdtMixtures.of(index, column, type, valuesOf(column))
                      : collectionsOf(column)));
    }
  }

  long states() {
    long states = 1;
    for (List<?> ofColumn : values) {
      states = Math.min(states * ofColumn.size(), MAX_STATES + 1);
    }
    return states;
  }

  public Set<Bytes> keys(Lanes lanes) {
    if (states() > MAX_STATES) {
      throw new TooBusyException(
          "Too many writes to the columns of index " + index.name() + " race for one entity");
    }
    Set<Bytes> keys = new LinkedHashSet<>();
    if (mayExist()) {
      Cells cells = entity.cells().copy();
      for (List<Optional<ByteBuffer>> state : Lists.cartesianProduct(values)) {
        for (int i = 0; i < columns.size(); i++) {
          cells.set(columns.get(i), state.get(i).orElse(null));
        }
        keys.addAll(index.keys(cells, lanes));
      }
    }
    return keys;
  }

  private boolean mayExist() {
    boolean deleted = certain != null && certain.kind() == Change.Kind.DELETE && !contested;
    return (entity.exists() && !deleted)
        || writers.stream().anyMatch(writer -> writer.kind() != Change.Kind.DELETE);
  }

  /** For a column that is only ever written whole. */
  private Set<Optional<ByteBuffer>> valuesOf(Column column) {
    Set<Optional<ByteBuffer>> possible = new LinkedHashSet<>();
    ByteBuffer stored = entity.cells().get(column);
    long overwrittenAt = overwrittenAt(column);
    // One field's write time says nothing of another's.
    long storedAt = column.isMultiCell() ? Long.MIN_VALUE : times(column).writtenAt();
    for (Intent writer : writers) {
      if (writer.conditional() || writer.timestamp() >= Math.max(overwrittenAt, storedAt)) {
        for (Intent.Edit edit : Iterables.filter(writer.editsOf(column), Intent.Edit::hasValue)) {
          possible.add(Optional.ofNullable(edit.value()));
          if (writer.expires()) {
            possible.add(Optional.empty());
          }
        }
      }
    }
    if (overwrittenAt == Long.MIN_VALUE || !isBeaten(column)) {
      possible.add(Optional.ofNullable(stored));
      if (stored != null && times(column).firstExpiry() != CellTimes.FOREVER) {
        possible.add(Optional.empty());
      }
    }
    if (column.isMultiCell() && contested) {
      possible.add(Optional.empty());
    }
    return possible;
  }

  /**
   * More elements never give fewer keys, so one collection of all possible elements stands for its
   * subsets. Only the empty one differs. A map may have a key several times here.
   */
  private Set<Optional<ByteBuffer>> collectionsOf(Column column) {
    ByteBuffer kept = entity.cells().get(column);
    long overwrittenAt = overwrittenAt(column);
    boolean mayBeEmpty =
        kept != null
            && times(column).firstExpiry() != CellTimes.FOREVER
            && (overwrittenAt == Long.MIN_VALUE || !isBeaten(column));
    boolean applied = change != null && certain != null && isBeaten(column);
    if (change != null && applied) {
      kept = change.applyTo(entity, index.shape(), 0).cells().get(column);
    }
    mayBeEmpty |= kept == null;
    List<@Nullable ByteBuffer> items = new ArrayList<>(Serialized.split(column.type(), kept));
    for (Intent writer : writers) {
      if (writer.conditional() || writer.timestamp() >= overwrittenAt) {
        boolean own = writer.isSameAs(certain);
        for (Intent.Edit edit : writer.editsOf(column)) {
          boolean removes = edit.operation() == Change.Operation.REMOVE;
          boolean opaque = edit.operation() == Change.Operation.OPAQUE;
          mayBeEmpty |=
              removes || opaque || writer.expires() || !own || contested || edit.value() == null;
          if (!removes && !(own && applied && !opaque && writer.editsOf(column).size() == 1)) {
            items.addAll(Serialized.split(column.type(), edit.value()));
          }
        }
      }
    }
    Set<Optional<ByteBuffer>> possible = new LinkedHashSet<>();
    if (!items.isEmpty()) {
      possible.add(Optional.of(Serialized.join(column.type(), items)));
    }
    if (mayBeEmpty || items.isEmpty()) {
      possible.add(Optional.empty());
    }
    return possible;
  }

  /** The timestamp of the certain write, if that replaces all of the column. */
  private long overwrittenAt(Column column) {
    return certain != null && change != null && change.overwritesAll(Set.of(column))
        ? certain.timestamp()
        : Long.MIN_VALUE;
  }

  /** A null has no write time, nor has a collection on Cassandra 4.1. Then the ledger decides. */
  private boolean isBeaten(Column column) {
    long writtenAt = times(column).writtenAt();
    return certain != null
        && (writtenAt == Long.MIN_VALUE ? !contested : certain.timestamp() > writtenAt);
  }

  private CellTimes times(Column column) {
    return entity.times().getOrDefault(column, CellTimes.UNKNOWN);
  }
}
