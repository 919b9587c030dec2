package io.widerow.examples.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.compare.Pace;
import io.widerow.compare.UnsupportedByContenderException;
import io.widerow.examples.bench.Benchmark;
import io.widerow.examples.bench.Dataset;
import io.widerow.examples.bench.Mode;
import io.widerow.testkit.Cluster;
import io.widerow.testkit.Tuning;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "bench",
    sortOptions = false,
    description = "Time Widerow against native indexes and hand-kept tables.")
final class BenchCommand implements Runnable {
  private static final Pace QUICK = new Pace(32, 2000, 3, 1000);
  private static final Pace THOROUGH = new Pace(32, 5000, 5, 2000);
  private static final Pace FEATURES = new Pace(32, 600, 3, 300);
  private static final int MIN_ROWS = 1000;
  private static final int MAX_ROWS = 10_000_000;
  private static final int MAX_REWRITES = 99;

  @Option(
      names = "--quick",
      description = "300,000 rows and short rounds, not 1,000,000 and long ones.")
  boolean quick;

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description = "targets (the default), losses, growth, features or requests.")
  String modeName = "targets";

  @Option(
      names = "--case",
      paramLabel = "NAME",
      split = ",",
      description = "Only these cases of the mode.")
  List<String> cases = new ArrayList<>();

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "The rows to load (for features and requests: 20,000).")
  @Nullable Integer rows;

  @Option(
      names = "--values",
      paramLabel = "N",
      description = "The cardinality of the paged column (default: 100).")
  @Nullable Integer values;

  @Option(names = "--skewed", description = "Give those values Zipf's distribution.")
  boolean skewed;

  @Option(
      names = "--rewrites",
      paramLabel = "N",
      description = "Rewrite every row this often on both sides, before anything is timed.")
  int rewrites;

  @Option(
      names = "--cities",
      paramLabel = "FILE",
      description = "Load a cities file, not generated rows.")
  @Nullable Path cities;

  @Option(
      names = "--keep",
      description = "Leave the loaded tables on a running cluster, and use those already there.")
  boolean keep;

  @Mixin MeasuringOptions measuring = new MeasuringOptions();
  @Mixin ClusterOptions clusterOptions = new ClusterOptions();

  @Override
  public void run() {
    Mode mode = mode();
    List<String> names = caseNames(mode);
    Pace pace =
        MeasuringOptions.checked(
            () -> measuring.pace(mode == Mode.FEATURES ? FEATURES : quick ? QUICK : THOROUGH));
    Dataset data = MeasuringOptions.checked(() -> dataset(mode).afterRewrites(rewrites));
    try (Cluster cluster = clusterOptions.open(Tuning.THROUGHPUT);
        CqlSession session = cluster.sessionBuilder(MeasuringOptions.DRIVER_SETTINGS).build()) {
      AtomicBoolean needsHeading = new AtomicBoolean(!measuring.json);
      new Benchmark(
              cluster,
              session,
              measuring.storage(cluster, session),
              pace,
              keep,
              line -> {
                if (needsHeading.getAndSet(false)) {
                  System.out.println(line.heading());
                }
                System.out.println(measuring.json ? line.toJson() : line.toText());
              })
          .run(mode, names, data);
    } catch (UnsupportedByContenderException e) {
      throw new CommandException("This cluster lacks a contender: " + e.getMessage(), e);
    }
  }

  private Mode mode() {
    return Stream.of(Mode.values())
        .filter(mode -> mode.name().equalsIgnoreCase(modeName))
        .findFirst()
        .orElseThrow(
            () ->
                new CommandException(
                    "--mode is targets, losses, growth, features or requests, not " + modeName));
  }

  private List<String> caseNames(Mode mode) {
    for (String name : cases) {
      if (!mode.caseNames().contains(name)) {
        throw new CommandException(
            "Mode %s has no case \"%s\". Choose from: %s"
                .formatted(modeName, name, String.join(", ", mode.caseNames())));
      }
    }
    return cases.isEmpty() ? mode.caseNames() : cases;
  }

  private Dataset dataset(Mode mode) {
    int count =
        Objects.requireNonNullElse(
            rows,
            mode == Mode.FEATURES || mode == Mode.REQUESTS ? 20_000 : quick ? 300_000 : 1_000_000);
    checkArgument(
        count >= MIN_ROWS && count <= MAX_ROWS,
        "--rows is from %s to %s, not %s",
        MIN_ROWS,
        MAX_ROWS,
        count);
    checkArgument(
        rewrites >= 0 && rewrites <= MAX_REWRITES,
        "--rewrites is from 0 to %s, not %s",
        MAX_REWRITES,
        rewrites);
    checkArgument(rewrites == 0 || mode != Mode.FEATURES, "--mode features takes no --rewrites");
    if (cities != null) {
      checkArgument(
          values == null && !skewed && mode != Mode.FEATURES,
          "--values, --skewed and --mode features are for generated rows, not --cities");
      return Dataset.ofCities(cities, count);
    }
    int categories = Objects.requireNonNullElse(values, mode == Mode.FEATURES ? 20 : 100);
    checkArgument(
        categories >= 1 && categories <= count,
        "--values is from 1 to the number of rows, not %s",
        categories);
    return Dataset.generated(count, categories, skewed);
  }
}
