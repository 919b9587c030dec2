package io.widerow.internal.store;

import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.index.BoundIndex;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A ledger entry that announces a write which may still land.
 *
 * @param index the one index that it concerns, or {@link #ANY_INDEX}
 * @param openedAt the write time of its cell. It is the client's time and not the write's, so that
 *     the client can use one id again whatever timestamps its callers choose.
 * @param timestamp the write's; for a conditional write, which has none yet, the time of the call
 * @param expires whether the cells that it writes have a TTL
 * @param edits one for each regular column that it writes
 */
public record Intent(
    long index,
    long id,
    long openedAt,
    long timestamp,
    boolean conditional,
    Change.Kind kind,
    boolean expires,
    List<Edit> edits) {
  public static final long ANY_INDEX = 0;

  private static final List<Edit> NULLING = List.of(new Edit("", Change.Operation.SET, true, null));

  /** An assignment. It carries its value only if an index that the writer knew has keys from it. */
  public record Edit(
      String column, Change.Operation operation, boolean hasValue, @Nullable ByteBuffer value) {}

  /** The edits of {@code change}, with the values of {@code keyInputs}. */
  public static List<Edit> editsOf(Change change, Set<Column> keyInputs) {
    List<Edit> edits = new ArrayList<>(change.edits().size());
    for (Change.Edit edit : change.edits()) {
      if (edit.column().kind() == Column.Kind.REGULAR) {
        boolean valued = keyInputs.contains(edit.column());
        edits.add(
            new Edit(edit.column().name(), edit.operation(), valued, valued ? edit.value() : null));
      }
    }
    return edits;
  }

  /** Format 1 stored only a timestamp. Such an intent may write any column, as a delete does. */
  public static Intent ofFormat1(long index, long id, long timestamp) {
    return new Intent(index, id, timestamp, timestamp, false, Change.Kind.DELETE, false, List.of());
  }

  /** What it does to one column. A delete sets each to null. */
  public List<Edit> editsOf(Column column) {
    return kind == Change.Kind.DELETE
        ? NULLING
        : edits.stream().filter(edit -> edit.column.equals(column.name())).toList();
  }

  public boolean writes(Column column) {
    return !editsOf(column).isEmpty();
  }

  public boolean touches(BoundIndex other) {
    return other.followsExistence() || other.inputs().stream().anyMatch(this::writes);
  }

  /** Whether both are the same cell, as written and as read back. */
  public boolean isSameAs(@Nullable Intent other) {
    return other != null && index == other.index && id == other.id && openedAt == other.openedAt;
  }
}
