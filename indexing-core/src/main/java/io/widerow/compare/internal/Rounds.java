package io.widerow.compare.internal;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.DriverException;
import com.google.common.collect.Maps;
import io.widerow.compare.Pace;
import io.widerow.compare.Timing;
import io.widerow.error.WiderowException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Times workloads in turn, so that whatever else the machine does falls on all alike. */
public final class Rounds {
  private static final class Tally {
    private final Histogram latencies = new ConcurrentHistogram(3);
    private final List<Double> perSecond = new ArrayList<>();
    private long operations;
    private long requests;

    void time(Workload workload, long millis) {
      Workload.Round round = workload.run(millis, latencies::recordValue);
      perSecond.add(round.operations() * 1e9 / round.nanos());
      operations += round.operations();
      requests += round.requests();
    }

    Timing timing() {
      return new Timing(perSecond, millis(50), millis(99), (double) requests / operations);
    }

    private @Nullable Double millis(double percentile) {
      return latencies.getTotalCount() == 0
          ? null
          : latencies.getValueAtPercentile(percentile) / 1e6;
    }
  }

  private static final int MAX_WARM_UP_SLICES = 6;
  private static final double STILL_WARMING = 1.15;

  private Rounds() {}

  /** A workload that fails is handed to {@code onFailure}, and left out. */
  public static <K> Map<K, Timing> run(
      Map<K, Workload> workloads, Pace pace, BiConsumer<K, RuntimeException> onFailure) {
    Map<K, Tally> tallies = new LinkedHashMap<>();
    List<K> order = new ArrayList<>(workloads.keySet());
    for (int round = 0; round <= pace.rounds(); round++) {
      for (K key : List.copyOf(order)) {
        Workload workload = requireNonNull(workloads.get(key));
        try {
          if (round == 0) {
            warmUp(workload, pace.warmUpMillis());
          } else {
            tallies.computeIfAbsent(key, unused -> new Tally()).time(workload, pace.roundMillis());
          }
        } catch (DriverException | WiderowException e) {
          if (Thread.currentThread().isInterrupted()) {
            throw e;
          }
          order.remove(key);
          tallies.remove(key);
          onFailure.accept(key, e);
        }
      }
      // Nobody always goes first, or always follows the same opponent.
      Collections.reverse(order);
    }
    return new LinkedHashMap<>(Maps.transformValues(tallies, Tally::timing));
  }

  /** Up to three times as long while it still gains speed: a cold server would flatter us. */
  private static void warmUp(Workload workload, long millis) {
    Tally tally = new Tally();
    for (int slice = 0; slice < MAX_WARM_UP_SLICES; slice++) {
      tally.time(workload, millis / 2);
      if (slice > 0
          && tally.perSecond.get(slice) < STILL_WARMING * tally.perSecond.get(slice - 1)) {
        return;
      }
    }
  }
}
