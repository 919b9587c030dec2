package io.widerow.internal.index;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;

/**
 * A partition as {@link Placement} names it. In a layout with ranges it starts as one stored
 * partition of the same name, and parts of it then move to partitions whose names end in the id of
 * a range.
 */
public record LogicalPartition(Bytes name) {
  /** The id of the range that is stored under the logical partition's own name. */
  public static final long FIRST_RANGE = 0;

  static final int DIGEST_BYTES = 16;
  private static final int BODY = Long.BYTES + 1;
  private static final int SHARD_BYTES = 2;

  /** Whether {@code partition} is a logical partition that may be cut into ranges. */
  public static boolean isRanged(Bytes partition) {
    return hasTag(partition, Placement.RANGED, SHARD_BYTES);
  }

  private static boolean isMoved(Bytes stored) {
    return hasTag(stored, Placement.MOVED, SHARD_BYTES + Long.BYTES);
  }

  private static boolean hasTag(Bytes partition, int tag, int suffixBytes) {
    return partition.length() >= BODY + suffixBytes && partition.at(Long.BYTES) == tag;
  }

  /** The logical partition that a stored one is a part of, in any layout. */
  public static LogicalPartition of(Bytes stored) {
    return new LogicalPartition(
        isMoved(stored)
            ? tagged(stored.slice(0, stored.length() - Long.BYTES), Placement.RANGED)
            : stored);
  }

  /** The id of the range that a stored partition holds. */
  public static long rangeOf(Bytes stored) {
    return isMoved(stored) ? stored.buffer().getLong(stored.length() - Long.BYTES) : FIRST_RANGE;
  }

  /** The id of the index that a logical or stored partition belongs to. */
  public static long indexOf(Bytes partition) {
    return partition.buffer().getLong(0);
  }

  /** The name of the partition that stores one of its ranges. */
  public Bytes stored(long range) {
    return range == FIRST_RANGE
        ? name
        : tagged(name, Placement.MOVED).concat(Bytes.wrap(Longs.toByteArray(range)));
  }

  private static Bytes tagged(Bytes partition, int tag) {
    byte[] bytes = partition.toArray();
    bytes[Long.BYTES] = (byte) tag;
    return Bytes.wrap(bytes);
  }

  /** The encoded leading parts, which all of its keys start with. */
  public Bytes prefix() {
    return name.slice(BODY, name.length() - SHARD_BYTES);
  }

  /** The keys that it can hold. */
  public KeyRange keys() {
    return KeyRange.ALL.under(prefix());
  }

  /**
   * Where one of its keys lies in a {@link RangeMap}. A digest stands for the leading parts, so
   * that the map does not keep a value after its entities are gone.
   */
  Bytes position(Bytes key) {
    byte[] digest = Hashing.sha256().hashBytes(name.buffer()).asBytes();
    return Bytes.wrap(digest)
        .slice(0, DIGEST_BYTES)
        .concat(key.from(Math.min(key.length(), name.length() - BODY - SHARD_BYTES)));
  }

  /** The inverse of {@link #position}. */
  Bytes keyAt(Bytes position) {
    return prefix().concat(position.from(DIGEST_BYTES));
  }
}
