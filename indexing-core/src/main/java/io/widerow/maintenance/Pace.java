package io.widerow.maintenance;

import java.util.function.DoubleConsumer;

/**
 * How a table is scanned.
 *
 * @param rowsPerSecond 0 for no limit
 */
record Pace(TokenRange range, int parallelism, int rowsPerSecond, DoubleConsumer progress) {
  static final Pace DEFAULT = new Pace(TokenRange.ALL, 4, 0, fraction -> {});

  Pace within(TokenRange other) {
    return new Pace(other, parallelism, rowsPerSecond, progress);
  }

  Pace reportingTo(DoubleConsumer other) {
    return new Pace(range, parallelism, rowsPerSecond, other);
  }

  /** The pace of one of several scans that share the progress equally. */
  Pace step(int step, int steps) {
    return reportingTo(fraction -> progress.accept((step + fraction) / steps));
  }
}
