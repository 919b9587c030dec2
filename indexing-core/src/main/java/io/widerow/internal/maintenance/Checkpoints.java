package io.widerow.internal.maintenance;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.StateTable;
import io.widerow.maintenance.TokenRange;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The token ranges that one index's build has finished, in any process. */
final class Checkpoints implements ParallelScan.Marker {
  private static final Duration INTERVAL = Duration.ofSeconds(1);

  private final StateTable state;
  private final Environment environment;
  private final String topic;
  private final Map<TokenRange, Long> lastSaved = new ConcurrentHashMap<>();

  Checkpoints(Requests requests, String table, long index) {
    state = new StateTable(requests, table);
    environment = requests.environment();
    topic = "build " + index;
  }

  @Override
  public CompletableFuture<Void> mark(TokenRange range, long reached) {
    long now = environment.nanoTime();
    Long saved = lastSaved.get(range);
    if (reached < range.upTo() && saved != null && now - saved < INTERVAL.toNanos()) {
      return Futures.done();
    }
    lastSaved.put(range, now);
    return state.put(topic, range.after() + " " + range.upTo(), Long.toString(reached), 0);
  }

  /** The parts of {@code range} that nobody has finished. */
  List<TokenRange> remaining(TokenRange range) {
    RangeSet<Long> rest =
        TreeRangeSet.create(List.of(Range.openClosed(range.after(), range.upTo())));
    Futures.await(() -> state.read(topic))
        .forEach(
            (item, reached) ->
                rest.remove(
                    Range.openClosed(
                        Long.parseLong(item.substring(0, item.indexOf(' '))),
                        Long.parseLong(reached))));
    return rest.asRanges().stream()
        .map(part -> new TokenRange(part.lowerEndpoint(), part.upperEndpoint()))
        .toList();
  }

  double fraction() {
    return Math.max(
        0,
        1
            - remaining(TokenRange.ALL).stream().mapToDouble(TokenRange::width).sum()
                / TokenRange.ALL.width());
  }

  void clear() {
    Futures.await(() -> state.clear(topic));
  }
}
