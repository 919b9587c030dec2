package io.widerow.testkit;

import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;

/**
 * What a throw-away cluster should be like. Start from {@link #ofNodes}.
 *
 * @param nodes the nodes in each data centre: one, three or six. Each of six has 16 tokens, so that
 *     partitions have many different sets of replicas, as on a large cluster
 * @param datacenters one or two, named "datacenter1" and "datacenter2"
 * @param tuning what the servers' JVMs are tuned for
 * @param port the first node's CQL port; a free one if empty
 * @param settings top-level entries of {@code cassandra.yaml}, with their values as YAML
 */
public record ClusterSpec(
    int nodes, int datacenters, Tuning tuning, OptionalInt port, Map<String, String> settings) {

  /**
   * Checks the spec.
   *
   * @param nodes the nodes in each data centre
   * @param datacenters the number of data centres
   * @param tuning what the servers' JVMs are tuned for
   * @param port the first node's CQL port
   * @param settings top-level entries of {@code cassandra.yaml}
   * @throws ClusterException if a number is out of its range
   */
  public ClusterSpec {
    if (nodes != 1 && nodes != 3 && nodes != 6) {
      throw new ClusterException("A local cluster has 1, 3 or 6 nodes, not " + nodes);
    }
    if (datacenters != 1 && datacenters != 2) {
      throw new ClusterException("A local cluster has 1 or 2 data centres, not " + datacenters);
    }
    if (port.isPresent() && (port.getAsInt() < 1 || port.getAsInt() > 65_535)) {
      throw new ClusterException("A port is from 1 to 65535, not " + port.getAsInt());
    }
    settings = Map.copyOf(settings);
  }

  /**
   * A {@link Tuning#QUICK} cluster of one data centre, on free ports.
   *
   * @param nodes one, three or six
   * @return the spec
   * @throws ClusterException for any other number
   */
  public static ClusterSpec ofNodes(int nodes) {
    return new ClusterSpec(nodes, 1, Tuning.QUICK, OptionalInt.empty(), Map.of());
  }

  /**
   * Sets the number of data centres, each of {@link #nodes()} nodes. Two always run in child JVMs.
   *
   * @param datacenters one or two
   * @return a changed copy
   * @throws ClusterException for any other number
   */
  public ClusterSpec withDatacenters(int datacenters) {
    return new ClusterSpec(nodes, datacenters, tuning, port, settings);
  }

  /**
   * Sets what the servers' JVMs are tuned for.
   *
   * @param tuning the tuning
   * @return a changed copy
   */
  public ClusterSpec withTuning(Tuning tuning) {
    return new ClusterSpec(nodes, datacenters, tuning, port, settings);
  }

  /**
   * Fixes the first node's CQL port.
   *
   * @param port from 1 to 65535
   * @return a changed copy
   * @throws ClusterException for any other number
   */
  public ClusterSpec withPort(int port) {
    return new ClusterSpec(nodes, datacenters, tuning, OptionalInt.of(port), settings);
  }

  /**
   * Sets a top-level entry of {@code cassandra.yaml} on every node. A setting that the server
   * refuses fails the start, with the server's message.
   *
   * @param name such as {@code tombstone_failure_threshold}
   * @param value written by its {@code toString()}, as YAML
   * @return a changed copy
   */
  public ClusterSpec withSetting(String name, Object value) {
    Map<String, String> changed = new HashMap<>(settings);
    changed.put(name, value.toString());
    return new ClusterSpec(nodes, datacenters, tuning, port, changed);
  }

  int totalNodes() {
    return nodes * datacenters;
  }

  int tokensPerNode() {
    return nodes > 3 ? 16 : 1;
  }

  /** Six large heaps would not fit on one machine. */
  String heap() {
    return tuning != Tuning.THROUGHPUT ? "1G" : totalNodes() > 3 ? "1280M" : "3G";
  }

  static String describe(String server, int nodes, String way) {
    return "%s, %s, %s".formatted(server, nodes == 1 ? "1 node" : nodes + " nodes", way);
  }
}
