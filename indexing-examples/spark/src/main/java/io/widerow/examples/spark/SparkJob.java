package io.widerow.examples.spark;

import static com.google.common.base.Preconditions.checkArgument;

import com.datastax.oss.driver.api.core.DriverException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.Throwables;
import com.typesafe.config.ConfigException;
import io.widerow.error.WiderowException;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.maintenance.DuplicatesException;
import io.widerow.maintenance.Finding;
import io.widerow.maintenance.Report;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.DataFrameReader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The commands for {@code spark-submit}. They print counts and no data, since Spark logs them. */
@Command(
    name = "widerow-spark",
    description = "Builds, verifies and repairs Widerow's indexes, and loads a table, on Spark.",
    synopsisSubcommandLabel = "COMMAND")
public final class SparkJob {
  private static final int PROBLEM_FOUND = 3;
  private static final List<Class<? extends Exception>> EXPECTED =
      List.of(
          WiderowException.class,
          DriverException.class,
          ConfigException.class,
          AnalysisException.class,
          IllegalArgumentException.class);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private SparkJob() {}

  /** Runs one command, and exits with its status. */
  public static void main(String[] args) {
    System.exit(
        new CommandLine(new SparkJob())
            .setExpandAtFiles(false)
            .setExecutionExceptionHandler(SparkJob::reportFailure)
            .execute(args));
  }

  @Command(description = "Backfill an index and make it ready, or resume that.")
  int build(
      @Mixin JobOptions options,
      @Parameters(index = "1", arity = "0..1", paramLabel = "INDEX", description = "Its name.")
          @Nullable String name,
      @Option(names = "--file", paramLabel = "FILE", description = "A new index, as JSON.")
          @Nullable File file) {
    checkArgument((name == null) != (file == null), "Give either an index's name or --file");
    if (name != null) {
      requireIndex(options, false);
      return print(options.run((spark, table) -> table.build(name)));
    }
    Index index = read(Objects.requireNonNull(file));
    return print(options.run((spark, table) -> table.add(index)));
  }

  @Command(description = "Compare indexes with the table.")
  int verify(
      @Mixin JobOptions options,
      @Parameters(
              index = "1..*",
              paramLabel = "INDEX",
              description = "Default: all that are ready.")
          String @Nullable [] names) {
    requireIndex(options, true);
    return print(options.run((spark, table) -> table.verify(orNone(names))));
  }

  @Command(description = "Compare indexes with the table, and repair them.")
  int repair(
      @Mixin JobOptions options,
      @Parameters(
              index = "1..*",
              paramLabel = "INDEX",
              description = "Default: all that are ready.")
          String @Nullable [] names) {
    requireIndex(options, true);
    Report report = options.run((spark, table) -> table.repair(orNone(names)));
    System.out.println(report);
    return report.count(Finding.Kind.UNINDEXABLE) + report.count(Finding.Kind.DUPLICATE) == 0
        ? ExitCode.OK
        : PROBLEM_FOUND;
  }

  @Command(description = "Save the rows of a data source, with their index rows.")
  int load(
      @Mixin JobOptions options,
      @Parameters(index = "1", paramLabel = "PATH", description = "What Spark reads.") String path,
      @Option(
              names = "--format",
              paramLabel = "NAME",
              defaultValue = "parquet",
              description = "Its format (default: parquet).")
          String format,
      @Option(
              names = "--schema",
              paramLabel = "DDL",
              description =
                  "Its columns, as in 'id int, city string' (default: what Spark infers).")
          @Nullable String schema,
      @Option(
              names = "--option",
              paramLabel = "KEY=VALUE",
              description = "An option of that format, such as header=true.")
          @Nullable Map<String, String> readOptions) {
    long saved =
        options.run(
            (spark, table) -> {
              DataFrameReader reader =
                  spark
                      .read()
                      .format(format)
                      // By default Spark reads a malformed record as nulls, which would overwrite
                      // stored values.
                      .option("mode", "FAILFAST")
                      .options(Objects.requireNonNullElse(readOptions, Map.<String, String>of()));
              return table.load((schema == null ? reader : reader.schema(schema)).load(path));
            });
    System.out.println(saved + " entities saved");
    return ExitCode.OK;
  }

  /** Read-only, so that a mistyped table gets no helper tables and is not called clean. */
  private static void requireIndex(JobOptions options, boolean ready) {
    TableAddress address = options.address();
    checkArgument(
        address.open(false, table -> table.maintenance().list()).stream()
            .anyMatch(index -> !ready || index.state() == IndexState.READY),
        "%s has no %sindex",
        address,
        ready ? "ready " : "");
  }

  private static String[] orNone(String @Nullable [] names) {
    return names == null ? new String[0] : names;
  }

  private static Index read(File file) {
    // Jackson takes any of JSON's encodings, with or without a byte order mark.
    JsonMapper json =
        JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(
                DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
                DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();
    try {
      return Index.fromJson(json.readTree(file).toString());
    } catch (IOException e) {
      throw new IllegalArgumentException("Cannot read " + file + ": " + e.getMessage(), e);
    }
  }

  private static int print(Report report) {
    System.out.println(report);
    return report.isClean() ? ExitCode.OK : PROBLEM_FOUND;
  }

  /** One line for an expected failure, also one inside a task. A bug keeps its stack trace. */
  private static int reportFailure(Exception error, CommandLine command, ParseResult parsed)
      throws Exception {
    Throwable expected =
        Throwables.getCausalChain(error).stream()
            .filter(cause -> EXPECTED.stream().anyMatch(type -> type.isInstance(cause)))
            .findFirst()
            .orElseThrow(() -> error);
    command.getErr().println("error: " + expected.getMessage());
    return expected instanceof DuplicatesException ? PROBLEM_FOUND : ExitCode.SOFTWARE;
  }
}
