package io.widerow.simulation;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.servererrors.WriteTimeoutException;
import com.datastax.oss.driver.api.core.servererrors.WriteType;
import io.widerow.error.RequestFailedException;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.Precondition;
import io.widerow.internal.entity.WriteResult;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Conditional writes to entities. Each is decided at one moment, takes its timestamp from its
 * coordinator, and then reaches the replicas like any write. One that has not reached a quorum is
 * completed by the entity's next conditional write or serial read, or cancelled if it reached none.
 */
@SuppressWarnings("StaticAssignmentOfThrowable") // Stack traces would only slow it down.
final class Paxos {
  private static final RequestFailedException REPORTED_TIME_OUT =
      new RequestFailedException(
          RequestFailedException.Reason.UNKNOWN_OUTCOME,
          "the coordinator timed out",
          new WriteTimeoutException(null, ConsistencyLevel.SERIAL, 1, 2, WriteType.CAS));

  private record Proposal(Network.Update update, boolean chosen) {}

  private final Simulation world;
  private final Scheduler scheduler;
  private final Map<EntityKey, Proposal> unfinished = new HashMap<>();

  Paxos(Simulation world) {
    this.world = world;
    scheduler = world.scheduler;
  }

  CompletableFuture<WriteResult> write(Client client, Change change, Precondition condition) {
    Network network = world.network;
    long sentAt = scheduler.now();
    boolean fails = network.fails(client);
    boolean lost = fails && scheduler.chance(0.5);
    CompletableFuture<WriteResult> reply = new CompletableFuture<>();
    Consumer<RuntimeException> fail =
        failure -> client.later(() -> reply.completeExceptionally(failure));
    if (lost) {
      fail.accept(Network.TIME_OUT);
    }
    scheduler.post(
        lost ? reply : client,
        () -> {
          // Only unique values depend on how late a conditional write can be.
          if (world.scenario.isUnique() && scheduler.now() > sentAt + Network.MAX_DELAY) {
            fail.accept(REPORTED_TIME_OUT);
            return;
          }
          Network.Update update =
              holds(condition, read(change.key()))
                  ? propose(client, change, condition, sentAt)
                  : null;
          if (update != null) {
            boolean chosen = !fails || scheduler.chance(0.7);
            unfinished.put(change.key(), new Proposal(update, chosen));
            if (!fails) {
              network.deliver(
                  client, update, () -> client.later(() -> reply.complete(WriteResult.APPLIED)));
            } else if (chosen) {
              network.land(update, scheduler.random.nextInt(Row.ALL_REPLICAS + 1));
            }
          }
          if (fails) {
            fail.accept(lost ? Network.TIME_OUT : REPORTED_TIME_OUT);
          } else if (update == null) {
            client.later(() -> reply.complete(new WriteResult(false, null)));
          }
        });
    return reply;
  }

  /** Takes effect at once. */
  EntityState read(EntityKey key) {
    Proposal proposal = unfinished.remove(key);
    int quorum = world.network.anyQuorum();
    if (proposal != null && proposal.chosen) {
      world.network.land(proposal.update, quorum);
    }
    Row row = world.database.entities.get(key).cells;
    List<Cell> merged = row.on(quorum);
    row.store(merged, quorum);
    return CellFormat.entity(
        world.scenario.shape,
        key,
        Row.live(merged, scheduler.second()),
        world.scenario.columns,
        false,
        0);
  }

  private static boolean holds(Precondition condition, EntityState state) {
    return condition.values().isEmpty()
        ? condition.exists() == state.exists()
        : condition.values().entrySet().stream()
            .allMatch(value -> Objects.equals(value.getValue(), state.cells().get(value.getKey())));
  }

  private Network.Update propose(
      Client client, Change change, Precondition condition, long sentAt) {
    long close = Scheduler.START + scheduler.anyOf(Schedule.OFFSETS);
    long ballot =
        scheduler.now() - close < Client.MAX_SKEW
            ? close
            : scheduler.now() + scheduler.random.nextLong(-Client.MAX_SKEW, Client.MAX_SKEW);
    History.Write write = world.history.deciding(condition, ballot);
    return new Network.Update(
        world.database.entities.get(change.key()).cells,
        world.cellsOf(change, ballot),
        sentAt,
        () -> client + "'s conditional " + Trace.of(change, ballot),
        write::land,
        null);
  }
}
