package io.widerow.compare;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The words and numbers that every form of a report shares. */
final class ReportFormat {
  static final List<String> HEADINGS =
      List.of("ops/s", "slowest to fastest round", "p50 ms", "p99 ms", "requests", "nodes");

  private ReportFormat() {}

  static String number(@Nullable Double value) {
    return value == null
        ? "-"
        : String.format(Locale.ROOT, value >= 100 ? "%,.0f" : value >= 10 ? "%.1f" : "%.2f", value);
  }

  static String mebibytes(long bytes) {
    return number(bytes / 1048576.0) + " MiB";
  }

  /** One cell for each of {@link #HEADINGS}. */
  static List<String> cells(Timing timing, @Nullable Integer nodes) {
    return List.of(
        number(timing.perSecond()),
        number(timing.slowest()) + " to " + number(timing.fastest()),
        number(timing.p50Millis()),
        number(timing.p99Millis()),
        number(timing.requests()),
        Objects.toString(nodes, "-"));
  }

  static String whyNotTimed(Report.Result result) {
    return result.status().name().toLowerCase(Locale.ROOT).replace('_', ' ') + ": " + result.note();
  }

  static String conditions(Report report) {
    return String.format(
        Locale.ROOT,
        "%,d rows, %d %s, %s, %d in flight, %d alternating rounds of %d ms, %s",
        report.rows(),
        report.nodes(),
        report.nodes() == 1 ? "node" : "nodes",
        report.consistency(),
        report.pace().concurrency(),
        report.pace().rounds(),
        report.pace().roundMillis(),
        report.bytes().isEmpty() ? "not flushed" : "flushed");
  }

  static String race(Report.Race race) {
    return race.wrongAnswers() + " wrong answers after races on " + race.entities() + " rows";
  }
}
