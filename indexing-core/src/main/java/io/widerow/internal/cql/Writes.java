package io.widerow.internal.cql;

import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.metadata.Node;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.widerow.config.WiderowListener.Request;
import io.widerow.error.RequestFailedException.Reason;
import io.widerow.internal.async.BatchScope;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.RetryingStore;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends mutations in as few requests as stay below the server's default batch warnings. */
final class Writes {
  private static final int MAX_PARTITIONS = 10;
  private static final int MAX_BATCH_BYTES = 5 * 1024;
  // The statements of one partition are one mutation, to which the batch limits do not apply.
  private static final int MAX_ROW_UNIT_BYTES = 64 * 1024;
  // Index rows wait in larger waves, since the server's cost is mostly per partition of a request.
  private static final int WAVE_PARTITIONS = 128;
  private static final int WAVE_BYTES = 512 * 1024;
  // What Cassandra counts for a row and for a cell, besides the bytes that are bound.
  private static final int ROW_OVERHEAD = 64;
  private static final int CELL_OVERHEAD = 24;

  /** Statements on one partition key, which travel together. */
  private static final class Unit implements ReplicaGroups.Item {
    final List<Call> calls = new ArrayList<>(4);
    final CompletableFuture<Void> result = new CompletableFuture<>();
    final boolean onRows;
    @Nullable EntityKey entity;
    int bytes;

    Unit(boolean onRows) {
      this.onRows = onRows;
    }

    @Override
    public Bytes partition() {
      return calls.get(0).partition();
    }

    @Override
    public CompletableFuture<?> result() {
      return result;
    }
  }

  private static final Packer<Unit> BATCHES =
      new Packer<>(MAX_PARTITIONS, MAX_BATCH_BYTES, Unit::partition, unit -> unit.bytes);
  private static final Packer<Unit> WAVES =
      new Packer<>(WAVE_PARTITIONS, WAVE_BYTES, Unit::partition, unit -> unit.bytes);
  private static final Packer<List<Unit>> BATCHES_OF_PARTITIONS =
      new Packer<>(
          MAX_PARTITIONS,
          MAX_BATCH_BYTES,
          units -> units.get(0).partition(),
          units -> units.stream().mapToLong(unit -> unit.bytes).sum());

  private final Requests requests;
  private final Statements statements;
  private final RequestCoalescer<Request, Unit> entityWrites;
  private final RequestCoalescer<Request, Unit> rowWrites;

  Writes(Requests requests, Supplier<TableShape> shape) {
    this.requests = requests;
    statements = new Statements(requests, shape);
    ReplicaGroups replicas = requests.replicaGroups();
    entityWrites =
        new RequestCoalescer<>(
            requests.environment(),
            BATCHES.times(replicas.spread()),
            (kind, units) -> replicas.send(units, BATCHES::pack, this::send));
    rowWrites =
        new RequestCoalescer<>(
            requests.environment(),
            WAVES.times(replicas.spread()),
            (kind, units) -> replicas.send(units, Writes::packByPartition, this::send));
  }

  CompletableFuture<Void> write(List<Mutation> mutations) {
    Map<Bytes, Unit> open = new HashMap<>();
    List<Unit> units = new ArrayList<>();
    for (Mutation mutation : mutations) {
      Call call = statements.of(mutation);
      Unit unit = open.get(call.partition());
      if (unit == null || (mutation instanceof Mutation.OnRow && unit.bytes > MAX_ROW_UNIT_BYTES)) {
        unit = new Unit(mutation instanceof Mutation.OnRow);
        open.put(call.partition(), unit);
        units.add(unit);
      }
      unit.calls.add(call);
      if (mutation instanceof Mutation.WriteEntity write) {
        unit.entity = write.change().key();
      }
      unit.bytes += size(mutation, call);
    }
    BatchScope.run(
        () ->
            units.forEach(
                unit -> (unit.onRows ? rowWrites : entityWrites).add(Request.WRITE, unit)));
    return units.size() == 1 ? units.get(0).result : allOf(units);
  }

  /** Of several failures, reports one whose write may have been applied, if there is one. */
  private static CompletableFuture<Void> allOf(List<Unit> units) {
    List<CompletableFuture<Void>> results = Lists.transform(units, unit -> unit.result);
    return Futures.all(results)
        .exceptionallyCompose(
            failure ->
                results.stream()
                    .filter(
                        result ->
                            result
                                .handle(
                                    (done, own) ->
                                        own != null
                                            && RetryingStore.has(own, Reason.UNKNOWN_OUTCOME))
                                .join())
                    .findFirst()
                    .orElseGet(() -> failedFuture(failure)));
  }

  /** No less than what the server will count. */
  private static int size(Mutation mutation, Call call) {
    int bytes = ROW_OVERHEAD;
    for (ByteBuffer value : call.values()) {
      bytes += value == null ? 0 : value.remaining();
    }
    if (mutation instanceof Mutation.Trim trim) {
      return bytes + trim.entity().row().length();
    } else if (mutation instanceof Mutation.WriteEntity write) {
      for (Change.Edit edit : write.change().edits()) {
        int elements =
            edit.column().isMultiCell() && edit.value() != null
                ? edit.value().remaining() / Integer.BYTES
                : 0;
        bytes += CELL_OVERHEAD * (1 + 2 * elements);
      }
    }
    return bytes;
  }

  /** Packs the units into requests so that those of one partition stay together. */
  private static List<List<Unit>> packByPartition(List<Unit> units) {
    Map<Bytes, List<Unit>> byPartition = new LinkedHashMap<>();
    units.forEach(
        unit ->
            byPartition
                .computeIfAbsent(unit.partition(), partition -> new ArrayList<>())
                .add(unit));
    return Lists.transform(
        BATCHES_OF_PARTITIONS.pack(byPartition.values()),
        partitions -> ImmutableList.copyOf(Iterables.concat(partitions)));
  }

  private CompletableFuture<?> send(List<Unit> units, @Nullable Node coordinator) {
    List<Call> calls = new ArrayList<>();
    units.forEach(unit -> calls.addAll(unit.calls));
    calls.set(0, calls.get(0).via(coordinator));
    return requests
        .write(Request.WRITE, calls)
        // Index rows and ledger cells carry their entity's write time, however old, and a drop uses
        // the highest timestamp. The server's timestamp guardrails refuse those in a lone
        // statement, but not in a batch.
        .exceptionallyCompose(
            failure ->
                calls.size() == 1
                        && units.get(0).entity == null
                        && ServerRefusals.isOfTimestamp(failure)
                    ? requests.writeBatch(Request.WRITE, calls)
                    : failedFuture(failure))
        .thenAccept(
            result -> {
              for (Unit unit : units) {
                if (unit.entity != null) {
                  requests.entityResults().deliver(unit.entity, result);
                }
                unit.result.complete(null);
              }
            });
  }
}
