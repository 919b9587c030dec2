package io.widerow.compare;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.DriverException;
import com.google.common.collect.Maps;
import io.widerow.error.WiderowException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Times workloads in alternating rounds, so that other load on the machine affects all alike. */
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

  private static final int MAX_WARM_UP_SLICES = 16;
  private static final double STILL_WARMING = 1.15;
  private static final double STILL_COMPILING = 0.1;
  private static final CompilationMXBean COMPILER = ManagementFactory.getCompilationMXBean();

  private Rounds() {}

  /**
   * Warms each workload up, and then times it in each round. Blocks until all rounds have ended.
   *
   * @param <K> what names a workload
   * @param workloads what to time
   * @param pace the number and length of the rounds
   * @param flush runs after the warm-up, whose writes would otherwise be compacted in a random
   *     round
   * @param onFailure told of a workload that fails, which is then left out
   * @return the timing of each workload that did not fail
   */
  public static <K> Map<K, Timing> run(
      Map<K, Workload> workloads,
      Pace pace,
      Runnable flush,
      BiConsumer<K, RuntimeException> onFailure) {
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
      if (round == 0) {
        flush.run();
      }
      // Nobody always goes first, or always follows the same opponent.
      Collections.reverse(order);
    }
    return new LinkedHashMap<>(Maps.transformValues(tallies, Tally::timing));
  }

  /**
   * Continues while the workload still gains speed, because a cold server would favour Widerow, and
   * while this JVM is still compiling it, which on a small machine takes many seconds.
   */
  private static void warmUp(Workload workload, long millis) {
    Tally tally = new Tally();
    for (int slice = 0; slice < MAX_WARM_UP_SLICES; slice++) {
      long compiled = COMPILER.getTotalCompilationTime();
      tally.time(workload, millis / 2);
      if (slice > 0
          && tally.perSecond.get(slice) < STILL_WARMING * tally.perSecond.get(slice - 1)
          && COMPILER.getTotalCompilationTime() - compiled <= STILL_COMPILING * millis / 2) {
        return;
      }
    }
  }
}
