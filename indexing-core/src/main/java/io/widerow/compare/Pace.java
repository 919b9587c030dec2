package io.widerow.compare;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * How each contender is timed.
 *
 * @param concurrency operations in flight, from 1 to 512
 * @param warmUpMillis untimed running first; up to eight times this while speed still rises
 * @param rounds from 1 to 1,000
 * @param roundMillis the length of a round, up to an hour
 */
public record Pace(int concurrency, long warmUpMillis, int rounds, long roundMillis) {
  /** 16 operations in flight, a second of warm-up, and three rounds of a second. */
  public static final Pace DEFAULT = new Pace(16, 1000, 3, 1000);

  private static final long HOUR = 3_600_000;

  /**
   * Checks the numbers.
   *
   * @param concurrency operations in flight, from 1 to 512
   * @param warmUpMillis untimed running first; up to eight times this while speed still rises
   * @param rounds from 1 to 1,000
   * @param roundMillis the length of a round, up to an hour
   * @throws IllegalArgumentException if one is out of range
   */
  public Pace {
    checkArgument(
        concurrency >= 1 && concurrency <= 512,
        "Concurrency must be from 1 to 512, not %s",
        concurrency);
    checkArgument(rounds >= 1 && rounds <= 1000, "Rounds must be from 1 to 1000, not %s", rounds);
    checkArgument(
        roundMillis >= 1 && roundMillis <= HOUR,
        "A round must last from 1 ms to an hour, not %s ms",
        roundMillis);
    checkArgument(
        warmUpMillis >= 0 && warmUpMillis <= HOUR,
        "The warm-up must last from 0 to an hour, not %s ms",
        warmUpMillis);
  }
}
