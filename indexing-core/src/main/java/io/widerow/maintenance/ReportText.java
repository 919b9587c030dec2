package io.widerow.maintenance;

import com.google.common.base.Ascii;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Formatting that the results share in their {@code toString()}. */
final class ReportText {
  private static final int LONGEST = 200;

  private ReportText() {}

  static String time(long micros) {
    return micros + " (" + Instant.EPOCH.plus(micros, ChronoUnit.MICROS) + ")";
  }

  static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  static String shortened(String text) {
    return Ascii.truncate(text, LONGEST, "...");
  }
}
