package io.widerow.internal.cql;

import static com.google.common.collect.ImmutableSetMultimap.toImmutableSetMultimap;
import static com.google.common.collect.ImmutableTable.toImmutableTable;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.Version;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import io.widerow.error.RequestFailedException;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.store.RetryingStore;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads {@link SchemaFacts} from system tables that every role may read. */
public record SchemaReader(CqlSession session, Environment environment, String keyspace) {
  private static final String LOCAL = " FROM system.local WHERE key = 'local'";
  private static final String OF_KEYSPACE = " WHERE keyspace_name = ?";
  // A truncation record is a commit log position and then the time.
  private static final int TIME_OFFSET = Long.BYTES + Integer.BYTES;

  /** The rows of a read, and the node that gave them. */
  private record Answer(List<Row> rows, @Nullable Node node) {}

  /** Takes one request while the schema's version is that of {@code known}, and else three. */
  public CompletableFuture<SchemaFacts> read(SchemaFacts known) {
    return retrying(
        () ->
            select(null, "SELECT schema_version, truncated_at, release_version" + LOCAL)
                .thenCompose(local -> read(known, local.rows.get(0), local.node)));
  }

  private CompletableFuture<SchemaFacts> read(SchemaFacts known, Row local, @Nullable Node node) {
    UUID version = local.getUuid(0);
    // A node that joined after a truncation has no record of it.
    Map<UUID, Long> truncatedAt = new HashMap<>(known.truncatedAt());
    requireNonNull(local.getMap(1, UUID.class, ByteBuffer.class))
        .forEach(
            (id, record) ->
                truncatedAt.merge(id, record.getLong(record.position() + TIME_OFFSET), Math::max));
    if (Objects.equals(version, known.version())) {
      return completedFuture(
          new SchemaFacts(version, truncatedAt, known.droppedAt(), known.masked()));
    }
    boolean hasMasks = requireNonNull(Version.parse(local.getString(2))).getMajor() >= 5;
    // Ask the same node, since another may not have that schema version yet.
    return select(
            node,
            "SELECT table_name, column_name, dropped_time FROM system_schema.dropped_columns"
                + OF_KEYSPACE,
            keyspace)
        .thenCombine(
            hasMasks
                ? select(
                    node,
                    "SELECT table_name, column_name FROM system_schema.column_masks" + OF_KEYSPACE,
                    keyspace)
                : completedFuture(new Answer(List.of(), node)),
            (drops, masks) ->
                new SchemaFacts(
                    version,
                    truncatedAt,
                    drops.rows.stream()
                        .collect(
                            toImmutableTable(
                                row -> row.getString(0),
                                row -> row.getString(1),
                                row -> requireNonNull(row.getInstant(2)).toEpochMilli())),
                    masks.rows.stream()
                        .collect(
                            toImmutableSetMultimap(
                                row -> row.getString(0), row -> row.getString(1)))));
  }

  /** The latest clock of the nodes, in milliseconds: no truncation so far has a later time. */
  public CompletableFuture<Long> serverTime() {
    return retrying(
        () -> {
          CompletableFuture<Long> latest = timeOf(null);
          for (Node node : new TableWait(session, environment, keyspace).nodes().toList()) {
            latest = latest.thenCombine(timeOf(node).exceptionally(down -> 0L), Math::max);
          }
          return latest;
        });
  }

  private CompletableFuture<Long> timeOf(@Nullable Node node) {
    return select(node, "SELECT toUnixTimestamp(now())" + LOCAL)
        .thenApply(answer -> answer.rows.get(0).getLong(0));
  }

  /** Has the driver fetch its metadata now, once the nodes agree on the schema. */
  public CompletableFuture<Void> reloadMetadata() {
    return session
        .checkSchemaAgreementAsync()
        .toCompletableFuture()
        .thenCompose(
            agreed ->
                agreed
                    ? session.refreshSchemaAsync().thenAccept(metadata -> {})
                    : failedFuture(
                        new RequestFailedException(
                            RequestFailedException.Reason.UNAVAILABLE,
                            "The schema of "
                                + keyspace
                                + " has changed, and the nodes do not agree on it yet",
                            null)));
  }

  private <T> CompletableFuture<T> retrying(Supplier<CompletableFuture<T>> reads) {
    RequestFailures failures = new RequestFailures("the schema of " + keyspace);
    return RetryingStore.retrying(
        environment,
        () ->
            Futures.call(reads)
                .exceptionallyCompose(
                    failure -> failedFuture(failures.of(Futures.cause(failure), false))));
  }

  private CompletableFuture<Answer> select(@Nullable Node node, String cql, Object... values) {
    return session
        .executeAsync(
            SimpleStatement.newInstance(cql, values)
                .setNode(node)
                .setConsistencyLevel(ConsistencyLevel.ONE)
                .setIdempotent(true))
        .toCompletableFuture()
        .thenCompose(page -> collect(page, new ArrayList<>()));
  }

  private static CompletableFuture<Answer> collect(AsyncResultSet page, List<Row> rows) {
    page.currentPage().forEach(rows::add);
    return page.hasMorePages()
        ? page.fetchNextPage().toCompletableFuture().thenCompose(next -> collect(next, rows))
        : completedFuture(new Answer(rows, page.getExecutionInfo().getCoordinator()));
  }
}
