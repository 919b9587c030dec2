package io.widerow.examples.cli;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlSession;
import com.google.common.base.Splitter;
import io.widerow.compare.Comparison;
import io.widerow.compare.Contender;
import io.widerow.compare.Pace;
import io.widerow.compare.Report;
import io.widerow.index.Index;
import io.widerow.index.KeyPart;
import io.widerow.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "compare",
    sortOptions = false,
    description =
        "Compare Widerow with native indexes on a sample of your table, which is only read.")
final class CompareCommand implements Runnable {
  @Parameters(paramLabel = "KEYSPACE.TABLE")
  String table = "";

  @Option(
      names = "--column",
      paramLabel = "PART",
      split = ",",
      description =
          "Index this, and look up values of the sample in it. A part is COLUMN[:MODIFIER]..., as for index add.")
  List<String> columns = new ArrayList<>();

  @Option(names = "--covering", description = "Make those indexes cover every column.")
  boolean covering;

  @Option(names = "--limit", paramLabel = "N", description = "Rows in an answer (default: 50).")
  int limit = 50;

  @Option(names = "--plan", paramLabel = "FILE", description = "Indexes and queries, as JSON.")
  @Nullable Path plan;

  @Option(
      names = "--sample",
      paramLabel = "ROWS",
      description = "The rows to copy (default: 20,000).")
  @Nullable Integer sample;

  @Option(
      names = "--against",
      paramLabel = "NAME",
      split = ",",
      description = "Only these: sai, legacy-index, sasi, view, filtering, hand-kept.")
  List<String> against = new ArrayList<>();

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Also write the report as a page with charts.")
  @Nullable Path html;

  @Mixin MeasuringOptions measuring = new MeasuringOptions();
  @Mixin ClusterOptions clusterOptions = new ClusterOptions();

  @Override
  public void run() {
    List<String> name = Splitter.on('.').splitToList(table);
    if (name.size() != 2) {
      throw new CommandException("Give the table as KEYSPACE.TABLE, not " + table);
    } else if (columns.isEmpty() && plan == null) {
      throw new CommandException("Say what to compare, with --column or --plan");
    } else if (clusterOptions.contactPoints.isEmpty() && clusterOptions.config == null) {
      throw new CommandException("Give the table's cluster, with --contact-point or --config");
    } else if (html != null
        && (Files.isDirectory(html)
            || !Files.isWritable(requireNonNull(html.toAbsolutePath().getParent())))) {
      throw new CommandException(
          "Cannot write " + html + ": it must be a file in a writable directory");
    }
    try (Cluster cluster = clusterOptions.open();
        CqlSession session = cluster.sessionBuilder(MeasuringOptions.DRIVER_SETTINGS).build()) {
      Comparison comparison =
          MeasuringOptions.checked(
              () -> configure(Comparison.of(session, name.get(0), name.get(1))));
      Optional.ofNullable(measuring.storage(cluster, session)).ifPresent(comparison::storage);
      Report report = MeasuringOptions.checked(comparison::run);
      System.out.println(measuring.json ? report.toJson() : report.toText().stripTrailing());
      if (html != null) {
        Files.writeString(html, report.toHtml());
      }
    } catch (IOException e) {
      throw new CommandException("Cannot write " + html + ": " + e, e);
    }
  }

  private Comparison configure(Comparison comparison) {
    KeyPart[] parts = CommandInput.parts(columns);
    for (int i = 0; i < parts.length; i++) {
      Index.Builder index = Index.named("index_" + (i + 1));
      switch (parts[i].selector()) {
        case SUBSTRINGS, POINT -> index.on(parts[i]);
        default -> index.partitionBy(parts[i]);
      }
      comparison.indexes((covering ? index.coveringAll() : index).build()).lookups(parts[i], limit);
    }
    if (plan != null) {
      ComparePlan.addTo(comparison, plan, limit);
    }
    if (sample != null) {
      comparison.sample(sample);
    }
    if (!against.isEmpty()) {
      comparison.against(against.stream().map(CompareCommand::contender).toArray(Contender[]::new));
    }
    return comparison.pace(measuring.pace(Pace.DEFAULT)).progress(System.err::println);
  }

  private static Contender contender(String name) {
    return Stream.of(Contender.values())
        .filter(each -> each.name().equalsIgnoreCase(name.replace('-', '_')))
        .findFirst()
        .orElseThrow(
            () ->
                new CommandException(
                    "--against takes sai, legacy-index, sasi, view, filtering and hand-kept, not "
                        + name));
  }
}
