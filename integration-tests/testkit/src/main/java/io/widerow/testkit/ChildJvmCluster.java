package io.widerow.testkit;

import com.datastax.oss.driver.api.core.CqlSession;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Apache Cassandra from its Maven artifact, in child JVMs on loopback. The nodes are stopped and
 * their data wiped on {@link #close}, or when this JVM ends in any way.
 */
public final class ChildJvmCluster implements Cluster {
  private final ClusterSpec spec;
  private final ServerJars jars;
  private final Path directory;
  private final Reaper reaper;
  private final List<ChildNode> nodes = new CopyOnWriteArrayList<>();

  private ChildJvmCluster(ClusterSpec spec, ServerJars jars) throws IOException {
    this.spec = spec;
    this.jars = jars;
    this.directory = Files.createTempDirectory("widerow-cassandra-").toAbsolutePath();
    this.reaper = new Reaper(directory);
  }

  /**
   * Starts a cluster, and returns once every node serves CQL and sees the others. Outside Widerow's
   * checkout, the first start has Maven fetch the server.
   *
   * @param spec what the cluster should be like
   * @return the cluster, which the caller closes
   * @throws ClusterException if it does not start; nothing is left behind
   */
  public static ChildJvmCluster start(ClusterSpec spec) {
    ServerJars jars = ServerJars.find();
    List<String> java = ServerJdk.command(jars.version());
    LoopbackPorts ports = LoopbackPorts.choose(spec);
    try {
      ChildJvmCluster cluster = new ChildJvmCluster(spec, jars);
      cluster.startNodes(java, ports);
      return cluster;
    } catch (IOException e) {
      throw new ClusterException("Cannot set up Cassandra's temporary directory: " + e, e);
    }
  }

  /**
   * The nodes, to kill, pause and restart.
   *
   * @return those of the first data centre, then those of the second
   */
  public List<ChildNode> nodes() {
    return List.copyOf(nodes);
  }

  /**
   * This cluster as a client in one data centre sees it. Connects once.
   *
   * @param name one of {@link #datacenters()}
   * @return a view whose sessions use that data centre's nodes; closing it stops nothing
   * @throws ClusterException if there is no such data centre, or it cannot be reached
   */
  public Cluster datacenter(String name) {
    int index = datacenters().indexOf(name);
    if (index < 0) {
      throw new ClusterException("There is no data centre '" + name + "', only " + datacenters());
    }
    return ExistingCluster.at(addresses(index));
  }

  /**
   * Where the nodes keep their files.
   *
   * @return a temporary directory
   */
  public Path directory() {
    return directory;
  }

  /**
   * Kills a node unless it is dead, and starts it again on its data. If the others are alive, waits
   * until all see each other, so resume a paused node first.
   *
   * @param node one of {@link #nodes()}
   * @throws ClusterException if the cluster's tuning is {@link Tuning#QUICK}, or the node does not
   *     start
   */
  public void restart(ChildNode node) {
    if (spec.tuning() == Tuning.QUICK) {
      throw new ClusterException("A QUICK node loses its schema: start the cluster RESTARTABLE");
    }
    node.relaunch();
    if (nodes.stream().allMatch(ChildNode::isAlive)) {
      awaitRing();
    }
  }

  /**
   * Writes a keyspace's memtables to disk on every node.
   *
   * @param keyspace the keyspace
   * @throws ClusterException if a node is down
   */
  public void flush(String keyspace) {
    nodes.forEach(node -> node.flush(keyspace));
  }

  /**
   * Measures a table and its native indexes on disk. Call {@link #flush} first.
   *
   * @param keyspace the table's keyspace
   * @param table the table
   * @return the bytes on all nodes
   * @throws ClusterException if there is no such table
   */
  public long tableBytes(String keyspace, String table) {
    return nodes.stream().mapToLong(node -> node.tableBytes(keyspace, table)).sum();
  }

  @Override
  public List<InetSocketAddress> contactPoints() {
    return addresses(0);
  }

  @Override
  public String localDatacenter() {
    return ServerSettings.datacenter(0);
  }

  @Override
  public List<String> datacenters() {
    return IntStream.range(0, spec.datacenters()).mapToObj(ServerSettings::datacenter).toList();
  }

  @Override
  public void awaitSchema(CqlSession session) {
    Cluster.super.awaitSchema(session);
    if (spec.datacenters() > 1 && nodes.stream().allMatch(ChildNode::isAlive)) {
      Readiness.awaitPeersSchema(session);
    }
  }

  @Override
  public int nodeCount() {
    return spec.nodes();
  }

  @Override
  public String description() {
    return ClusterSpec.describe(
        "Apache Cassandra " + jars.version(),
        spec.nodes(),
        (spec.datacenters() == 1 ? "" : "in each of " + spec.datacenters() + " data centres, ")
            + "in child JVMs");
  }

  @Override
  public void close() {
    nodes.forEach(ChildNode::kill);
    reaper.close();
  }

  private void startNodes(List<String> java, LoopbackPorts ports) throws IOException {
    try {
      // The reaper alone would finish a moment after this JVM has gone.
      Runtime.getRuntime().addShutdownHook(new Thread(this::close));
      for (int i = 0; i < spec.totalNodes(); i++) {
        nodes.add(launch(i, java, ports));
      }
      nodes.forEach(ChildNode::awaitCql);
      awaitRing();
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  private void awaitRing() {
    for (int i = 0; i < spec.datacenters(); i++) {
      List<InetSocketAddress> local = addresses(i);
      String name = ServerSettings.datacenter(i);
      Readiness.awaitRing(
          spec,
          settings ->
              CqlSession.builder()
                  .withConfigLoader(DriverSettings.loader(settings))
                  .addContactPoints(local)
                  .withLocalDatacenter(name));
    }
  }

  private List<InetSocketAddress> addresses(int datacenter) {
    return nodes.stream()
        .skip((long) datacenter * spec.nodes())
        .limit(spec.nodes())
        .map(ChildNode::address)
        .toList();
  }

  private ChildNode launch(int node, List<String> java, LoopbackPorts ports) throws IOException {
    InetSocketAddress address = new InetSocketAddress(LoopbackPorts.host(node), ports.cql());
    Map<String, String> network =
        Map.of(
            "listen_address", address.getHostString(),
            "rpc_address", address.getHostString(),
            "native_transport_port", Integer.toString(ports.cql()),
            "storage_port", Integer.toString(ports.storage()));
    // A node forgets a seed that is slow to announce its tokens, and with none left it stays alone.
    String seeds =
        IntStream.range(0, spec.totalNodes())
            .mapToObj(i -> LoopbackPorts.host(i).getHostAddress() + ":" + ports.storage())
            .collect(Collectors.joining(","));
    NodeDirectory files = new NodeDirectory(directory.resolve("node" + (node + 1)));

    List<String> command = new ArrayList<>(java);
    command.addAll(
        files.prepare(
            ServerSettings.yaml(spec, node, seeds, network),
            ServerSettings.datacenter(node / spec.nodes())));
    command.addAll(ServerSettings.jvmFlags(spec));
    command.addAll(
        List.of(
            "-Xms" + spec.heap(),
            "-Xmx" + spec.heap(),
            "-XX:+UseParallelGC",
            "-XX:+ExitOnOutOfMemoryError",
            "-javaagent:" + jars.agent(),
            "-Djava.net.preferIPv4Stack=true",
            "-Dcassandra-foreground=true",
            "-Dcassandra.jmx.local.port=" + ports.jmx(node),
            "-cp",
            jars.classPath(),
            "org.apache.cassandra.service.CassandraDaemon"));
    return new ChildNode(command, files, address, ports.jmx(node), reaper);
  }
}
