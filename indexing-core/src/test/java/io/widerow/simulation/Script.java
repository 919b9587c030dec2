package io.widerow.simulation;

import com.google.common.base.Splitter;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.Precondition;
import io.widerow.internal.store.Mutation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Operations on one entity, written as text: {@code save a=1 b=null @10 ttl=60; if update tags+2}.
 * Each has a client of its own. An {@code older} write is from before the indexes, a {@code bypass}
 * is plain CQL and then a backfill, and the client of a {@code stalled} write dies before step 4.
 */
record Script(Simulation world) {
  private static final Splitter OPERATIONS = Splitter.on(';').trimResults().omitEmptyStrings();
  private static final Splitter WORDS = Splitter.on(' ');

  void inTurn(String operations) {
    OPERATIONS.split(operations).forEach(operation -> world.alone(start(operation)));
  }

  void atOnce(String operations) {
    for (String operation : OPERATIONS.split(operations)) {
      var unused =
          world.watch(
              world
                  .scheduler
                  .giveWay(world.scheduler.oneOf(0, 0, 5, 20))
                  .thenCompose(done -> start(operation)));
    }
    world.scheduler.run(world.scheduler.oneOf(0.05, 0.15, 0.35), world::check);
  }

  private CompletableFuture<Void> start(String operation) {
    List<String> words = WORDS.splitToList(operation);
    long timestamp = Scheduler.START + number(words, "@");
    if (words.contains("older")) {
      world.indexes = world.scenario.bind(timestamp);
      world.bypass(change(operation), timestamp);
      return CompletableFuture.completedFuture(null);
    }
    Client client = world.newClient(0);
    return switch (words.get(0)) {
      case "backfill" -> world.backfill(client, entity());
      case "bypass" -> {
        world.bypass(change(operation), timestamp);
        yield world.backfill(client, entity());
      }
      case "stalled" -> stall(client, change(operation), timestamp);
      case "move" -> world.moves.move(client);
      case "if" ->
          world.writeIf(client, change(operation), new Precondition(true, Map.of()), timestamp);
      default -> world.write(client, change(operation), timestamp);
    };
  }

  private CompletableFuture<Void> stall(Client client, Change change, long timestamp) {
    CompletableFuture<Void> died = new CompletableFuture<>();
    world.delivers =
        mutation -> {
          boolean dies = mutation instanceof Mutation.WriteEntity && died.complete(null);
          if (dies) {
            client.crash();
          }
          return !dies;
        };
    var unused = world.write(client, change, timestamp);
    return died;
  }

  Change change(String operation) {
    List<String> words = WORDS.splitToList(operation);
    if (words.contains("delete")) {
      return Change.delete(entity());
    }
    List<Change.Edit> edits = new ArrayList<>();
    for (Column column : world.scenario.columns) {
      for (String word : words) {
        if (word.matches(column.name() + "[=+-].*")) {
          edits.add(edit(column, word.substring(column.name().length())));
        }
      }
    }
    Change.Kind kind = words.contains("save") ? Change.Kind.SAVE : Change.Kind.UPDATE;
    return new Change(kind, entity(), edits, number(words, "ttl="));
  }

  private Change.Edit edit(Column column, String assignment) {
    Object value = assignment.equals("=null") ? null : Integer.valueOf(assignment.substring(1));
    if (value != null && column.isMultiCell()) {
      value = column.name().equals("tags") ? Set.of(value) : Map.of("p" + value, "1");
    }
    Change.Operation operation =
        switch (assignment.charAt(0)) {
          case '+' -> Change.Operation.ADD;
          case '-' -> Change.Operation.REMOVE;
          default -> Change.Operation.SET;
        };
    return new Change.Edit(column, operation, world.scenario.shape.encode(column, value));
  }

  private static int number(List<String> words, String prefix) {
    return words.stream()
        .filter(word -> word.startsWith(prefix))
        .mapToInt(word -> Integer.parseInt(word.substring(prefix.length())))
        .sum();
  }

  private EntityKey entity() {
    return world.scenario.keys.get(0);
  }
}
