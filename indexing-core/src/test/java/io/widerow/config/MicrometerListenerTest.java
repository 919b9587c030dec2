package io.widerow.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.widerow.config.WiderowListener.Operation;
import io.widerow.config.WiderowListener.Request;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class MicrometerListenerTest {
  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final WiderowListener listener = new MicrometerListener(registry);

  @Test
  void latenciesAreKeptByOperationAndOutcome() {
    listener.onOperation("app.users", Operation.SAVE, 2_000_000, true);
    listener.onOperation("app.users", Operation.SAVE, 4_000_000, true);
    listener.onOperation("app.users", Operation.SAVE, 9_000_000, false);

    Timer saves =
        registry
            .get("widerow.operations")
            .tags("table", "app.users", "operation", "save", "outcome", "success")
            .timer();
    assertThat(saves.count()).isEqualTo(2);
    assertThat(saves.mean(TimeUnit.MILLISECONDS)).isEqualTo(3);
    assertThat(registry.get("widerow.operations").tag("outcome", "failure").timer().count())
        .isOne();
  }

  @Test
  void requestsRowsAndFailuresAddUpByTheirTags() {
    listener.onRequest("app.users", Request.READ_INDEX);
    listener.onRequest("app.users", Request.READ_INDEX);
    listener.onRequest("app.orders", Request.READ_INDEX);
    listener.onRowsRead("app.users", "by_city", 5, 2, 1);
    listener.onRowsRead("app.users", "by_city", 4, 0, 2);
    listener.onBackgroundFailure("app.users", new IllegalStateException());

    assertThat(count("widerow.requests", "table", "app.users", "kind", "read_index")).isEqualTo(2);
    assertThat(count("widerow.rows", "index", "by_city", "result", "confirmed")).isEqualTo(9);
    assertThat(count("widerow.rows", "index", "by_city", "result", "checked")).isEqualTo(2);
    assertThat(count("widerow.rows", "index", "by_city", "result", "stale")).isEqualTo(3);
    assertThat(count("widerow.background.failures", "table", "app.users")).isOne();
  }

  @Test
  void gaugesShowTheLatestValue() {
    listener.onSweepBacklog("app.users", 40);
    listener.onSweepBacklog("app.users", 7);
    listener.onBuildProgress("app.users", "by_city", 0.25);
    listener.onBuildProgress("app.users", "by_name", 1);

    assertThat(registry.get("widerow.sweep.backlog").gauge().value()).isEqualTo(7);
    assertThat(registry.get("widerow.build.progress").tag("index", "by_city").gauge().value())
        .isEqualTo(0.25);
  }

  @Test
  void movesAndOversizedPartitionsAreShownByIndex() {
    listener.onRangesMoved("app.users", "by_city", 3, 40_000);
    listener.onRangesMoved("app.users", "by_city", 5, 2_000);
    listener.onOversizedPartition("app.users", "by_name", 120_000, 9_000_000);

    assertThat(registry.get("widerow.ranges").tag("index", "by_city").gauge().value()).isEqualTo(5);
    assertThat(count("widerow.range.moves", "index", "by_city")).isEqualTo(2);
    assertThat(count("widerow.range.rows.copied", "index", "by_city")).isEqualTo(42_000);
    assertThat(count("widerow.partitions.oversized", "index", "by_name")).isOne();
    assertThat(registry.get("widerow.partitions.oversized.rows").gauge().value())
        .isEqualTo(120_000);
  }

  private double count(String name, String... tags) {
    return registry.get(name).tags(tags).counter().count();
  }
}
