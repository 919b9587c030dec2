package io.widerow.config;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.AtomicDouble;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Publishes what the library does as Micrometer meters, which {@code docs/operations.md} lists. The
 * application supplies {@code micrometer-core}. Use one listener per registry.
 *
 * <pre>{@code
 * Options options = Options.builder().listener(new MicrometerListener(registry)).build();
 * }</pre>
 */
public final class MicrometerListener implements WiderowListener {
  private final MeterRegistry registry;
  // Looking a meter up in the registry costs more than the request that it counts should.
  private final Map<List<Object>, Timer> timers = new ConcurrentHashMap<>();
  private final Map<List<String>, Counter> counters = new ConcurrentHashMap<>();
  private final Map<List<String>, AtomicDouble> gauges = new ConcurrentHashMap<>();

  /**
   * Creates a listener, which registers each meter when it is first needed.
   *
   * @param registry where the meters go
   */
  public MicrometerListener(MeterRegistry registry) {
    this.registry = requireNonNull(registry);
  }

  @Override
  public void onOperation(String table, Operation operation, long nanos, boolean succeeded) {
    timers
        .computeIfAbsent(
            List.of(table, operation, succeeded),
            key ->
                registry.timer(
                    "widerow.operations",
                    "table",
                    table,
                    "operation",
                    tag(operation),
                    "outcome",
                    succeeded ? "success" : "failure"))
        .record(nanos, TimeUnit.NANOSECONDS);
  }

  @Override
  public void onRequest(String table, Request request) {
    counter("widerow.requests", "table", table, "kind", tag(request)).increment();
  }

  @Override
  public void onRowsRead(String table, String index, int confirmed, int checked, int stale) {
    counter("widerow.rows", "table", table, "index", index, "result", "confirmed")
        .increment(confirmed);
    counter("widerow.rows", "table", table, "index", index, "result", "checked").increment(checked);
    counter("widerow.rows", "table", table, "index", index, "result", "stale").increment(stale);
  }

  @Override
  public void onSweepBacklog(String table, int entities) {
    gauge("widerow.sweep.backlog", "table", table).set(entities);
  }

  @Override
  public void onBuildProgress(String table, String index, double fraction) {
    gauge("widerow.build.progress", "table", table, "index", index).set(fraction);
  }

  @Override
  public void onRangesMoved(String table, String index, int ranges, long rowsCopied) {
    gauge("widerow.ranges", "table", table, "index", index).set(ranges);
    counter("widerow.range.moves", "table", table, "index", index).increment();
    counter("widerow.range.rows.copied", "table", table, "index", index)
        .increment((double) rowsCopied);
  }

  @Override
  public void onOversizedPartition(String table, String index, long rows, long bytes) {
    counter("widerow.partitions.oversized", "table", table, "index", index).increment();
    gauge("widerow.partitions.oversized.rows", "table", table, "index", index).set((double) rows);
  }

  @Override
  public void onBackgroundFailure(String table, Throwable failure) {
    counter("widerow.background.failures", "table", table).increment();
  }

  private Counter counter(String name, String... tags) {
    return counters.computeIfAbsent(Lists.asList(name, tags), key -> registry.counter(name, tags));
  }

  private AtomicDouble gauge(String name, String... tags) {
    return gauges.computeIfAbsent(
        Lists.asList(name, tags),
        key -> {
          AtomicDouble value = new AtomicDouble();
          Gauge.builder(name, value, AtomicDouble::get)
              .tags(tags)
              .strongReference(true)
              .register(registry);
          return value;
        });
  }

  private static String tag(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
