package io.widerow.internal.maintenance;

import io.widerow.maintenance.TokenRange;
import java.util.function.DoubleConsumer;

/**
 * How a table is scanned.
 *
 * @param rowsPerSecond 0 for no limit
 */
record ScanOptions(
    TokenRange range, int parallelism, int pageSize, int rowsPerSecond, DoubleConsumer progress) {
  static final ScanOptions DEFAULT = new ScanOptions(TokenRange.ALL, 4, 500, 0, fraction -> {});

  ScanOptions within(TokenRange other) {
    return new ScanOptions(other, parallelism, pageSize, rowsPerSecond, progress);
  }

  ScanOptions reportingTo(DoubleConsumer other) {
    return new ScanOptions(range, parallelism, pageSize, rowsPerSecond, other);
  }

  ScanOptions limitedTo(int ranges, int rowsPerPage, int rate) {
    return new ScanOptions(range, ranges, rowsPerPage, rate, progress);
  }

  /** The options of one of several scans that share the progress equally. */
  ScanOptions step(int step, int steps) {
    return reportingTo(fraction -> progress.accept((step + fraction) / steps));
  }
}
