package io.widerow.examples.cli;

import io.widerow.testkit.Addresses;
import io.widerow.testkit.Cluster;
import io.widerow.testkit.ClusterSpec;
import io.widerow.testkit.ExistingCluster;
import io.widerow.testkit.Tuning;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that needs a cluster. Add them with {@code @Mixin}. */
public final class ClusterOptions {
  @Option(
      names = "--nodes",
      paramLabel = "1|3|6",
      description = "The size of the throw-away cluster (default: 1).")
  @Nullable Integer nodes;

  @Option(
      names = "--contact-point",
      paramLabel = "HOST[:PORT]",
      split = ",",
      description = "Use a running cluster instead of a throw-away one.")
  List<String> contactPoints = new ArrayList<>();

  @Option(
      names = "--datacenter",
      paramLabel = "NAME",
      description = "Its local data centre (default: that of the contact points).")
  @Nullable String datacenter;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Use a running cluster through the Java driver's configuration file.")
  @Nullable Path config;

  /** Like {@link #open(Tuning)}, tuned to start quickly. */
  public Cluster open() {
    return open(Tuning.QUICK);
  }

  /** Reaches or starts the chosen cluster, and says on standard error which it is. */
  public Cluster open(Tuning tuning) {
    if (contactPoints.isEmpty() && config == null) {
      if (datacenter != null) {
        throw new CommandException("--datacenter needs --contact-point or --config");
      }
      return start(ClusterSpec.ofNodes(Objects.requireNonNullElse(nodes, 1)).withTuning(tuning));
    }
    if (nodes != null) {
      throw new CommandException(
          "--nodes starts a new cluster, so it cannot go with --contact-point or --config");
    }
    return announce(
        ExistingCluster.reach(
            contactPoints.stream().map(Addresses::parse).toList(), datacenter, config));
  }

  static Cluster start(ClusterSpec spec) {
    System.err.println("Starting a throw-away Cassandra cluster...");
    return announce(Cluster.start(spec));
  }

  private static Cluster announce(Cluster cluster) {
    System.err.println("Using " + cluster.description());
    return cluster;
  }
}
