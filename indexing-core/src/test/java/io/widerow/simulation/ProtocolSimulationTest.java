package io.widerow.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.Precondition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

  /** Two conditional writes set one value with a TTL, and it expires before their clean-up. */
  @ParameterizedTest
  @ValueSource(longs = {1_452_262, 1_927_599})
  void aProvisionalRowDoesNotOutliveAnExpiredEntity(long seed) {
    assertThat(firstFailure(seed, seed + 1)).isEmpty();
  }

  /** The server's clock is ahead, so the note outlives a delete that is sent after it. */
  @Test
  void aConditionalWriteOfAnUnindexedColumnContestsAnEarlierDelete() {
    Scenario scenario = Scenario.LED_BY_PRIMARY_KEY;
    EntityKey key = scenario.keys.get(0);
    List<Change.Edit> edits =
        Lists.transform(
            scenario.columns, column -> Change.Edit.set(column, scenario.shape.encode(column, 1)));
    for (long seed = 0; seed < 20; seed++) {
      Simulation world = new Simulation(scenario, seed, null);
      Client client = world.newClient(0);
      Change note = new Change(Change.Kind.UPDATE, key, edits.subList(1, 2), 0);
      world.alone(
          world.write(client, new Change(Change.Kind.SAVE, key, edits, 0), Scheduler.START));
      world.alone(world.writeIf(client, note, new Precondition(true, Map.of()), Scheduler.START));
      world.alone(world.write(client, Change.delete(key), Scheduler.START + 4));

      assertThat(world.database.entities.get(key).views().get(0).state().exists()).isTrue();
      world.oracle.checkNothingStale("after the delete", index -> true);
    }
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
