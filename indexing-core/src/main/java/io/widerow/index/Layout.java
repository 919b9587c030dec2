package io.widerow.index;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;

/**
 * How an index's rows are spread over partitions; {@code docs/layouts.md} describes each.
 *
 * @param kind what decides the partition of a key
 * @param size the partitions, characters or milliseconds that {@code kind} counts in; otherwise 0
 * @param shards how many pieces each partition is split into
 */
public record Layout(Kind kind, long size, int shards) {
  /** The most that hashed partitions times shards may come to. */
  public static final int MAX_PARTITIONS_PER_SCAN = 4096;

  /** What decides the partition of a key. */
  public enum Kind {
    /** See {@link Layout#wideRow}. */
    WIDE_ROW,
    /** See {@link Layout#byValue}. */
    BY_VALUE,
    /** See {@link Layout#hashed}. */
    HASHED,
    /** See {@link Layout#bucketedByPrefix}. */
    BUCKETED_BY_PREFIX,
    /** See {@link Layout#bucketedByTime}. */
    BUCKETED_BY_TIME,
    /** See {@link Layout#ranges}. */
    RANGES
  }

  /**
   * Checks the numbers.
   *
   * @param kind what decides the partition of a key
   * @param size what the kind counts in, or 0
   * @param shards how many pieces each partition is split into
   * @throws IllegalArgumentException if the size or the shards are out of range
   */
  public Layout {
    boolean sized = kind != Kind.WIDE_ROW && kind != Kind.BY_VALUE && kind != Kind.RANGES;
    checkArgument(sized ? size > 0 : size == 0, "A %s layout cannot have size %s", kind, size);
    checkArgument(shards > 0, "Shards must be positive, not %s", shards);
    checkArgument(
        (kind == Kind.HASHED ? size : 1) <= MAX_PARTITIONS_PER_SCAN / shards,
        "Partitions times shards may be at most %s",
        MAX_PARTITIONS_PER_SCAN);
  }

  /**
   * The default: ranges of keys that split, merge and shed their tombstones as the index is used. A
   * lookup or a page reads one partition at any size. After {@code partitionBy}, each value has a
   * partition of its own until it needs more.
   *
   * @return the layout
   */
  public static Layout ranges() {
    return new Layout(Kind.RANGES, 0, 1);
  }

  /**
   * Keeps the whole index in one partition, so any range is one read. It suits small indexes.
   *
   * @return the layout
   */
  public static Layout wideRow() {
    return new Layout(Kind.WIDE_ROW, 0, 1);
  }

  /**
   * Gives each value of the leading parts a partition. Every query must fix those parts.
   *
   * @return the layout
   */
  public static Layout byValue() {
    return new Layout(Kind.BY_VALUE, 0, 1);
  }

  /**
   * Spreads keys by a hash of the first part. Equality reads one partition, and a range merges them
   * all.
   *
   * @param partitions how many, from 1 to {@link #MAX_PARTITIONS_PER_SCAN}
   * @return the layout
   * @throws IllegalArgumentException if that number is out of range
   */
  public static Layout hashed(int partitions) {
    return new Layout(Kind.HASHED, partitions, 1);
  }

  /**
   * Gives a partition to each prefix of the text that follows the leading parts. A range over
   * several prefixes first reads a directory of them.
   *
   * @param characters the length of a prefix
   * @return the layout
   * @throws IllegalArgumentException if that length is not positive
   */
  public static Layout bucketedByPrefix(int characters) {
    return new Layout(Kind.BUCKETED_BY_PREFIX, characters, 1);
  }

  /**
   * Gives a partition to each window of the timestamp, date or timeuuid that follows the leading
   * parts. A range over several windows first reads a directory of them.
   *
   * @param window the length of a window
   * @return the layout
   * @throws IllegalArgumentException if the window is shorter than a millisecond
   */
  public static Layout bucketedByTime(Duration window) {
    return new Layout(Kind.BUCKETED_BY_TIME, window.toMillis(), 1);
  }

  /**
   * Splits each partition by a hash of the entity's key, for hot values. Every read merges all the
   * shards.
   *
   * @param count how many shards
   * @return a copy with that many shards
   * @throws IllegalArgumentException if the count is not positive, or passes {@link
   *     #MAX_PARTITIONS_PER_SCAN}
   */
  public Layout sharded(int count) {
    return new Layout(kind, size, count);
  }

  /** {@return whether partitions are by prefix or by time, and so are listed in a directory} */
  public boolean isBucketed() {
    return kind == Kind.BUCKETED_BY_PREFIX || kind == Kind.BUCKETED_BY_TIME;
  }
}
