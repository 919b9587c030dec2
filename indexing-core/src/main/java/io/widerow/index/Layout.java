package io.widerow.index;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;

/**
 * How an index's rows are spread over partitions; {@code docs/layouts.md} says how to choose.
 *
 * @param size the partitions, characters or milliseconds that {@code kind} counts in; otherwise 0
 */
public record Layout(Kind kind, long size, int shards) {
  public static final int MAX_PARTITIONS_PER_SCAN = 4096;

  /** See the factory method of the same name. */
  public enum Kind {
    WIDE_ROW,
    BY_VALUE,
    HASHED,
    BUCKETED_BY_PREFIX,
    BUCKETED_BY_TIME
  }

  public Layout {
    boolean sized = kind != Kind.WIDE_ROW && kind != Kind.BY_VALUE;
    checkArgument(sized ? size > 0 : size == 0, "A %s layout cannot have size %s", kind, size);
    checkArgument(shards > 0, "Shards must be positive, not %s", shards);
    checkArgument(
        (kind == Kind.HASHED ? size : 1) <= MAX_PARTITIONS_PER_SCAN / shards,
        "Partitions times shards may be at most %s",
        MAX_PARTITIONS_PER_SCAN);
  }

  /** The whole index in one partition: any range in one read. For small indexes. */
  public static Layout wideRow() {
    return new Layout(Kind.WIDE_ROW, 0, 1);
  }

  /** A partition for each value of the leading parts, which every query must give. */
  public static Layout byValue() {
    return new Layout(Kind.BY_VALUE, 0, 1);
  }

  /** By a hash of the first part: equality reads one partition, a range merges them all. */
  public static Layout hashed(int partitions) {
    return new Layout(Kind.HASHED, partitions, 1);
  }

  /** A partition for each prefix of the first part that follows the leading ones. */
  public static Layout bucketedByPrefix(int characters) {
    return new Layout(Kind.BUCKETED_BY_PREFIX, characters, 1);
  }

  /**
   * A partition for each window of the timestamp, date or timeuuid that follows the leading parts.
   */
  public static Layout bucketedByTime(Duration window) {
    return new Layout(Kind.BUCKETED_BY_TIME, window.toMillis(), 1);
  }

  /**
   * Splits each partition by a hash of the entity's key, for hot values. Reads merge the shards.
   */
  public Layout sharded(int count) {
    return new Layout(kind, size, count);
  }

  public boolean isBucketed() {
    return kind == Kind.BUCKETED_BY_PREFIX || kind == Kind.BUCKETED_BY_TIME;
  }
}
