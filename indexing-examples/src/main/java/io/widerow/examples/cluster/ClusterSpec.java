package io.widerow.examples.cluster;

import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;

/**
 * What a throw-away cluster should be like.
 *
 * @param nodes one or three
 * @param port the first node's CQL port; a free one if empty
 * @param settings top-level entries of {@code cassandra.yaml}, with their values as YAML
 */
public record ClusterSpec(
    int nodes, Tuning tuning, OptionalInt port, Map<String, String> settings) {

  public ClusterSpec {
    if (nodes != 1 && nodes != 3) {
      throw new ClusterException("A local cluster has 1 or 3 nodes, not " + nodes);
    }
    if (port.isPresent() && (port.getAsInt() < 1 || port.getAsInt() > 65_535)) {
      throw new ClusterException("A port is from 1 to 65535, not " + port.getAsInt());
    }
    settings = Map.copyOf(settings);
  }

  /** A {@link Tuning#QUICK} cluster on free ports. */
  public static ClusterSpec ofNodes(int nodes) {
    return new ClusterSpec(nodes, Tuning.QUICK, OptionalInt.empty(), Map.of());
  }

  public ClusterSpec withTuning(Tuning tuning) {
    return new ClusterSpec(nodes, tuning, port, settings);
  }

  public ClusterSpec withPort(int port) {
    return new ClusterSpec(nodes, tuning, OptionalInt.of(port), settings);
  }

  public ClusterSpec withSetting(String name, Object value) {
    Map<String, String> changed = new HashMap<>(settings);
    changed.put(name, value.toString());
    return new ClusterSpec(nodes, tuning, port, changed);
  }

  static String describe(String server, int nodes, String way) {
    return "%s, %s, %s".formatted(server, nodes == 1 ? "1 node" : nodes + " nodes", way);
  }
}
