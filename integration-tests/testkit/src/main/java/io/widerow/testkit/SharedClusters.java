package io.widerow.testkit;

import com.google.common.base.Splitter;
import java.util.HashMap;
import java.util.Map;

/** The clusters that tests share until this JVM ends: one for each spec. */
final class SharedClusters {
  private static final Map<ClusterSpec, Cluster> STARTED = new HashMap<>();

  private SharedClusters() {}

  static synchronized Cluster get(ClusterSpec spec) {
    return STARTED.computeIfAbsent(spec, SharedClusters::start);
  }

  private static Cluster start(ClusterSpec spec) {
    Cluster cluster =
        Overrides.CONTACT_POINT
            .value()
            .map(SharedClusters::running)
            .orElseGet(() -> Cluster.start(spec));
    Runtime.getRuntime().addShutdownHook(new Thread(cluster::close));
    System.err.println("Using " + cluster.description());
    return cluster;
  }

  private static Cluster running(String contactPoints) {
    return ExistingCluster.at(
        Splitter.on(',').splitToStream(contactPoints).map(Addresses::parse).toList());
  }
}
