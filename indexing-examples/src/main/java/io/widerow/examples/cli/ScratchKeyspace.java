package io.widerow.examples.cli;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.testkit.Cluster;
import io.widerow.testkit.ExistingCluster;
import java.util.concurrent.ThreadLocalRandom;

/** A new keyspace for one run, so that a run neither meets nor harms any other data. */
final class ScratchKeyspace implements AutoCloseable {
  private final String name;
  private final CqlSession session;
  private final boolean dropped;

  /**
   * @param keep whether to leave it on a cluster that outlives the run
   */
  ScratchKeyspace(Cluster cluster, String purpose, boolean keep) {
    name = "widerow_%s_%08x".formatted(purpose, ThreadLocalRandom.current().nextInt());
    boolean outlivesRun = cluster instanceof ExistingCluster;
    dropped = outlivesRun && !keep;
    try (CqlSession admin =
        cluster.sessionBuilder("advanced.metadata.schema.enabled = false").build()) {
      cluster.createKeyspace(admin, name);
    }
    if (outlivesRun) {
      System.err.printf(
          "Working in the new keyspace %s, which is %s%n",
          name, keep ? "kept" : "dropped at the end");
    }
    session = cluster.sessionBuilder().withKeyspace(name).build();
  }

  String name() {
    return name;
  }

  /** A session that uses the keyspace. */
  CqlSession session() {
    return session;
  }

  @Override
  public void close() {
    try (session) {
      if (dropped) {
        session.execute("DROP KEYSPACE " + name);
      }
    }
  }
}
