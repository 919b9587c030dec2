package io.widerow.internal.ranges;

import io.widerow.internal.index.RangeMap;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The live rows of one range, summed up in segments. The borders between segments are the places
 * where the range may be cut.
 */
record Survey(RangeMap.Range range, List<Segment> segments, long rows, long bytes) {
  /**
   * Adjacent keys.
   *
   * @param version that of its first row
   * @param hasTombstones whether it has enough of them to slow reads
   */
  record Segment(KeyRange keys, long weight, long version, boolean hasTombstones) {}

  long weight() {
    return segments.stream().mapToLong(Segment::weight).sum();
  }

  boolean hasTombstones() {
    return segments.stream().anyMatch(Segment::hasTombstones);
  }

  /** The same rows, known to lie among tombstones throughout. */
  Survey withTombstones() {
    return new Survey(
        range,
        segments.stream().map(one -> new Segment(one.keys, one.weight, one.version, true)).toList(),
        rows,
        bytes);
  }

  /** 1 if the keys were written in rising order, -1 if in falling order, and otherwise 0. */
  int direction() {
    int sum = 0;
    for (int i = 1; i < segments.size(); i++) {
      sum += Long.signum(Long.compare(segments.get(i).version, segments.get(i - 1).version));
    }
    return 4 * Math.abs(sum) > 3 * segments.size() ? Integer.signum(sum) : 0;
  }

  /**
   * Takes the rows in order. A boundary outlives the rows that it came from, so a segment ends at
   * the shortest separator of two rows in its second half, and never at one that is a whole key.
   */
  static final class Builder {
    private final RangeMap.Range range;
    private final long segmentWeight;
    private final List<Segment> segments = new ArrayList<>();
    private long rows;
    private long bytes;
    private long weight;
    private @Nullable Bytes previous;
    private Border start;
    private @Nullable Border best;
    private boolean hasTombstones;

    /** A place between two rows: the weight before it, and the version of the row after it. */
    private record Border(Bytes key, long weight, long version) {}

    Builder(RangeMap.Range range, long segmentWeight) {
      this.range = range;
      this.segmentWeight = segmentWeight;
      start = new Border(range.keys().from(), 0, Long.MIN_VALUE);
    }

    /** Notes tombstones around the latest row. */
    void addTombstones() {
      hasTombstones = true;
    }

    void add(Bytes key, long version, int size, long rowWeight) {
      if (previous != null && 2 * (weight - start.weight) >= segmentWeight) {
        int length = key.buffer().mismatch(previous.buffer()) + 1;
        if (length > 0 && length < key.length() && (best == null || length <= best.key.length())) {
          best = new Border(key.slice(0, length), weight, version);
        }
      }
      if (best != null && weight - start.weight >= segmentWeight) {
        endSegment(best);
      }
      previous = key;
      rows++;
      bytes += size;
      weight += rowWeight;
    }

    private void endSegment(Border end) {
      segments.add(
          new Segment(
              new KeyRange(start.key, end.key),
              end.weight - start.weight,
              start.version,
              hasTombstones));
      start = end;
      best = null;
      hasTombstones = false;
    }

    long weight() {
      return weight;
    }

    Survey build() {
      endSegment(new Border(range.keys().to(), weight, 0));
      return new Survey(range, List.copyOf(segments), rows, bytes);
    }
  }
}
