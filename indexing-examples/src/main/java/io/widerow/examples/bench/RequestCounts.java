package io.widerow.examples.bench;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.math.Quantiles;
import io.widerow.compare.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What one case costs each side for each operation, on a {@link SimulatedRing}. */
record RequestCounts(
    @JsonProperty("case") String name, int nodes, String against, Cost ours, Cost theirs)
    implements Result {
  private static final int LONE_OPERATIONS = 25;
  private static final int CONCURRENT_OPERATIONS = 1000;
  private static final String ROW = "%-24s %5s %12s %16s %16s  %s";

  /**
   * Requests include those of the background clean-up. A bulk load has only the last figure.
   *
   * @param roundTrips until a lone operation is answered
   * @param requestsAlone with nothing else in flight
   * @param requests at the case's concurrency
   */
  record Cost(@Nullable Integer roundTrips, @Nullable Integer requestsAlone, double requests) {
    static Cost of(SimulatedRing ring, Workload workload) {
      // The first operations prepare statements, and learn the sizes of rows.
      workload.requestsOf(LONE_OPERATIONS, () -> {});
      List<Integer> chains = new ArrayList<>();
      List<Long> alone = new ArrayList<>();
      for (int i = 0; i < LONE_OPERATIONS; i++) {
        AtomicInteger chain = ring.countRoundTrips();
        alone.add(workload.requestsOf(1, () -> chains.add(chain.get())));
      }
      long requests = workload.requestsOf(CONCURRENT_OPERATIONS, () -> {});
      double together = Math.round(100.0 * requests / CONCURRENT_OPERATIONS) / 100.0;
      return chains.isEmpty()
          ? new Cost(null, null, together)
          : new Cost(median(chains), median(alone), together);
    }

    /** A thread that stalls lengthens a chain, and a lease's renewal adds requests. */
    private static int median(List<? extends Number> counts) {
      return (int) Quantiles.median().compute(counts);
    }
  }

  @Override
  public String heading() {
    return ROW.formatted("case", "nodes", "round trips", "requests alone", "requests", "against");
  }

  @Override
  public String toText() {
    return ROW.formatted(
        name,
        nodes,
        pair(ours.roundTrips, theirs.roundTrips),
        pair(ours.requestsAlone, theirs.requestsAlone),
        pair(ours.requests, theirs.requests),
        against);
  }

  @Override
  public String toJson() {
    return new ObjectMapper().valueToTree(this).toString();
  }

  private static String pair(@Nullable Number ours, @Nullable Number theirs) {
    return ours == null ? "-" : ours + "/" + theirs;
  }
}
