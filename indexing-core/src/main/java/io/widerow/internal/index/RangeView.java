package io.widerow.internal.index;

import com.google.common.collect.ImmutableSortedMap;
import io.widerow.internal.index.RangeState.Phase;
import io.widerow.internal.key.Bytes;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where an index's rows are read and written, at one revision of the catalog. Immutable. */
public final class RangeView {
  public static final RangeView INITIAL =
      new RangeView(RangeState.INITIAL, RangeMap.EMPTY, List.of());

  private final RangeState state;
  private final RangeMap map;
  private final List<Transfer> transfers;
  private final ImmutableSortedMap<Bytes, Transfer> byStart;

  /** {@code map} is the one that the {@code transfers} of the move under way, if any, lead to. */
  public RangeView(RangeState state, RangeMap map, List<Transfer> transfers) {
    this.state = state;
    this.map = map;
    this.transfers = state.phase() == Phase.STABLE ? List.of() : transfers;
    ImmutableSortedMap.Builder<Bytes, Transfer> sorted = ImmutableSortedMap.naturalOrder();
    this.transfers.forEach(one -> sorted.put(one.partition().position(one.keys().from()), one));
    byStart = sorted.buildOrThrow();
  }

  public RangeState state() {
    return state;
  }

  public RangeMap map() {
    return map;
  }

  public List<Transfer> transfers() {
    return transfers;
  }

  public boolean isMoving() {
    return state.phase() != Phase.STABLE;
  }

  /** Whether every row of {@code partition} is stored under that partition's own name. */
  public boolean isUnmoved(LogicalPartition partition) {
    return !map.lists(partition);
  }

  /** The range to read {@code key} from, or with {@code below} the keys just below it. */
  public RangeMap.Range readRange(LogicalPartition partition, Bytes key, boolean below) {
    Transfer transfer =
        state.phase().compareTo(Phase.SWITCHED) < 0 ? transferAt(partition, key, below) : null;
    return transfer == null
        ? map.at(partition, key, below)
        : new RangeMap.Range(transfer.keys(), transfer.from());
  }

  /** The stored row that reads of a logical one go to. */
  public RowId readRow(RowId row) {
    LogicalPartition partition = new LogicalPartition(row.partition());
    return isUnmoved(partition) ? row : stored(row, readRange(partition, row.key(), false).id());
  }

  /**
   * The stored rows that a write of a logical one goes to.
   *
   * @param removes whether it is a delete or an invalidation. Those reach a new partition a phase
   *     before anything else, so that nothing put there can escape a client that is a phase behind.
   */
  public List<RowId> writtenRows(RowId row, boolean removes) {
    LogicalPartition partition = new LogicalPartition(row.partition());
    Transfer transfer = transferAt(partition, row.key(), false);
    if (transfer == null || state.phase() == Phase.DELETING) {
      return List.of(stored(row, map.idAt(partition, row.key())));
    }
    return state.phase() == Phase.PREPARING && !removes
        ? List.of(stored(row, transfer.from()))
        : List.of(stored(row, transfer.from()), stored(row, transfer.to()));
  }

  private @Nullable Transfer transferAt(LogicalPartition partition, Bytes key, boolean below) {
    if (byStart.isEmpty()) {
      return null;
    }
    Bytes position = partition.position(key);
    Map.Entry<Bytes, Transfer> start =
        below ? byStart.lowerEntry(position) : byStart.floorEntry(position);
    if (start == null || !start.getValue().partition().equals(partition)) {
      return null;
    }
    int order = key.compareTo(start.getValue().keys().to());
    return order < 0 || (below && order == 0) ? start.getValue() : null;
  }

  private static RowId stored(RowId row, long range) {
    return range == LogicalPartition.FIRST_RANGE
        ? row
        : new RowId(row.table(), new LogicalPartition(row.partition()).stored(range), row.key());
  }

  /**
   * Whether a stored row is the copy that the move under way writes and this view does not read.
   */
  public boolean isSecondCopy(RowId stored) {
    RowId row = stored.logical();
    Transfer transfer = transferAt(new LogicalPartition(row.partition()), row.key(), false);
    return transfer != null && !readRow(row).equals(stored);
  }
}
