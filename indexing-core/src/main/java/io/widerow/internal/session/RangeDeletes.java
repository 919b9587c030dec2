package io.widerow.internal.session;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import io.widerow.error.WriteFailedException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.Partitions;
import io.widerow.internal.engine.Engine;
import io.widerow.internal.engine.WriteSettings;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.TableShape;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Deletes a partition or a range row by row. A range tombstone could also take a row that is
 * written after the range was listed, and a covering index would go on returning that row.
 */
final class RangeDeletes {
  private RangeDeletes() {}

  /** Deletes any number of rows, a page at a time. */
  static CompletableFuture<Void> run(PlannedWrite write, long timestamp) {
    Engine engine = write.view().engine();
    WriteSettings settings = WriteSettings.DEFAULTS.withTimestamp(timestamp);
    AtomicBoolean begun = new AtomicBoolean();
    return forEachPage(
            write,
            keys ->
                Futures.all(
                    keys.stream()
                        .map(
                            key ->
                                engine
                                    .write(Change.delete(key), settings)
                                    .thenRun(() -> begun.set(true)))
                        .toList()))
        .thenCompose(
            done ->
                Futures.inTurn(
                    wholePartitions(write),
                    partition ->
                        Partitions.clearStatics(
                            engine.requests(), write.view().shape(), partition, timestamp)))
        // Once some rows are gone, the driver's exception could wrongly say that nothing was
        // written.
        .exceptionallyCompose(
            failure ->
                failedFuture(
                    begun.get()
                        ? new WriteFailedException(true, timestamp, Refusals.unwrapped(failure))
                        : Refusals.unwrapped(failure)));
  }

  /**
   * For a batch: the delete with a change for each of its rows, also those that {@code others}
   * write.
   */
  static CompletableFuture<PlannedWrite> listed(PlannedWrite write, List<PlannedWrite> others) {
    Set<EntityKey> keys = new LinkedHashSet<>();
    others.stream()
        .filter(other -> other.view().equals(write.view()))
        .flatMap(other -> other.changes().stream())
        .map(Change::key)
        .filter(requireNonNull(write.range()).filter())
        .forEach(keys::add);
    return forEachPage(
            write,
            page -> {
              keys.addAll(page);
              return keys.size() > KeySelection.MAX_ROWS
                  ? failedFuture(
                      Refusals.cannotFollow(
                          write.view().table().toString(),
                          "a delete in a batch may cover "
                              + KeySelection.MAX_ROWS
                              + " rows at most; send it on its own"))
                  : Futures.done();
            })
        .thenApply(done -> write.with(keys.stream().map(Change::delete).toList()));
  }

  /** The statements that stand for a {@link #listed} delete in its batch. */
  static List<CompletableFuture<BatchableStatement<?>>> statements(
      CqlSession session, PlannedWrite write) {
    TableShape shape = write.view().shape();
    List<CompletableFuture<BatchableStatement<?>>> statements = new ArrayList<>();
    write
        .changes()
        .forEach(change -> statements.add(delete(session, write, "", change.key().values())));
    String statics =
        shape.columns().stream()
            .filter(column -> column.kind() == Column.Kind.STATIC)
            .map(Column::cql)
            .collect(joining(", "));
    if (!statics.isEmpty()) {
      wholePartitions(write)
          .forEach(partition -> statements.add(delete(session, write, statics, partition)));
    }
    return statements;
  }

  private static CompletableFuture<BatchableStatement<?>> delete(
      CqlSession session, PlannedWrite write, String columns, List<ByteBuffer> key) {
    TableShape shape = write.view().shape();
    List<@Nullable ByteBuffer> values = new ArrayList<>(key);
    if (write.timestamp() != null) {
      values.add(0, TypeCodecs.BIGINT.encode(write.timestamp(), ProtocolVersion.DEFAULT));
    }
    String cql =
        "DELETE "
            + columns
            + " FROM "
            + shape.cql()
            + (write.timestamp() == null ? "" : " USING TIMESTAMP ?")
            + shape.primaryKey().subList(0, key.size()).stream()
                .map(Column::cql)
                .collect(joining(" = ? AND ", " WHERE ", " = ?"));
    return SourceWrite.statementOf(session, cql, values, true);
  }

  private static List<List<ByteBuffer>> wholePartitions(PlannedWrite write) {
    KeySelection range = requireNonNull(write.range());
    return range.namesWholePartitions() ? range.prefixes() : List.of();
  }

  private static CompletableFuture<Void> forEachPage(
      PlannedWrite write, Function<List<EntityKey>, CompletableFuture<?>> action) {
    KeySelection range = requireNonNull(write.range());
    Predicate<EntityKey> inRange = range.filter();
    Engine engine = write.view().engine();
    // Writes that the application started earlier have lower timestamps, so the delete covers them.
    return engine
        .flush()
        .thenCompose(
            done ->
                Futures.inTurn(
                    range.prefixes(),
                    prefix ->
                        Partitions.forEachPage(
                            engine.requests(),
                            write.view().shape(),
                            prefix,
                            range.enclosingBounds(),
                            keys -> action.apply(keys.stream().filter(inRange).toList()))));
  }
}
