package io.widerow.internal.cql;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.NodeState;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import io.widerow.error.SchemaException;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Names;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Waits for new tables and views. On a busy cluster a CREATE returns, and the driver reports
 * agreement, before the other nodes have them.
 */
public record TableWait(CqlSession session, Environment environment, String keyspace) {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Duration POLL = Duration.ofMillis(100);

  /** Blocks until every node that the session uses has them. */
  public void await(Stream<String> tables) {
    Futures.await(
        () ->
            Futures.all(
                tables.flatMap(table -> nodes().map(node -> awaitOn(node, table))).toList()));
  }

  Stream<Node> nodes() {
    return session.getMetadata().getNodes().values().stream()
        .filter(node -> node.getState() == NodeState.UP && node.getOpenConnections() > 0);
  }

  private CompletableFuture<Void> awaitOn(Node node, String table) {
    long deadline = environment.nanoTime() + PATIENCE.toNanos();
    // The probe reads no data. A node that has the table rejects its invalid LIMIT, and any other
    // reports an unknown table.
    SimpleStatement probe =
        SimpleStatement.newInstance(
                "SELECT * FROM " + Names.qualified(keyspace, table) + " LIMIT 0")
            .setNode(node);
    return Futures.loop(
        () ->
            session
                .executeAsync(probe)
                .toCompletableFuture()
                .handle((rows, failure) -> failure != null && isUnknownTable(failure))
                .thenCompose(
                    lacking -> {
                      if (!lacking) {
                        return completedFuture(false);
                      } else if (environment.nanoTime() - deadline > 0) {
                        throw new SchemaException(
                            "Node %s still lacks table %s after %d s"
                                .formatted(node.getEndPoint(), table, PATIENCE.toSeconds()));
                      }
                      return environment.delay(POLL).thenApply(done -> true);
                    }));
  }

  private static boolean isUnknownTable(Throwable failure) {
    return Futures.cause(failure) instanceof QueryValidationException refusal
        && String.valueOf(refusal.getMessage())
            .matches("(?is).*(does not exist|unconfigured table).*");
  }
}
