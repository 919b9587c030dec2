package io.widerow.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.google.common.collect.Iterables;
import io.widerow.internal.entity.Change;
import io.widerow.internal.store.Intent;
import io.widerow.internal.store.Mutation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Cases that random schedules seldom reach. */
class RaceSimulationTest {
  @ParameterizedTest
  @EnumSource
  void thePromisesHoldInEveryOrderTried(Race race) {
    for (long seed = 0; seed < 1000; seed++) {
      long given = seed;
      assertThatCode(() -> race.run(given)).as("seed %d", seed).doesNotThrowAnyException();
    }
  }

  /** The retried write loses the tie at first, to a write before it or after it. */
  @ParameterizedTest
  @CsvSource({"true", "false"})
  void aCopyThatTimedOutMayWinATieWithItsLaterExpiry(boolean rivalIsFirst) {
    int timeOuts = 0;
    for (long seed = 0; seed < 10; seed++) {
      List<String> trace = new ArrayList<>();
      Simulation world = new Simulation(Scenario.COVERING_COMPOSITE, seed, trace);
      Script script = new Script(world);
      if (rivalIsFirst) {
        script.inTurn("save a=1 b=3 @10 ttl=60");
      }
      Client client = world.newClient(0);
      AtomicBoolean isFirstCopy = new AtomicBoolean(true);
      world.delivers =
          mutation -> {
            if (mutation instanceof Mutation.WriteEntity && isFirstCopy.getAndSet(false)) {
              client.cutOff(1);
            }
            return true;
          };
      Change retried = script.change("save a=1 b=2 ttl=60");
      world.alone(world.write(client, retried, Scheduler.START + 10));
      if (!rivalIsFirst) {
        world.alone(
            world.write(client, script.change("save a=1 b=3 ttl=60"), Scheduler.START + 10));
      }

      if (trace.stream().anyMatch(line -> line.endsWith("hears: timed out"))) {
        timeOuts++;
        world.sleep(2);
        world.bypass(retried, Scheduler.START + 10);
        world.oracle.unindexed.clear();
        world.check();
      }
    }
    assertThat(timeOuts).isPositive();
  }

  @Test
  void aWriteWithManyPossibleKeysBacksOffAndInTheEndPutsThemAll() {
    Simulation world = new Simulation(Scenario.THREE_KEY_COLUMNS, 0, null);
    Script script = new Script(world);
    script.inTurn("stalled a=1 b=1 c=1 @10; stalled a=2 b=2 c=2 @10; stalled a=3 b=3 c=3 @10");
    List<Mutation> sent = new ArrayList<>();
    world.delivers = sent::add;

    script.inTurn("save a=4 b=4 c=4 @10");

    assertThat(world.hasFailedWrite).isFalse();
    assertThat(sent).filteredOn(Mutation.OpenIntent.class::isInstance).hasSize(4);
  }

  @Test
  void aWriteThatFailsEarlyRecordsItsRowsAsItClosesItsIntent() {
    Simulation world = new Simulation(Scenario.COVERING, 0, null);
    Script script = new Script(world);
    Client client = world.newClient(0);
    var write = world.write(client, script.change("save a=2 b=2"), Scheduler.START + 10);
    client.cutOff(5);
    // The client lives only until that last request, so no reconcile removes the rows.
    world.delivers =
        mutation -> {
          if (mutation instanceof Mutation.CloseIntent) {
            world.scheduler.post(client, () -> client.later(client::crash));
          }
          return true;
        };
    world.alone(write);
    world.delivers = mutation -> true;

    script.inTurn("delete @20");

    assertThat(world.hasFailedWrite).isTrue();
    world.oracle.checkNothingStale("after a failure and a delete", index -> true);
  }

  /** The client's clock is ahead, so its provisional row is above the entity's cell. */
  @Test
  void aReplicaThatWithdrawsAProvisionalRowHasTheLastingOne() {
    for (long seed = 0; seed < 50; seed++) {
      Simulation world = new Simulation(Scenario.BLIND, seed, null);
      Script script = new Script(world);
      script.inTurn("save a=1 @1");
      world.network.spread = 1;

      script.inTurn("if a=2 @100");

      Row row = Iterables.getLast(world.database.entries.values()).cells;
      for (int replica : List.of(0b001, 0b010, 0b100)) {
        List<Cell> cells = row.on(replica);
        assertThat(Row.live(cells, world.scheduler.second()).isEmpty()).isEqualTo(cells.isEmpty());
      }
    }
  }

  @Test
  void anIntentOfFormat1KeepsRowsUnconfirmed() {
    Simulation world = new Simulation(Scenario.COVERING, 0, null);
    Intent intent = Intent.ofFormat1(1, 1, Scheduler.START + 30);
    world.alone(
        world
            .newClient(0)
            .store
            .write(List.of(new Mutation.OpenIntent(world.scenario.keys.get(0), intent, 0))));

    new Script(world).inTurn("save a=1 b=1 @20");

    assertThat(world.database.entries.values())
        .singleElement()
        .satisfies(entry -> assertThat(entry.views().get(0).confirmed()).isNull());
  }

  @Test
  void aWriteThatLosesATieToCellsFromBeforeTheIndexIsFoundOnceTheyExpire() {
    Simulation world = new Simulation(Scenario.COMPOSITE, 0, null);
    new Script(world).inTurn("older b=1 @10 ttl=25; backfill; save a=2 b=3 @10");

    world.sleep(60);

    assertThat(world.database.entries.values())
        .filteredOn(entry -> entry.views().get(0) != null)
        .map(Object::toString)
        .containsExactly("by_a_b[2, null] of entity 1");
  }
}
