package io.widerow.examples.spark;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigValueFactory;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The table, its cluster and the pace: what every command of the job takes. */
final class JobOptions {
  private static final String BASIC = "datastax-java-driver.basic.";
  private static final int DEFAULT_PORT = 9042;

  @Parameters(index = "0", paramLabel = "KEYSPACE.TABLE", description = "The table.")
  String table = "";

  @Option(
      names = "--contact-point",
      paramLabel = "HOST[:PORT]",
      split = ",",
      description = "A node of the cluster.")
  List<String> contactPoints = new ArrayList<>();

  @Option(
      names = "--datacenter",
      paramLabel = "NAME",
      description = "The local data centre (default: that of the contact points).")
  @Nullable String datacenter;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The Java driver's configuration file: contact points, authentication, TLS.")
  @Nullable File config;

  @Option(
      names = "--parts",
      paramLabel = "N",
      description = "The token ranges of a scan, one for each task (default: 256).")
  int parts = 256;

  @Option(
      names = "--rate",
      paramLabel = "ROWS",
      description = "Rows a second at most, for all executors together (default: no limit).")
  int rate = SparkTable.NO_LIMIT;

  /** Starts Spark, runs {@code work}, and stops Spark. */
  <R> R run(BiFunction<SparkSession, SparkTable, R> work) {
    TableAddress address = address();
    SparkSession spark = SparkSession.builder().appName("widerow " + address).getOrCreate();
    try {
      JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
      return work.apply(spark, new SparkTable(context, address, parts, rate));
    } finally {
      spark.stop();
    }
  }

  TableAddress address() {
    List<String> name = Splitter.on('.').trimResults(CharMatcher.is('"')).splitToList(table);
    checkArgument(
        name.size() == 2 && !name.contains(""),
        "Name the table as KEYSPACE.TABLE, not '%s'",
        table);
    return new TableAddress(
        driverConfig().root().render(ConfigRenderOptions.concise()), name.get(0), name.get(1));
  }

  private Config driverConfig() {
    Config chosen =
        config == null
            ? ConfigFactory.empty()
            : ConfigFactory.parseFile(config, ConfigParseOptions.defaults().setAllowMissing(false))
                .resolve();
    if (!contactPoints.isEmpty()) {
      List<String> nodes =
          contactPoints.stream()
              .map(node -> HostAndPort.fromString(node).withDefaultPort(DEFAULT_PORT).toString())
              .toList();
      chosen = chosen.withValue(BASIC + "contact-points", ConfigValueFactory.fromIterable(nodes));
    }
    checkArgument(
        chosen.hasPath(BASIC + "contact-points")
            || chosen.hasPath(BASIC + "cloud.secure-connect-bundle"),
        "Say which cluster has %s, with --contact-point or in --config",
        table);
    return datacenter == null
        ? chosen
        : chosen.withValue(
            BASIC + "load-balancing-policy.local-datacenter",
            ConfigValueFactory.fromAnyRef(datacenter));
  }
}
