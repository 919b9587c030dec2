package io.widerow.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.widerow.error.WriteFailedException;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.store.Mutation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The steps that a write takes when nothing races with it, as {@code docs/promises.md} lists them.
 */
class CostSimulationTest {
  @ParameterizedTest
  @CsvSource({
    "BLIND, new, 2, 1",
    "BLIND, whole, 2, 3",
    "BLIND, delete, 1, 3",
    "COVERING, new, 3, 4",
    "COVERING, same, 3, 4",
    "COVERING, whole, 4, 4",
    "COVERING, partial, 4, 4",
    "COVERING, delete, 4, 4",
    "COMPOSITE, new, 3, 3",
    "COMPOSITE, whole, 3, 4",
    "COMPOSITE, partial, 4, 4",
    "COMPOSITE, delete, 3, 4",
  })
  void aWriteTakesTheDocumentedSteps(
      Scenario scenario, String kind, int beforeTheAnswer, int afterIt) {
    Simulation world = new Simulation(scenario, 0, null);
    Client client = world.newClient(0);
    EntityKey key = scenario.keys.get(0);
    if (!kind.equals("new")) {
      world.alone(
          world.write(
              client, set(scenario, Change.Kind.SAVE, scenario.columns, 1), Scheduler.START));
    }
    Change change =
        switch (kind) {
          case "delete" -> Change.delete(key);
          case "same" -> set(scenario, Change.Kind.SAVE, scenario.columns, 1);
          case "partial" -> set(scenario, Change.Kind.UPDATE, scenario.columns.subList(0, 1), 2);
          default -> set(scenario, Change.Kind.SAVE, scenario.columns, 2);
        };
    world.network.roundTrips = 0;
    AtomicInteger atTheAnswer = new AtomicInteger();

    world.alone(
        world
            .write(client, change, Scheduler.START + 1)
            .thenRun(() -> atTheAnswer.set(world.network.roundTrips)));

    assertThat(atTheAnswer).hasValue(beforeTheAnswer);
    assertThat(world.network.roundTrips).isEqualTo(beforeTheAnswer + afterIt);
  }

  @Test
  void addingToTheCollectionOfANewEntityTakesThreeRoundTrips() {
    Scenario scenario = Scenario.ELEMENTS_LAST;
    Column a = scenario.columns.get(0);
    Column tags = scenario.columns.get(1);
    List<Change.Edit> edits =
        List.of(
            Change.Edit.set(a, scenario.shape.encode(a, 1)),
            new Change.Edit(tags, Change.Operation.ADD, scenario.shape.encode(tags, Set.of(1, 2))));
    Simulation world = new Simulation(scenario, 0, null);
    AtomicInteger atTheAnswer = new AtomicInteger();

    world.alone(
        world
            .write(
                world.newClient(0),
                new Change(Change.Kind.UPDATE, scenario.keys.get(0), edits, 0),
                Scheduler.START)
            .thenRun(() -> atTheAnswer.set(world.network.roundTrips)));

    assertThat(atTheAnswer).hasValue(3);
  }

  @ParameterizedTest
  @CsvSource({"true, 0", "false, 1"})
  void onlyAnotherClientsRecordNeedsATrim(boolean sameClient, int trims) {
    Scenario scenario = Scenario.COVERING;
    Simulation world = new Simulation(scenario, 0, null);
    Client first = world.newClient(0);
    List<Mutation> sent = new ArrayList<>();
    world.delivers = sent::add;

    world.alone(
        world.write(first, set(scenario, Change.Kind.SAVE, scenario.columns, 1), Scheduler.START));
    world.alone(
        world.write(
            sameClient ? first : world.newClient(0),
            set(scenario, Change.Kind.SAVE, scenario.columns, 2),
            Scheduler.START + 1));

    assertThat(sent).filteredOn(Mutation.Trim.class::isInstance).hasSize(trims);
    world.oracle.checkNothingStale("after a write", index -> true);
  }

  @Test
  void aUniqueWriteGivesUpSoonInAnOutage() {
    Simulation world = new Simulation(Scenario.UNIQUE, 0, null);
    Client client = world.newClient(0);
    client.cutOff(Integer.MAX_VALUE);

    CompletableFuture<Void> write =
        client.writer.write(
            set(Scenario.UNIQUE, Change.Kind.SAVE, Scenario.UNIQUE.columns, 1), Scheduler.START);
    world.scheduler.run(0, () -> {});

    assertThatThrownBy(write::join).hasCauseInstanceOf(WriteFailedException.class);
    assertThat(Duration.ofNanos(client.nanoTime())).isLessThan(Duration.ofSeconds(30));
  }

  private static Change set(Scenario scenario, Change.Kind kind, List<Column> columns, int value) {
    List<Change.Edit> edits =
        columns.stream()
            .map(column -> Change.Edit.set(column, scenario.shape.encode(column, value)))
            .toList();
    return new Change(kind, scenario.keys.get(0), edits, 0);
  }
}
