package io.widerow.internal.entity;

/**
 * When a non-null column was written, and the seconds left until its first and its last cell
 * expire. A single-cell column has one cell.
 */
public record CellTimes(long writtenAt, int firstExpiry, int lastExpiry) {
  public static final int FOREVER = Integer.MAX_VALUE;

  /**
   * Servers before 5.0 do not report a multi-cell column's times. Assume that it is as old as can
   * be, and may expire at once or never.
   */
  public static final CellTimes UNKNOWN = new CellTimes(Long.MIN_VALUE, 0, FOREVER);

  /** A cell with Cassandra's TTL, in which 0 means none. */
  public static CellTimes of(long writtenAt, int ttl) {
    int left = ttl == 0 ? FOREVER : ttl;
    return new CellTimes(writtenAt, left, left);
  }

  public CellTimes merge(CellTimes other) {
    return new CellTimes(
        Math.max(writtenAt, other.writtenAt),
        Math.min(firstExpiry, other.firstExpiry),
        Math.max(lastExpiry, other.lastExpiry));
  }
}
