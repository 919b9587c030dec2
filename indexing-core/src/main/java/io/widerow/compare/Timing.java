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
 * @param p50Millis null for bulk work, which has no latency of its own
 * @param requests client requests per operation, background ones included
 */
public record Timing(
    List<Double> rounds, @Nullable Double p50Millis, @Nullable Double p99Millis, double requests) {
  /** Below this, a difference is not worth a change of design. */
  private static final double MARGIN = 1.2;

  public Timing {
    checkArgument(!rounds.isEmpty(), "A timing needs a round");
    rounds = List.copyOf(rounds);
  }

  /** The median round. */
  @com.fasterxml.jackson.annotation.JsonProperty
  public double perSecond() {
    return Quantiles.median().compute(rounds);
  }

  public double slowest() {
    return Collections.min(rounds);
  }

  public double fastest() {
    return Collections.max(rounds);
  }

  public double ratioTo(Timing other) {
    return perSecond() / other.perSecond();
  }

  /** A fifth faster, with every round faster than all of the other's. */
  public boolean clearlyBeats(Timing other) {
    return ratioTo(other) >= MARGIN && slowest() > other.fastest();
  }
}
