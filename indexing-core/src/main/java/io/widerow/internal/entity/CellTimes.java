package io.widerow.internal.entity;

/**
 * When a non-null column was written, and the seconds left until its first and its last cell
 * expire. A single-cell column has one cell.
 */
public record CellTimes(long writtenAt, int firstExpiry, int lastExpiry) {
  public static final int FOREVER = Integer.MAX_VALUE;

  /** For a multi-cell column on a server that does not tell: the worst case both ways. */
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
