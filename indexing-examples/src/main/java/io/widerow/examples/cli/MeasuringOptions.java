package io.widerow.examples.cli;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.compare.Pace;
import io.widerow.compare.Storage;
import io.widerow.testkit.Addresses;
import io.widerow.testkit.ChildJvmCluster;
import io.widerow.testkit.Cluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code compare} and {@code bench} share. */
final class MeasuringOptions {
  /** Lets the driver carry the 512 writes that a bulk load has in flight, for every contender. */
  static final String DRIVER_SETTINGS = "advanced.connection.max-requests-per-connection = 2048";

  @Option(names = "--concurrency", paramLabel = "N", description = "Operations in flight.")
  @Nullable Integer concurrency;

  @Option(names = "--rounds", paramLabel = "N", description = "Timed rounds for each contender.")
  @Nullable Integer rounds;

  @Option(names = "--round-ms", paramLabel = "MS", description = "The length of a round.")
  @Nullable Long roundMillis;

  @Option(
      names = "--warm-up-ms",
      paramLabel = "MS",
      description = "The least warm-up for each contender.")
  @Nullable Long warmUpMillis;

  @Option(
      names = "--jmx",
      paramLabel = "HOST:PORT",
      split = ",",
      description =
          "The JMX address of each node of a running cluster, to flush and to read sizes.")
  List<String> jmx = new ArrayList<>();

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  Pace pace(Pace defaults) {
    return new Pace(
        Objects.requireNonNullElse(concurrency, defaults.concurrency()),
        Objects.requireNonNullElse(warmUpMillis, defaults.warmUpMillis()),
        Objects.requireNonNullElse(rounds, defaults.rounds()),
        Objects.requireNonNullElse(roundMillis, defaults.roundMillis()));
  }

  @Nullable Storage storage(Cluster cluster, CqlSession session) {
    if (cluster instanceof ChildJvmCluster) {
      return JmxStorage.ofChildNodes(session);
    } else if (jmx.isEmpty()) {
      System.err.println("Without --jmx nothing is flushed, so reads may come from memtables");
      return null;
    }
    JmxStorage storage = new JmxStorage(jmx.stream().map(Addresses::parse).toList());
    storage.checkReachable();
    return storage;
  }

  /** Reports a setting that the library refuses as the user's mistake, without a stack trace. */
  static <T> T checked(Supplier<T> settings) {
    try {
      return settings.get();
    } catch (IllegalArgumentException e) {
      throw new CommandException(String.valueOf(e.getMessage()), e);
    }
  }
}
