package io.widerow.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random schedules of the real write and read paths. {@link Simulation} lists what is assumed. */
class ProtocolSimulationTest {
  private static final String SEED = "widerow.seed";
  private static final List<Scenario> SCENARIOS = List.of(Scenario.values());

  @Test
  void thePromisesHoldInTwentyThousandSchedules() {
    assertThat(firstFailure(0, 20_000)).isEmpty();
  }

  @Test
  @Tag("soak")
  void thePromisesHoldInAMillionSchedules() {
    assertThat(firstFailure(1_000_000, 2_000_000)).isEmpty();
  }

  @Test
  @EnabledIfSystemProperty(named = SEED, matches = "\\d+")
  void theGivenSeedIsReplayed() {
    long seed = Long.getLong(SEED);
    assertThat(firstFailure(seed, seed + 1)).isEmpty();
  }

  @Test
  void aSeedAlwaysGivesTheSameSchedule() {
    for (long seed = 0; seed < 50; seed++) {
      assertThat(trace(seed)).isNotEmpty().isEqualTo(trace(seed));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "PutRow, missed hit",
    "InvalidateRow, false hit",
    "OpenIntent, hit",
    "DeleteRow, stale row",
    "Trim, stale ledger",
    "WriteEntity, lost update"
  })
  void theOracleNoticesWhenAKindOfStatementIsLost(String statement, String complaint) {
    assertThatThrownBy(
            () -> {
              for (long seed = 0; seed < 20_000; seed++) {
                Simulation world = new Simulation(Scenario.COVERING, seed, null);
                world.delivers = mutation -> !mutation.getClass().getSimpleName().equals(statement);
                Schedule.run(world);
              }
            })
        .isInstanceOf(Violation.class)
        .hasMessageContaining(complaint);
  }

  private static Optional<String> firstFailure(long from, long to) {
    return LongStream.range(from, to)
        .parallel()
        .filter(seed -> !holds(seed, null))
        .boxed()
        .findAny()
        .map(
            seed ->
                "Replay with -D%s=%d%n%s%n%s"
                    .formatted(SEED, seed, scenario(seed), String.join("\n", trace(seed))));
  }

  private static List<String> trace(long seed) {
    List<String> trace = new ArrayList<>();
    holds(seed, trace);
    return trace;
  }

  private static boolean holds(long seed, List<String> trace) {
    try {
      Schedule.run(new Simulation(scenario(seed), seed, trace));
      return true;
    } catch (RuntimeException e) {
      if (trace != null) {
        trace.add(Throwables.getStackTraceAsString(e));
      }
      return false;
    }
  }

  private static Scenario scenario(long seed) {
    return SCENARIOS.get((int) (seed % SCENARIOS.size()));
  }
}
