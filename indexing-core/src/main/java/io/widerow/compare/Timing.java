package io.widerow.compare;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.Quantiles;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One contender's speed at one operation.
 *
 * @param rounds operations per second in each round
 * @param p50Millis the median latency; null for bulk work, which has no latency of its own
 * @param p99Millis the 99th percentile of latency; null for bulk work
 * @param requests client requests per operation, background ones included
 */
public record Timing(
    List<Double> rounds, @Nullable Double p50Millis, @Nullable Double p99Millis, double requests) {
  /** Below this, a difference is not worth a change of design. */
  private static final double MARGIN = 1.2;

  /**
   * Copies the rounds.
   *
   * @param rounds operations per second in each round
   * @param p50Millis the median latency; null for bulk work, which has no latency of its own
   * @param p99Millis the 99th percentile of latency; null for bulk work
   * @param requests client requests per operation, background ones included
   * @throws IllegalArgumentException if there is no round
   */
  public Timing {
    checkArgument(!rounds.isEmpty(), "A timing needs a round");
    rounds = List.copyOf(rounds);
  }

  /**
   * The speed of the median round.
   *
   * @return operations per second
   */
  @com.fasterxml.jackson.annotation.JsonProperty
  public double perSecond() {
    return Quantiles.median().compute(rounds);
  }

  /**
   * The speed of the slowest round.
   *
   * @return operations per second
   */
  public double slowest() {
    return Collections.min(rounds);
  }

  /**
   * The speed of the fastest round.
   *
   * @return operations per second
   */
  public double fastest() {
    return Collections.max(rounds);
  }

  /**
   * Compares the median rounds.
   *
   * @param other another timing
   * @return above 1 if this one is faster
   */
  public double ratioTo(Timing other) {
    return perSecond() / other.perSecond();
  }

  /**
   * Whether the difference is more than noise.
   *
   * @param other another timing
   * @return true if this one is a fifth faster, and each of its rounds is faster than all the
   *     other's
   */
  public boolean clearlyBeats(Timing other) {
    return ratioTo(other) >= MARGIN && slowest() > other.fastest();
  }
}
