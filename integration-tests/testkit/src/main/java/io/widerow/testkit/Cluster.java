package io.widerow.testkit;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.Collectors;

/** A real Cassandra cluster: in containers, in child JVMs, or one that is already running. */
public interface Cluster extends AutoCloseable {

  /**
   * Starts a throw-away cluster: in containers if Docker answers, otherwise in child JVMs. Two data
   * centres always run in child JVMs.
   *
   * @param spec what the cluster should be like
   * @return the cluster, which the caller closes
   * @throws ClusterException if it does not start
   */
  static Cluster start(ClusterSpec spec) {
    return spec.datacenters() == 1 && ContainerCluster.dockerAnswers()
        ? ContainerCluster.start(spec)
        : ChildJvmCluster.start(spec);
  }

  /**
   * The cluster that all callers in this JVM share for a spec. The first call starts it, and it is
   * stopped when the JVM ends. With {@code -Dwiderow.contactPoint=HOST:PORT} it is the cluster at
   * that address instead, whatever the spec.
   *
   * @param spec what the cluster should be like
   * @return the cluster, which the caller must not close
   * @throws ClusterException if it does not start, or cannot be reached
   */
  static Cluster shared(ClusterSpec spec) {
    return SharedClusters.get(spec);
  }

  /**
   * Where clients connect.
   *
   * @return the CQL addresses of the local data centre's nodes
   */
  List<InetSocketAddress> contactPoints();

  /**
   * The data centre that this cluster's sessions use.
   *
   * @return its name
   */
  String localDatacenter();

  /**
   * The data centres in which {@link #createKeyspace} puts replicas.
   *
   * @return all of a throw-away cluster, and only the local one of a cluster that was already
   *     running
   */
  default List<String> datacenters() {
    return List.of(localDatacenter());
  }

  /**
   * The size of the local data centre.
   *
   * @return its nodes, up or down
   */
  int nodeCount();

  /**
   * Says what this cluster is and which way it runs.
   *
   * @return one line
   */
  String description();

  /**
   * Points a builder at this cluster, with timeouts that suit a small machine.
   *
   * @param builder the builder to change
   * @param settings driver settings that override all others, as they would be written inside the
   *     driver's {@code datastax-java-driver} block
   * @return the same builder
   */
  default CqlSessionBuilder configure(CqlSessionBuilder builder, String settings) {
    return builder
        .withConfigLoader(DriverSettings.loader(settings))
        .addContactPoints(contactPoints())
        .withLocalDatacenter(localDatacenter());
  }

  /**
   * Makes a builder that is {@linkplain #configure configured} for this cluster.
   *
   * @param settings driver settings that override all others, as they would be written inside the
   *     driver's {@code datastax-java-driver} block
   * @return a new builder
   */
  default CqlSessionBuilder sessionBuilder(String settings) {
    return configure(CqlSession.builder(), settings);
  }

  /**
   * Makes a builder that is {@linkplain #configure configured} for this cluster.
   *
   * @return a new builder
   */
  default CqlSessionBuilder sessionBuilder() {
    return sessionBuilder("");
  }

  /**
   * Opens a session.
   *
   * @return the session, which the caller closes
   */
  default CqlSession connect() {
    return sessionBuilder().build();
  }

  /**
   * Creates a keyspace unless it exists, and waits until every node has it. It gets a replica on
   * each node, up to three, in each of {@link #datacenters()}.
   *
   * @param session a session on this cluster
   * @param name taken as it is, case included
   */
  default void createKeyspace(CqlSession session, String name) {
    String replicas =
        datacenters().stream()
            .map(datacenter -> TypeCodecs.TEXT.format(datacenter) + ": " + Math.min(nodeCount(), 3))
            .collect(Collectors.joining(", "));
    session.execute(
        "CREATE KEYSPACE IF NOT EXISTS %s WITH replication = {'class': 'NetworkTopologyStrategy', %s}"
            .formatted(CqlIdentifier.fromInternal(name).asCql(true), replicas));
    awaitSchema(session);
  }

  /**
   * Waits until every reachable node has the same schema. On a busy cluster, DDL returns before
   * that.
   *
   * @param session a session on this cluster
   * @throws ClusterException if they do not agree within four minutes
   */
  default void awaitSchema(CqlSession session) {
    Readiness.awaitSchema(session);
  }

  /** Stops and wipes a cluster that was started here, and leaves any other alone. */
  @Override
  void close();
}
