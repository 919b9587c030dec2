package io.widerow.examples.cluster;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Waits for the states that Cassandra reaches without announcing them. */
final class Readiness {
  static final Duration TIMEOUT = Duration.ofMinutes(4);
  private static final Duration POLL = Duration.ofMillis(100);

  private static final SimpleStatement SCHEMA_VERSION =
      SimpleStatement.newInstance("SELECT schema_version FROM system.local WHERE key = 'local'");

  // This keyspace has three replicas from the start, so a coordinator can serve the read only once
  // it holds all three nodes to be up and in the ring.
  private static final SimpleStatement READ_THREE_REPLICAS =
      SimpleStatement.newInstance(
              "SELECT view_name FROM system_distributed.view_build_status"
                  + " WHERE keyspace_name = 'none' AND view_name = 'none'")
          .setConsistencyLevel(ConsistencyLevel.THREE);

  private Readiness() {}

  static void await(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    DriverException lastFailure = null;
    while (System.nanoTime() - start < TIMEOUT.toNanos()) {
      try {
        if (condition.getAsBoolean()) {
          return;
        }
      } catch (DriverException e) {
        lastFailure = e;
      }
      Uninterruptibles.sleepUninterruptibly(POLL);
    }
    String message = "Waited %d minutes for %s".formatted(TIMEOUT.toMinutes(), what);
    throw lastFailure == null
        ? new ClusterException(message)
        : new ClusterException(message + ": " + lastFailure.getMessage(), lastFailure);
  }

  static void awaitSchema(CqlSession session) {
    await("the nodes to agree on the schema", () -> schemaVersions(session) == 1);
  }

  /** Waits until each node of a three-node cluster can coordinate a request to all of them. */
  static void awaitRing(Cluster cluster) {
    if (cluster.nodeCount() == 1) {
      return;
    }
    await(
        "the nodes to see each other",
        () -> {
          // A new session each time: one that misses a node's arrival may never learn of it.
          try (CqlSession session =
              cluster.sessionBuilder("advanced.metadata.schema.enabled = false").build()) {
            List<Node> nodes = connectedNodes(session);
            nodes.forEach(node -> session.execute(READ_THREE_REPLICAS.setNode(node)));
            return nodes.size() == cluster.nodeCount();
          }
        });
  }

  private static long schemaVersions(CqlSession session) {
    return connectedNodes(session).stream()
        .flatMap(node -> session.execute(SCHEMA_VERSION.setNode(node)).all().stream())
        .map(row -> row.getUuid(0))
        .distinct()
        .count();
  }

  private static List<Node> connectedNodes(CqlSession session) {
    return session.getMetadata().getNodes().values().stream()
        .filter(node -> node.getOpenConnections() > 0)
        .filter(node -> node.getDistance() != NodeDistance.IGNORED)
        .toList();
  }
}
