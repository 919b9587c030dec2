package io.widerow.testkit;

import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.google.common.base.Throwables;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.cassandra.CassandraContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.Transferable;
import org.testcontainers.lifecycle.Startables;
import org.testcontainers.utility.DockerImageName;

/** Cassandra's official image, or one like it, run by Testcontainers. */
public final class ContainerCluster implements Cluster {
  // The image's entry point fills in these entries, provided that the file has them.
  private static final Map<String, String> ADDRESSES =
      Map.of(
          "listen_address", "localhost",
          "broadcast_address", "localhost",
          "rpc_address", "localhost",
          "broadcast_rpc_address", "localhost");

  private final ClusterSpec spec;
  private final Network network = Network.newNetwork();
  private final List<CassandraContainer> containers = new ArrayList<>();

  private ContainerCluster(ClusterSpec spec) {
    this.spec = spec;
  }

  /**
   * Whether Testcontainers finds a Docker engine.
   *
   * @return always false with {@code WIDEROW_DOCKER=false}
   */
  public static boolean dockerAnswers() {
    try {
      return !Overrides.DOCKER.value().orElse("").equalsIgnoreCase("false")
          && DockerClientFactory.instance().isDockerAvailable();
    } catch (RuntimeException unusable) {
      // An engine that cannot pull or run Testcontainers' own helper images.
      return false;
    }
  }

  /**
   * The image that containers run.
   *
   * @return {@code WIDEROW_CASSANDRA_IMAGE}, or else the official image of the chosen version
   */
  public static DockerImageName image() {
    return DockerImageName.parse(
            Overrides.IMAGE.value().orElse("cassandra:" + ServerJars.wantedVersion()))
        .asCompatibleSubstituteFor("cassandra");
  }

  /**
   * Starts a cluster, and returns once every node serves CQL and sees the others.
   *
   * @param spec what the cluster should be like, in one data centre
   * @return the cluster, which the caller closes
   * @throws ClusterException if it does not start; nothing is left behind
   */
  public static ContainerCluster start(ClusterSpec spec) {
    if (spec.datacenters() > 1) {
      throw new ClusterException("Several data centres run only in child JVMs");
    }
    ContainerCluster cluster = new ContainerCluster(spec);
    try {
      cluster.startNodes();
      return cluster;
    } catch (RuntimeException e) {
      cluster.close();
      throw new ClusterException(
          "Cassandra did not start in Docker (%s=false does without it): %s"
              .formatted(Overrides.DOCKER.variable(), Throwables.getRootCause(e).getMessage()),
          e);
    }
  }

  @Override
  public List<InetSocketAddress> contactPoints() {
    return containers.stream().map(CassandraContainer::getContactPoint).toList();
  }

  @Override
  public String localDatacenter() {
    return ServerSettings.datacenter(0);
  }

  @Override
  public int nodeCount() {
    return spec.nodes();
  }

  @Override
  public String description() {
    return ClusterSpec.describe(
        "image " + image().asCanonicalNameString(), spec.nodes(), "in Docker by Testcontainers");
  }

  @Override
  public CqlSessionBuilder configure(CqlSessionBuilder builder, String settings) {
    Map<String, InetSocketAddress> published =
        containers.stream()
            .collect(Collectors.toMap(ContainerCluster::ip, CassandraContainer::getContactPoint));
    return Cluster.super.configure(builder, PublishedPorts.settings(published) + settings);
  }

  @Override
  public void close() {
    containers.forEach(CassandraContainer::stop);
    network.close();
  }

  private void startNodes() {
    CassandraContainer seed = addContainer();
    spec.port()
        .ifPresent(port -> seed.setPortBindings(List.of(port + ":" + Addresses.DEFAULT_PORT)));
    seed.start();
    while (containers.size() < spec.nodes()) {
      addContainer().addEnv("CASSANDRA_SEEDS", ip(seed));
    }
    Startables.deepStart(containers.subList(1, containers.size())).join();
    Readiness.awaitRing(spec, this::sessionBuilder);
  }

  private CassandraContainer addContainer() {
    String yaml = ServerSettings.yaml(spec, containers.size(), "localhost", ADDRESSES);
    CassandraContainer container =
        new CassandraContainer(image())
            .withNetwork(network)
            .withCopyToContainer(Transferable.of(yaml), "/etc/cassandra/cassandra.yaml")
            .withEnv("MAX_HEAP_SIZE", spec.heap())
            // Replaces Testcontainers' options, which give every node the same token.
            .withEnv("JVM_OPTS", String.join(" ", ServerSettings.jvmFlags(spec)))
            .waitingFor(Wait.forLogMessage(".*Startup complete.*", 1))
            .withStartupTimeout(Readiness.TIMEOUT);
    containers.add(container);
    return container;
  }

  private static String ip(CassandraContainer container) {
    var networks = container.getContainerInfo().getNetworkSettings().getNetworks();
    return String.valueOf(networks.values().iterator().next().getIpAddress());
  }
}
