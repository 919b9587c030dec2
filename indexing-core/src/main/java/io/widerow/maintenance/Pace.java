package io.widerow.maintenance;

import java.util.function.DoubleConsumer;

/**
 * How a table is scanned.
 *
 * @param rowsPerSecond 0 for no limit
 */
record Pace(
    TokenRange range, int parallelism, int pageSize, int rowsPerSecond, DoubleConsumer progress) {
  static final Pace DEFAULT = new Pace(TokenRange.ALL, 4, 500, 0, fraction -> {});

  Pace within(TokenRange other) {
    return new Pace(other, parallelism, pageSize, rowsPerSecond, progress);
  }

  Pace reportingTo(DoubleConsumer other) {
    return new Pace(range, parallelism, pageSize, rowsPerSecond, other);
  }

  Pace limitedTo(int ranges, int rowsPerPage, int rate) {
    return new Pace(range, ranges, rowsPerPage, rate, progress);
  }

  /** The pace of one of several scans that share the progress equally. */
  Pace step(int step, int steps) {
    return reportingTo(fraction -> progress.accept((step + fraction) / steps));
  }
}
