package io.widerow.testkit;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;

/** Waits for the states that Cassandra reaches without announcing them. */
final class Readiness {
  static final Duration TIMEOUT = Duration.ofMinutes(4);
  private static final Duration POLL = Duration.ofMillis(100);

  private static final SimpleStatement SCHEMA_VERSION =
      SimpleStatement.newInstance("SELECT schema_version FROM system.local WHERE key = 'local'");

  private static final SimpleStatement PEERS_SCHEMA_VERSIONS =
      SimpleStatement.newInstance("SELECT schema_version FROM system.peers_v2");
  private static final SimpleStatement PEERS =
      SimpleStatement.newInstance("SELECT tokens FROM system.peers_v2");

  // This keyspace has three replicas of each range from the start, whatever their data centres. So
  // a coordinator can scan all its replicas only once it sees every node as up.
  private static final SimpleStatement SCAN_EVERY_REPLICA =
      SimpleStatement.newInstance("SELECT view_name FROM system_distributed.view_build_status");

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

  /**
   * A session has no connections to other data centres, and the driver's own check ignores their
   * nodes, so their versions come from gossip. A node that is still creating a table can
   * acknowledge a write to it, and drop it.
   */
  static void awaitPeersSchema(CqlSession session) {
    Node node = connectedNodes(session).get(0);
    await(
        "the data centres to agree on the schema",
        () ->
            Stream.of(SCHEMA_VERSION, PEERS_SCHEMA_VERSIONS)
                    .flatMap(select -> session.execute(select.setNode(node)).all().stream())
                    .map(row -> row.getUuid(0))
                    .distinct()
                    .count()
                == 1);
  }

  /** Waits until each node of one data centre can coordinate a request to the whole cluster. */
  static void awaitRing(ClusterSpec spec, Function<String, CqlSessionBuilder> sessions) {
    if (spec.totalNodes() == 1) {
      return;
    }
    SimpleStatement scan =
        SCAN_EVERY_REPLICA.setConsistencyLevel(
            spec.totalNodes() == 2 ? ConsistencyLevel.TWO : ConsistencyLevel.THREE);
    await(
        "the nodes to see each other",
        () -> {
          // A new session each time: one that misses a node's arrival may never learn of it.
          try (CqlSession session =
              sessions.apply("advanced.metadata.schema.enabled = false").build()) {
            List<Node> nodes = connectedNodes(session);
            if (nodes.stream()
                .anyMatch(node -> peersInRing(session, node) < spec.totalNodes() - 1)) {
              return false;
            }
            nodes.forEach(node -> session.execute(scan.setNode(node)));
            return nodes.size() == spec.nodes();
          }
        });
  }

  private static long peersInRing(CqlSession session, Node node) {
    return session.execute(PEERS.setNode(node)).all().stream()
        .filter(peer -> !peer.isNull(0))
        .count();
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
