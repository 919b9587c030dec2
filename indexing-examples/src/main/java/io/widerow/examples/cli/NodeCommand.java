package io.widerow.examples.cli;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.testkit.Addresses;
import io.widerow.testkit.ChildJvmCluster;
import io.widerow.testkit.Cluster;
import io.widerow.testkit.ClusterSpec;
import io.widerow.testkit.Tuning;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "node",
    description = "Keep a throw-away local cluster running, until Ctrl-C stops and wipes it.")
final class NodeCommand implements Callable<Integer> {
  @Option(names = "--nodes", paramLabel = "1|3|6", description = "Its size (default: 1).")
  int nodes = 1;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "Its CQL port (default: a free one).")
  @Nullable Integer port;

  @Option(
      names = "--throughput",
      description = "Tune it for benchmarks rather than for a quick start.")
  boolean throughput;

  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      description = "Set an entry of cassandra.yaml.")
  Map<String, String> settings = new LinkedHashMap<>();

  @Override
  public Integer call() throws InterruptedException {
    ClusterSpec spec =
        new ClusterSpec(
            nodes,
            1,
            throughput ? Tuning.THROUGHPUT : Tuning.QUICK,
            port == null ? OptionalInt.empty() : OptionalInt.of(port),
            settings);
    try (Cluster cluster = ClusterOptions.start(spec)) {
      System.err.println("Ctrl-C stops and wipes it. Connect with:");
      System.out.printf(
          "--contact-point %s --datacenter %s%s%n",
          Addresses.format(cluster.contactPoints()), cluster.localDatacenter(), jmxOption(cluster));
      new CountDownLatch(1).await();
    }
    return ExitCode.OK;
  }

  /** The option with which {@code bench} and {@code compare} can flush these nodes. */
  private String jmxOption(Cluster cluster) {
    if (!throughput || !(cluster instanceof ChildJvmCluster)) {
      return "";
    }
    try (CqlSession session = cluster.connect()) {
      return " --jmx " + Addresses.format(JmxStorage.ofChildNodes(session).nodes());
    }
  }
}
