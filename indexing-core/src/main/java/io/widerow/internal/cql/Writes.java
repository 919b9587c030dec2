package io.widerow.internal.cql;

import com.datastax.oss.driver.api.core.metadata.Node;
import com.google.common.collect.Lists;
import io.widerow.config.WiderowListener.Request;
import io.widerow.internal.async.Burst;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Mutation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Sends mutations in as few requests as stay below the server's default batch warnings. */
final class Writes {
  private static final int MAX_PARTITIONS = 10;
  private static final int MAX_BATCH_BYTES = 5 * 1024;
  // The statements of one partition are one mutation, to which the batch limits do not apply.
  private static final int MAX_ROW_UNIT_BYTES = 64 * 1024;
  // What Cassandra counts for a row and for a cell, besides the bytes that are bound.
  private static final int ROW_OVERHEAD = 32;
  private static final int CELL_OVERHEAD = 24;

  /** Statements on one partition key, which travel together. */
  private static final class Unit implements Grouper.Item {
    final List<Call> calls = new ArrayList<>(4);
    final CompletableFuture<Void> result = new CompletableFuture<>();
    int bytes;

    Bytes partition() {
      return calls.get(0).partition();
    }

    @Override
    public CompletableFuture<?> result() {
      return result;
    }
  }

  private static final class Batch implements Grouper.Load<Unit> {
    private final Set<Bytes> partitions = new HashSet<>();
    private int bytes;

    @Override
    public boolean admits(Unit unit) {
      boolean first = partitions.isEmpty();
      partitions.add(unit.partition());
      bytes += unit.bytes;
      return first || (partitions.size() <= MAX_PARTITIONS && bytes <= MAX_BATCH_BYTES);
    }
  }

  private final Requests requests;
  private final Statements statements;
  private final Grouper<Set<Node>, Unit> grouper;

  Writes(Requests requests, TableShape shape) {
    this.requests = requests;
    statements = new Statements(requests, shape);
    grouper = new Grouper<>(requests.environment(), Batch::new, (replicas, units) -> send(units));
  }

  CompletableFuture<Void> write(List<Mutation> mutations) {
    Map<Bytes, Unit> open = new HashMap<>();
    List<Unit> units = new ArrayList<>();
    for (Mutation mutation : mutations) {
      Call call = statements.of(mutation);
      Unit unit = open.get(call.partition());
      if (unit == null || (mutation instanceof Mutation.OnRow && unit.bytes > MAX_ROW_UNIT_BYTES)) {
        unit = new Unit();
        open.put(call.partition(), unit);
        units.add(unit);
      }
      unit.calls.add(call);
      unit.bytes += size(mutation, call);
    }
    Burst.run(() -> units.forEach(unit -> grouper.add(requests.replicas(unit.partition()), unit)));
    return units.size() == 1
        ? units.get(0).result
        : Futures.all(Lists.transform(units, unit -> unit.result));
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

  private CompletableFuture<?> send(List<Unit> units) {
    List<Call> calls = new ArrayList<>();
    units.forEach(unit -> calls.addAll(unit.calls));
    return requests
        .write(Request.WRITE, calls)
        .thenRun(() -> units.forEach(unit -> unit.result.complete(null)));
  }
}
