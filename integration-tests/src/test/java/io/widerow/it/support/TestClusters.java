package io.widerow.it.support;

import io.widerow.testkit.Cluster;
import io.widerow.testkit.ClusterSpec;
import io.widerow.testkit.Tuning;

/** The clusters that tests run on. Most tests reach them through {@link TestKeyspace}. */
public final class TestClusters {
  /** Whether the soak profile is on. */
  public static final boolean SOAK = Boolean.getBoolean("widerow.soak");

  /** Lowered from Cassandra's default, so that a test reaches it with little data. */
  public static final int TOMBSTONE_LIMIT = SOAK ? 100_000 : 2_000;

  static final ClusterSpec SHARED = spec(1, Tuning.QUICK);

  private TestClusters() {}

  /** One node for the whole run, or the cluster at {@code -Dwiderow.contactPoint=HOST:PORT}. */
  public static Cluster shared() {
    return Cluster.shared(SHARED);
  }

  static ClusterSpec threeNodes() {
    // With periodic sync, a killed node forgets writes that it has acknowledged.
    return spec(3, Tuning.RESTARTABLE)
        .withSetting("commitlog_sync", "batch")
        // Each write now holds its threads until the disk has answered.
        .withSetting("concurrent_writes", 64)
        .withSetting("native_transport_max_threads", 64)
        .withSetting("commitlog_sync_period", "0ms");
  }

  private static ClusterSpec spec(int nodes, Tuning tuning) {
    return ClusterSpec.ofNodes(nodes)
        .withTuning(SOAK ? Tuning.THROUGHPUT : tuning)
        .withSetting("tombstone_failure_threshold", TOMBSTONE_LIMIT);
  }
}
