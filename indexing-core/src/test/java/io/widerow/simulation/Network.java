package io.widerow.simulation;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.widerow.error.RequestFailedException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Carries requests to the replicas, with the faults that are switched on. */
@SuppressWarnings("StaticAssignmentOfThrowable") // Stack traces would only slow it down.
final class Network {
  /** The longest that a write may take to reach its coordinator, which starts its TTL. */
  static final long MAX_DELAY = 4 * Scheduler.SECOND;

  static final RequestFailedException TIME_OUT =
      new RequestFailedException(RequestFailedException.Reason.UNKNOWN_OUTCOME, "timed out", null);
  private static final RequestFailedException UNAVAILABLE =
      new RequestFailedException(RequestFailedException.Reason.UNAVAILABLE, "unavailable", null);

  /** Cells that land on a replica together, and with those of {@code alongside} if there is one. */
  record Update(
      Row row,
      List<Cell> cells,
      long firstSent,
      Supplier<String> name,
      Consumer<List<Cell>> onLanding,
      Update alongside) {}

  private final Scheduler scheduler;

  /** The share of requests that reach the replicas one by one, and so tear or are left on two. */
  double spread;

  double failureRate;

  /** The longest chain so far of requests that each waited for the one before. */
  int roundTrips;

  Network(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** Counts the round trip of a request that is sent now. */
  <T> CompletableFuture<T> counted(CompletableFuture<T> reply) {
    int depth = roundTrips + 1;
    return reply.whenComplete((value, failure) -> roundTrips = Math.max(roundTrips, depth));
  }

  /** If a {@code logged} write fails, all of it lands in the end, or none of it. */
  CompletableFuture<Void> write(Client client, List<Update> updates, boolean logged) {
    CompletableFuture<Void> reply = new CompletableFuture<>();
    boolean fails = fails(client);
    if (fails && scheduler.chance(0.2)) {
      return fail(client, UNAVAILABLE);
    }
    if (fails && logged) {
      if (scheduler.chance(0.6)) {
        updates.forEach(update -> deliver(null, update, () -> {}));
      }
      return fail(client, TIME_OUT);
    }
    AtomicInteger unacknowledged = new AtomicInteger(updates.size());
    for (Update update : updates) {
      Runnable acknowledge =
          () -> {
            if (unacknowledged.decrementAndGet() == 0 && !fails) {
              client.later(() -> reply.complete(null));
            }
          };
      if (fails) {
        int replicas = scheduler.random.nextInt(Row.ALL_REPLICAS + 1);
        scheduler.post(scheduler.chance(0.5) ? client : update, () -> land(update, replicas));
      } else {
        deliver(logged ? null : client, update, acknowledge);
      }
    }
    return fails ? fail(client, TIME_OUT) : reply;
  }

  /** With a null {@code client} the update lands whatever becomes of its sender. */
  void deliver(Client client, Update update, Runnable acknowledge) {
    Object actor = client == null ? update : client;
    int quorum = scheduler.chance(spread) ? anyQuorum() : Row.ALL_REPLICAS;
    int first = Integer.lowestOneBit(quorum);
    Runnable rest =
        () -> {
          // What a dead client has sent may be lost.
          land(
              update,
              client != null && client.isDead()
                  ? scheduler.random.nextInt(Row.ALL_REPLICAS + 1)
                  : quorum);
          acknowledge.run();
        };
    if (quorum == Row.ALL_REPLICAS) {
      scheduler.post(actor, rest);
      return;
    }
    scheduler.post(
        actor,
        () -> {
          land(update, first);
          scheduler.post(actor, rest);
          if (scheduler.chance(0.3)) {
            scheduler.post(update, () -> land(update, Row.ALL_REPLICAS & ~quorum));
          }
        });
  }

  void land(Update update, int replicas) {
    if (replicas == 0) {
      return;
    }
    for (Cell cell : update.cells) {
      if (cell.ttl > 0 && cell.replicas == 0) {
        cell.expiresAt =
            Math.min(scheduler.now(), update.firstSent + MAX_DELAY) / Scheduler.SECOND + cell.ttl;
        scheduler.expectExpiry(cell.expiresAt);
      }
    }
    scheduler.log(() -> "  on " + Trace.ofReplicas(replicas) + " lands " + update.name.get());
    update.row.store(update.cells, replicas);
    update.onLanding.accept(update.cells);
    if (update.alongside != null) {
      land(update.alongside, replicas);
    }
  }

  /**
   * Reads two replicas, perhaps at different moments, and merges them. As with blocking read
   * repair, both have the merged cells before the reply.
   */
  <T> CompletableFuture<T> read(
      Client client, Supplier<List<Row>> rows, Function<Map<Row, List<Cell>>, T> result) {
    return read(client, anyQuorum(), rows, result);
  }

  <T> CompletableFuture<T> read(
      Client client,
      int quorum,
      Supplier<List<Row>> rows,
      Function<Map<Row, List<Cell>>, T> result) {
    if (fails(client)) {
      return fail(client, TIME_OUT);
    }
    CompletableFuture<T> reply = new CompletableFuture<>();
    int early = scheduler.chance(spread) ? Integer.lowestOneBit(quorum) : 0;
    Map<Row, List<Cell>> merged = new LinkedHashMap<>();
    Runnable finish =
        () -> {
          collect(rows.get(), quorum & ~early, merged);
          merged.forEach((row, cells) -> row.store(cells, quorum));
          T value = result.apply(merged);
          client.later(() -> reply.complete(value));
        };
    if (early == 0) {
      scheduler.post(client, finish);
    } else {
      scheduler.post(
          client,
          () -> {
            collect(rows.get(), early, merged);
            scheduler.log(() -> client + " starts a read on " + Trace.ofReplicas(early));
            // Another actor, so that others tend to get in between.
            scheduler.post(merged, finish);
          });
    }
    return reply;
  }

  private static void collect(List<Row> rows, int replicas, Map<Row, List<Cell>> merged) {
    for (Row row : rows) {
      merged.merge(
          row,
          row.on(replicas),
          (early, late) -> Lists.newArrayList(Iterables.concat(early, late)));
    }
  }

  /** A conditional write or a serial read. One that times out may take effect, even later. */
  <T> CompletableFuture<T> serially(Client client, Supplier<T> operation) {
    if (fails(client)) {
      if (scheduler.chance(0.6)) {
        scheduler.post(
            scheduler.chance(0.5) ? client : operation,
            () -> {
              var unused = operation.get();
            });
      }
      return fail(client, TIME_OUT);
    }
    CompletableFuture<T> reply = new CompletableFuture<>();
    scheduler.post(
        client,
        () -> {
          T value = operation.get();
          client.later(() -> reply.complete(value));
        });
    return reply;
  }

  boolean fails(Client client) {

    return client.isCutOff() || scheduler.chance(failureRate);
  }

  private <T> CompletableFuture<T> fail(Client client, RequestFailedException failure) {
    CompletableFuture<T> reply = new CompletableFuture<>();
    client.later(
        () -> {
          scheduler.log(() -> client + " hears: " + failure.getMessage());
          reply.completeExceptionally(failure);
        });
    return reply;
  }

  int anyQuorum() {
    return Row.QUORUMS[scheduler.random.nextInt(Row.QUORUMS.length)];
  }
}
