package io.widerow.testkit;

import com.google.common.base.Joiner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** The configuration of one node of a throw-away cluster, in a container or in a child JVM. */
final class ServerSettings {
  private static final Map<String, String> DEFAULTS =
      Map.ofEntries(
          Map.entry("partitioner", "org.apache.cassandra.dht.Murmur3Partitioner"),
          Map.entry("endpoint_snitch", "SimpleSnitch"),
          Map.entry("commitlog_sync", "periodic"),
          Map.entry("commitlog_sync_period", "10000ms"),
          // Every node starts empty with tokens of its own, so all can start at once.
          Map.entry("auto_bootstrap", "false"),
          Map.entry("auto_snapshot", "false"),
          Map.entry("materialized_views_enabled", "true"),
          Map.entry("sasi_indexes_enabled", "true"),
          // The nodes share their cores with each other and with the client.
          Map.entry("read_request_timeout", "20000ms"),
          Map.entry("range_request_timeout", "20000ms"),
          Map.entry("write_request_timeout", "20000ms"),
          Map.entry("request_timeout", "20000ms"));

  private ServerSettings() {}

  /** The first name is also the one that SimpleSnitch gives to a single data centre. */
  static String datacenter(int index) {
    return "datacenter" + (index + 1);
  }

  /** The text of {@code cassandra.yaml}. The spec's settings override the others. */
  static String yaml(ClusterSpec spec, int node, String seeds, Map<String, String> network) {
    Map<String, String> settings = new TreeMap<>(DEFAULTS);
    settings.put("cluster_name", "widerow");
    settings.put("num_tokens", Integer.toString(spec.tokensPerNode()));
    settings.put("initial_token", tokens(node, spec));
    if (spec.datacenters() > 1) {
      settings.put("endpoint_snitch", "GossipingPropertyFileSnitch");
    }
    if (spec.tuning() == Tuning.THROUGHPUT) {
      // The default pools are for large machines; on a small one their threads only crowd each
      // other.
      int cores = Runtime.getRuntime().availableProcessors();
      settings.put("native_transport_max_threads", Integer.toString(8 * cores));
      settings.put("concurrent_reads", Integer.toString(4 * cores));
      settings.put("concurrent_writes", Integer.toString(4 * cores));
    }
    settings.putAll(network);
    settings.putAll(spec.settings());
    StringBuilder yaml = new StringBuilder();
    settings.forEach((name, value) -> yaml.append(name).append(": ").append(value).append('\n'));
    return yaml
        + """
        seed_provider:
          - class_name: org.apache.cassandra.locator.SimpleSeedProvider
            parameters:
              - seeds: "%s"
        """
            .formatted(seeds);
  }

  static List<String> jvmFlags(ClusterSpec spec) {
    List<String> flags = new ArrayList<>(spec.tuning().jvmFlags());
    flags.add("-Dcassandra.skip_wait_for_gossip_to_settle=0");
    flags.add("-Dcassandra.ring_delay_ms=1000");
    // Skips the gossip round that looks for another node with this one's address.
    flags.add("-Dcassandra.allow_unsafe_join=true");
    return flags;
  }

  /** Evenly spaced tokens. Vnodes are dealt out in a shuffled order, the same on every start. */
  private static String tokens(int node, ClusterSpec spec) {
    int each = spec.tokensPerNode();
    int all = each * spec.totalNodes();
    List<Long> ring = new ArrayList<>();
    for (int i = 0; i < all; i++) {
      ring.add(Long.MIN_VALUE + 1 + i * Long.divideUnsigned(-1L, all));
    }
    if (each > 1) {
      Collections.shuffle(ring, new Random(1));
    }
    return Joiner.on(',').join(ring.subList(node * each, (node + 1) * each));
  }
}
