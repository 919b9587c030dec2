package io.widerow.internal.cql;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.metadata.TokenMap;
import com.datastax.oss.driver.api.core.metadata.schema.ClusteringOrder;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import io.widerow.error.RequestFailedException;
import io.widerow.error.RequestFailedException.Reason;
import io.widerow.error.SchemaException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyEncoding;
import io.widerow.internal.store.RetryingStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads a range of tokens a page at a time, giving each row once. A read that meets the server's
 * tombstone limit is split, by token and then by clustering, until its pieces pass.
 */
public final class TokenScan<T> {
  private static final int PAGE_AMONG_TOMBSTONES = 50;

  /** Some rows, with the tokens of the first and the last. Its partition may go on in the next. */
  public record Page<T>(List<T> rows, long firstToken, long lastToken) {}

  private final Requests requests;
  private final TableMetadata table;
  private final String select;
  private final Function<Row, T> parser;

  /** {@code select} is SELECT and FROM, and must name every clustering column. */
  TokenScan(Requests requests, String table, String select, Function<Row, T> parser) {
    this.requests = requests;
    this.table = Shapes.find(requests.session(), requests.keyspace(), table);
    this.parser = parser;
    int from = select.length() - (" FROM " + requests.qualified(table)).length();
    this.select =
        select.substring(0, from) + ", " + Region.token(this.table) + select.substring(from);
    String partitioner =
        requests
            .session()
            .getMetadata()
            .getTokenMap()
            .map(TokenMap::getPartitionerName)
            .orElse("Murmur3Partitioner");
    if (!partitioner.endsWith("Murmur3Partitioner")) {
      throw new SchemaException(
          "Scanning a table needs Murmur3Partitioner, and this cluster has " + partitioner);
    }
  }

  /** The entities, with the values, write times and TTLs of {@code columns}. */
  public static TokenScan<EntityState> ofEntities(
      Requests requests, TableShape shape, Set<Column> columns) {
    EntitySelection selection = new EntitySelection(requests.session(), shape, columns, true);
    return new TokenScan<>(requests, shape.table(), selection.cql(), selection::parse);
  }

  /**
   * Scans the tokens above {@code after} up to {@code upTo}, waiting for the action between pages.
   */
  public CompletableFuture<Void> run(
      long after, long upTo, int pageSize, Function<Page<T>, CompletableFuture<?>> action) {
    return new Run(action).read(Region.ofTokens(after, upTo), pageSize);
  }

  private final class Run {
    private final Function<Page<T>, CompletableFuture<?>> action;
    private @Nullable Row last;
    private boolean rereading;
    private boolean actionFailed;

    Run(Function<Page<T>, CompletableFuture<?>> action) {
      this.action = action;
    }

    CompletableFuture<Void> read(Region region, int pageSize) {
      return requests
          .forEachPage(region.call(requests, table, select), pageSize, this::give)
          .exceptionallyCompose(
              failure ->
                  !actionFailed && RetryingStore.has(failure, Reason.TOO_MANY_TOMBSTONES)
                      ? readInPieces(region, Math.min(pageSize, PAGE_AMONG_TOMBSTONES), failure)
                      : failedFuture(failure));
    }

    private CompletableFuture<Void> readInPieces(Region region, int pageSize, Throwable failure) {
      List<Region> pieces = region.split(table);
      if (pieces.isEmpty()) {
        return failedFuture(
            new RequestFailedException(
                Reason.TOO_MANY_TOMBSTONES,
                "The partition of "
                    + table.getName()
                    + " at token "
                    + region.upTo()
                    + " cannot be read in smaller pieces. "
                    + Futures.cause(failure).getMessage(),
                Futures.cause(failure)));
      }
      rereading = true;
      return Futures.inTurn(
          pieces,
          piece ->
              last != null && piece.upTo() < token(last) ? Futures.done() : read(piece, pageSize));
    }

    private CompletableFuture<?> give(List<Row> rows) {
      List<T> fresh = new ArrayList<>(rows.size());
      long firstToken = 0;
      for (Row row : rows) {
        if (!isStaticOnly(row) && (!rereading || last == null || isAfter(row, last))) {
          rereading = false;
          last = row;
          firstToken = fresh.isEmpty() ? token(row) : firstToken;
          fresh.add(parser.apply(row));
        }
      }
      if (fresh.isEmpty()) {
        return Futures.done();
      }
      Page<T> page = new Page<>(fresh, firstToken, token(requireNonNull(last)));
      return Futures.call(() -> action.apply(page).thenAccept(done -> {}))
          .whenComplete((done, failure) -> actionFailed = failure != null);
    }
  }

  private boolean isStaticOnly(Row row) {
    return !table.getClusteringColumns().isEmpty()
        && row.isNull(table.getClusteringColumns().keySet().iterator().next().getName());
  }

  private boolean isAfter(Row row, Row other) {
    return token(row) != token(other)
        ? token(row) > token(other)
        : clustering(row).compareTo(clustering(other)) > 0;
  }

  private Bytes clustering(Row row) {
    return table.getClusteringColumns().entrySet().stream()
        .map(
            column ->
                KeyEncoding.encode(
                    column.getKey().getType(),
                    row.getBytesUnsafe(column.getKey().getName()),
                    column.getValue() == ClusteringOrder.DESC))
        .reduce(Bytes.EMPTY, Bytes::concat);
  }

  private static long token(Row row) {
    return requireNonNull(row.getBytesUnsafe(row.size() - 1)).duplicate().getLong();
  }
}
