package io.widerow.it.support;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import io.widerow.examples.cluster.Addresses;
import io.widerow.examples.cluster.ChildJvmCluster;
import io.widerow.examples.cluster.Cluster;
import io.widerow.examples.cluster.ClusterSpec;
import io.widerow.examples.cluster.ExistingCluster;
import io.widerow.examples.cluster.Tuning;
import java.util.function.Supplier;

/** The clusters that tests run on. Most tests reach them through {@link TestKeyspace}. */
public final class TestClusters {
  /** Whether the soak profile is on. */
  public static final boolean SOAK = Boolean.getBoolean("widerow.soak");

  /** Lowered from Cassandra's default, so that a test reaches it with little data. */
  public static final int TOMBSTONE_LIMIT = SOAK ? 100_000 : 2_000;

  private static final String RUNNING_NODE = "widerow.contactPoint";
  private static final Supplier<Cluster> SHARED = Suppliers.memoize(TestClusters::startShared);

  private TestClusters() {}

  /** One node for the whole run, or the cluster at {@code -Dwiderow.contactPoint=HOST:PORT}. */
  public static Cluster shared() {
    return SHARED.get();
  }

  static ChildJvmCluster startThreeNodes() {
    // With periodic sync, a killed node forgets writes that it has acknowledged.
    return announce(
        ChildJvmCluster.start(
            spec(3, Tuning.RESTARTABLE)
                .withSetting("commitlog_sync", "batch")
                // Each write now holds its threads until the disk has answered.
                .withSetting("concurrent_writes", 64)
                .withSetting("native_transport_max_threads", 64)
                .withSetting("commitlog_sync_period", "0ms")));
  }

  private static Cluster startShared() {
    String running = System.getProperty(RUNNING_NODE, "");
    Cluster cluster =
        running.isBlank()
            ? Cluster.start(spec(1, Tuning.QUICK))
            : ExistingCluster.at(
                Splitter.on(',').splitToStream(running).map(Addresses::parse).toList());
    Runtime.getRuntime().addShutdownHook(new Thread(cluster::close));
    return announce(cluster);
  }

  private static ClusterSpec spec(int nodes, Tuning tuning) {
    return ClusterSpec.ofNodes(nodes)
        .withTuning(SOAK ? Tuning.THROUGHPUT : tuning)
        .withSetting("tombstone_failure_threshold", TOMBSTONE_LIMIT);
  }

  private static <C extends Cluster> C announce(C cluster) {
    System.err.println("Using " + cluster.description());
    return cluster;
  }
}
