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
   * Starts a throw-away cluster: in containers if Docker answers, otherwise in child JVMs.
   *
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

  List<InetSocketAddress> contactPoints();

  String localDatacenter();

  /** The data centres in which {@link #createKeyspace} puts replicas. */
  default List<String> datacenters() {
    return List.of(localDatacenter());
  }

  /** The number of nodes in the local data centre, up or down. */
  int nodeCount();

  /** Says in one line what this cluster is and which way it runs. */
  String description();

  /**
   * Makes a builder ready to connect to this cluster, and returns it.
   *
   * @param settings driver settings that override all others, as they would be written inside the
   *     driver's {@code datastax-java-driver} block
   */
  default CqlSessionBuilder configure(CqlSessionBuilder builder, String settings) {
    return builder
        .withConfigLoader(DriverSettings.loader(settings))
        .addContactPoints(contactPoints())
        .withLocalDatacenter(localDatacenter());
  }

  /** A new builder, as {@link #configure} leaves it. */
  default CqlSessionBuilder sessionBuilder(String settings) {
    return configure(CqlSession.builder(), settings);
  }

  default CqlSessionBuilder sessionBuilder() {
    return sessionBuilder("");
  }

  /** Opens a session, which the caller closes. */
  default CqlSession connect() {
    return sessionBuilder().build();
  }

  /**
   * Creates a keyspace unless it exists, with a replica on each local node up to three, and waits
   * until every node has it. The name is taken as it is, case included.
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

  /** Waits until every reachable node has the same schema: on a busy cluster DDL returns sooner. */
  default void awaitSchema(CqlSession session) {
    Readiness.awaitSchema(session);
  }

  /** Stops and wipes a cluster that was started here, and leaves any other alone. */
  @Override
  void close();
}
