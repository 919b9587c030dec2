package io.widerow.testkit;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.google.common.base.Throwables;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A cluster that is already running. Closing it does nothing. */
public final class ExistingCluster implements Cluster {
  private final Access access;
  private final List<Node> localNodes;

  private record Access(
      List<InetSocketAddress> contactPoints, @Nullable String datacenter, Config file) {

    CqlSessionBuilder configure(CqlSessionBuilder builder, String settings) {
      // The driver would add the file's contact points to the given ones.
      String replaced = contactPoints.isEmpty() ? "" : "basic.contact-points = []\n";
      builder
          .withConfigLoader(DriverSettings.loader(replaced + settings, file))
          .addContactPoints(contactPoints);
      return datacenter == null ? builder : builder.withLocalDatacenter(datacenter);
    }
  }

  private ExistingCluster(Access access) {
    this.access = access;
    this.localNodes = discover(access);
  }

  /**
   * Like {@link #reach}, with no file and the data centre of the contact points.
   *
   * @param contactPoints at least one node
   * @return the cluster
   * @throws ClusterException if it cannot be reached
   */
  public static ExistingCluster at(List<InetSocketAddress> contactPoints) {
    return reach(contactPoints, null, null);
  }

  /**
   * Connects once, to learn the cluster's nodes.
   *
   * @param contactPoints if empty, those of the file
   * @param datacenter if null, that of the file, or else that of the contact points
   * @param driverConfig the driver's own configuration file, for authentication, TLS and the rest
   * @return the cluster
   * @throws ClusterException if the file is wrong or the cluster refuses the connection
   */
  public static ExistingCluster reach(
      List<InetSocketAddress> contactPoints,
      @Nullable String datacenter,
      @Nullable Path driverConfig) {
    try {
      Config file =
          driverConfig == null
              ? ConfigFactory.empty()
              : ConfigFactory.parseFile(
                  driverConfig.toFile(), ConfigParseOptions.defaults().setAllowMissing(false));
      if (contactPoints.isEmpty() && !DriverSettings.namesContactPoints(file)) {
        throw new ClusterException(
            "No contact point: give one, or set datastax-java-driver.basic.contact-points in the"
                + " driver's configuration file");
      }
      return new ExistingCluster(new Access(List.copyOf(contactPoints), datacenter, file));
    } catch (AllNodesFailedException e) {
      throw new ClusterException("Cannot connect to " + reasons(e), e);
    } catch (ConfigException | IllegalArgumentException | IllegalStateException e) {
      Throwable root = Throwables.getRootCause(e);
      String reason = e instanceof ConfigException ? e.getMessage() : root.toString();
      throw new ClusterException("Cannot use the driver's configuration: " + reason, e);
    }
  }

  @Override
  public List<InetSocketAddress> contactPoints() {
    return localNodes.stream()
        .map(node -> (InetSocketAddress) node.getEndPoint().resolve())
        .toList();
  }

  @Override
  public String localDatacenter() {
    return String.valueOf(localNodes.get(0).getDatacenter());
  }

  @Override
  public int nodeCount() {
    return localNodes.size();
  }

  @Override
  public String description() {
    Node first = localNodes.get(0);
    return ClusterSpec.describe(
        "Apache Cassandra " + first.getCassandraVersion(),
        nodeCount(),
        "already running at " + Addresses.format(contactPoints().get(0)));
  }

  @Override
  public CqlSessionBuilder configure(CqlSessionBuilder builder, String settings) {
    return access.configure(builder, settings);
  }

  @Override
  public void close() {}

  private static List<Node> discover(Access access) {
    try (CqlSession session =
        access
            .configure(CqlSession.builder(), "advanced.metadata.schema.enabled = false")
            .build()) {
      Collection<Node> nodes = session.getMetadata().getNodes().values();
      List<Node> local =
          nodes.stream().filter(node -> node.getDistance() == NodeDistance.LOCAL).toList();
      if (local.isEmpty()) {
        throw new ClusterException(
            "The cluster has no node in the chosen data centre; it has "
                + nodes.stream().map(Node::getDatacenter).distinct().toList());
      }
      return local;
    }
  }

  private static String reasons(AllNodesFailedException failure) {
    return failure.getAllErrors().entrySet().stream()
        .map(
            errors ->
                Addresses.format((InetSocketAddress) errors.getKey().getEndPoint().resolve())
                    + ": "
                    + reason(errors.getValue().get(0)))
        .collect(Collectors.joining("; "));
  }

  /** The driver hides a refused connection among the suppressed exceptions. */
  private static String reason(Throwable error) {
    Throwable[] suppressed = error.getSuppressed();
    Throwable root = Throwables.getRootCause(suppressed.length > 0 ? suppressed[0] : error);
    return root.getMessage() == null ? root.toString() : root.getMessage();
  }
}
