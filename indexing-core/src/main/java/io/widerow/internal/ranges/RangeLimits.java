package io.widerow.internal.ranges;

/**
 * The sizes that decide moves, all derived from the most rows that a partition should hold. They
 * are <em>weights</em>: a row weighs its bytes, but at least a thousand, so that one number bounds
 * both the rows and the bytes of a partition.
 */
public record RangeLimits(int maxRows) {
  static final long ROW = 1000;
  // What Cassandra stores for a row besides its key and values.
  private static final int ROW_OVERHEAD = 50;

  /** The weight of a row whose key and covered values have so many bytes. */
  public static long weigh(long bytes) {
    return Math.max(ROW, bytes + ROW_OVERHEAD);
  }

  public boolean isOversized(long rows, long bytes) {
    return rows > maxRows || bytes > max();
  }

  long max() {
    return maxRows * ROW;
  }

  /** A range above this is split, which leaves room for the writes until that is noticed. */
  public long splitAt() {
    return max() * 64 / 100;
  }

  /** The most that a new range gets. */
  public long piece() {
    return max() * 40 / 100;
  }

  /** The most that a new range gets where keys rise or fall, since it will not grow. */
  long fullPiece() {
    return max() * 56 / 100;
  }

  /** A range below this is merged with neighbours that are too. */
  long small() {
    return max() * 8 / 100;
  }

  /** The precision of a survey. */
  long segment() {
    return Math.max(2 * ROW, max() / 200);
  }

  /** Fewer tombstones than this are never worth a move. */
  long fewTombstones() {
    return Math.max(8, maxRows / 400);
  }

  /** One in so many index rows that are written is counted. */
  int sampleRate() {
    return Math.max(1, maxRows / 3000);
  }

  /** A move takes on no further ranges above this, so that urgent ones do not wait long. */
  long move() {
    return 10 * max();
  }
}
