package io.widerow.internal.index;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedMap;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The ranges of one index. A logical partition that has never been moved is not listed.
 *
 * @param starts the id of each range, by the {@link LogicalPartition#position} at which it starts
 */
public record RangeMap(ImmutableSortedMap<Bytes, Long> starts) {
  public static final RangeMap EMPTY = new RangeMap(ImmutableSortedMap.of());

  /** Ten billion rows need about a third of these. */
  public static final int MAX_RANGES = 1_000_000;

  /** Adjacent keys of a logical partition that are stored together. */
  public record Range(KeyRange keys, long id) {}

  /** The id of the range that holds {@code key}. */
  long idAt(LogicalPartition partition, Bytes key) {
    if (starts.isEmpty()) {
      return LogicalPartition.FIRST_RANGE;
    }
    Bytes position = partition.position(key);
    Map.Entry<Bytes, Long> start = starts.floorEntry(position);
    return start != null && areInOnePartition(start.getKey(), position)
        ? start.getValue()
        : LogicalPartition.FIRST_RANGE;
  }

  /** The range that holds {@code key}, or with {@code below} the keys just below it. */
  Range at(LogicalPartition partition, Bytes key, boolean below) {
    Bytes position = partition.position(key);
    Map.Entry<Bytes, Long> start =
        below ? starts.lowerEntry(position) : starts.floorEntry(position);
    return start != null && areInOnePartition(start.getKey(), position)
        ? range(partition, start)
        : new Range(partition.keys(), LogicalPartition.FIRST_RANGE);
  }

  private Range range(LogicalPartition partition, Map.Entry<Bytes, Long> start) {
    Bytes end = starts.higherKey(start.getKey());
    return new Range(
        new KeyRange(
            partition.keyAt(start.getKey()),
            end != null && areInOnePartition(start.getKey(), end)
                ? partition.keyAt(end)
                : partition.keys().to()),
        start.getValue());
  }

  private static boolean areInOnePartition(Bytes position, Bytes other) {
    return position
        .slice(0, LogicalPartition.DIGEST_BYTES)
        .equals(other.slice(0, LogicalPartition.DIGEST_BYTES));
  }

  /** Whether any part of {@code partition} has been moved. */
  public boolean lists(LogicalPartition partition) {
    return !starts.isEmpty() && starts.containsKey(partition.position(partition.prefix()));
  }

  /** The ranges of {@code partition} that meet {@code keys}, in order. */
  public List<Range> rangesOf(LogicalPartition partition, KeyRange keys) {
    KeyRange within = keys.intersect(partition.keys());
    if (within.isEmpty() || !lists(partition)) {
      return List.of(new Range(partition.keys(), LogicalPartition.FIRST_RANGE));
    }
    List<Range> ranges = new ArrayList<>();
    starts
        .subMap(
            requireNonNull(starts.floorKey(partition.position(within.from()))),
            partition.position(within.to()))
        .entrySet()
        .forEach(start -> ranges.add(range(partition, start)));
    return ranges;
  }

  /** The map once these transfers are done. They are in order within each logical partition. */
  public RangeMap after(List<Transfer> transfers) {
    TreeMap<Bytes, Long> changed = new TreeMap<>(starts);
    for (Transfer transfer : transfers) {
      LogicalPartition partition = transfer.partition();
      changed.putIfAbsent(partition.position(partition.prefix()), LogicalPartition.FIRST_RANGE);
      if (!transfer.keys().to().equals(partition.keys().to())) {
        changed.putIfAbsent(partition.position(transfer.keys().to()), transfer.from());
      }
      Bytes start = partition.position(transfer.keys().from());
      Map.Entry<Bytes, Long> previous = changed.lowerEntry(start);
      if (previous != null && previous.getValue() == transfer.to()) {
        changed.remove(start);
      } else {
        changed.put(start, transfer.to());
      }
    }
    return new RangeMap(ImmutableSortedMap.copyOfSorted(changed));
  }
}
