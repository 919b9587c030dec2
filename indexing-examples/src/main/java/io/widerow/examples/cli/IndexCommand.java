package io.widerow.examples.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.widerow.index.IndexState;
import io.widerow.maintenance.Description;
import io.widerow.maintenance.DuplicatesException;
import io.widerow.maintenance.Finding;
import io.widerow.maintenance.IndexInfo;
import io.widerow.maintenance.Inspection;
import io.widerow.maintenance.Maintenance;
import io.widerow.maintenance.Report;
import io.widerow.maintenance.TokenRange;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that look after the indexes of a user's table. */
@Command(
    name = "index",
    description = "Add, check, repair and drop the indexes of a live table.",
    synopsisSubcommandLabel = "COMMAND",
    exitCodeListHeading = "Exit status:%n",
    exitCodeList = {
      "0:Done, and nothing is wrong.",
      "1:Failed.",
      "2:Wrong usage.",
      "3:Done, and something is wrong."
    },
    subcommands = {IndexAddCommand.class, IndexReindexCommand.class})
final class IndexCommand {
  private static final String NAMES = "The indexes (default: all that are ready).";

  @Command(description = "List the indexes and their states.")
  void list(@Mixin TableOptions table, @Mixin Output output) {
    List<IndexInfo> indexes =
        table.read(
            opened -> {
              opened
                  .maintenance()
                  .unfinishedDrops()
                  .forEach(
                      name ->
                          System.err.println(
                              "The drop of an index " + name + " is under way or was cut short."));
              return opened.maintenance().list();
            });
    output.print(
        indexes,
        indexes.isEmpty()
            ? "no indexes"
            : indexes.stream().map(IndexInfo::toString).collect(joining("\n")));
  }

  @Command(
      description = "Show the definitions, the largest partitions and the CQL. Scans every index.")
  void describe(@Mixin TableOptions table, @Mixin ScanOptions scan, @Mixin Output output) {
    Description description =
        table.read(opened -> scan.run("Measuring", opened.maintenance(), Maintenance::describe));
    output.print(description, description.toString());
  }

  @Command(description = "Show one entity's row, ledger and index rows.")
  void inspect(
      @Mixin TableOptions table,
      @Parameters(
              index = "1..*",
              arity = "1..*",
              paramLabel = "KEY",
              description = "The values of the primary key, in order.")
          List<String> key,
      @Mixin Output output) {
    Inspection inspection = table.read(opened -> opened.maintenance().inspect(key.toArray()));
    output.print(inspection, inspection.toString());
  }

  @Command(
      description = "Compare indexes with the table, writing nothing. Exits with 3 if they differ.")
  int verify(
      @Mixin TableOptions table,
      @Parameters(index = "1..*", arity = "0..*", paramLabel = "NAME", description = NAMES)
          @Nullable List<String> names,
      @Mixin PartOption part,
      @Mixin ScanOptions scan,
      @Mixin Output output) {
    TokenRange range = part.range();
    Report report =
        table.read(
            opened -> {
              requireReady(table, opened.maintenance());
              return scan.run(
                  "Verifying",
                  opened.maintenance().within(range),
                  paced -> paced.verify(array(names)));
            });
    output.print(report, Output.text(report));
    return report.isClean() ? ExitCode.OK : Output.FOUND_DAMAGE;
  }

  @Command(
      description =
          "Repair indexes, and report what was found. Exits with 3 if an entity is unindexable or a duplicate, which only a change of the entity fixes.")
  int repair(
      @Mixin TableOptions table,
      @Parameters(index = "1..*", arity = "0..*", paramLabel = "NAME", description = NAMES)
          @Nullable List<String> names,
      @Mixin PartOption part,
      @Mixin ScanOptions scan,
      @Mixin Output output) {
    TokenRange range = part.range();
    Report report =
        table.write(
            maintenance -> requireReady(table, maintenance),
            maintenance ->
                scan.run(
                    "Repairing", maintenance.within(range), paced -> paced.repair(array(names))));
    output.print(report, Output.text(report));
    return report.count(Finding.Kind.UNINDEXABLE) + report.count(Finding.Kind.DUPLICATE) == 0
        ? ExitCode.OK
        : Output.FOUND_DAMAGE;
  }

  @Command(
      description =
          "Rebuild the indexes whose keys are of an older storage format or Unicode version. Exits with 3 if a unique index now has duplicates.")
  int upgrade(@Mixin TableOptions table, @Mixin ScanOptions scan, @Mixin Output output) {
    Report report =
        table.write(
            maintenance -> table.requireIndexes(maintenance, List.of()),
            maintenance -> {
              try {
                return scan.run("Upgrading", maintenance, Maintenance::upgrade);
              } catch (DuplicatesException e) {
                System.err.println(e.getMessage());
                return e.report();
              }
            });
    output.print(report, Output.text(report));
    return report.isClean() ? ExitCode.OK : Output.FOUND_DAMAGE;
  }

  @Command(
      description =
          "Split, merge and rewrite the ranges that need it, as writing clients do by themselves.")
  void rebalance(
      @Mixin TableOptions table,
      @Parameters(index = "1..*", arity = "0..*", paramLabel = "NAME", description = NAMES)
          @Nullable List<String> names,
      @Mixin ScanOptions scan,
      @Mixin Output output) {
    int moves =
        table.write(
            maintenance -> requireReady(table, maintenance),
            maintenance ->
                scan.run("Rebalancing", maintenance, paced -> paced.rebalance(array(names))));
    output.print(Map.of("moves", moves), "moves: " + moves);
  }

  @Command(description = "Drop an index, after asking. The entity table is not touched.")
  void drop(
      @Mixin TableOptions table,
      @Parameters(index = "1", paramLabel = "NAME", description = "The index.") String name,
      @Option(names = "--yes", description = "Do not ask.") boolean yes,
      @Mixin ScanOptions scan,
      @Mixin Output output) {
    String dropped =
        table.write(
            maintenance -> {
              if (!maintenance.unfinishedDrops().contains(name)) {
                table.requireIndexes(maintenance, List.of(name));
              }
              if (!yes) {
                confirm(
                    "Drop index "
                        + name
                        + " of "
                        + table.name
                        + "? Queries that need it will fail. [y/N] ");
              }
            },
            maintenance ->
                scan.run(
                    "Dropping " + name,
                    maintenance,
                    paced -> {
                      paced.drop(name);
                      return name;
                    }));
    output.print(Map.of("dropped", dropped), "dropped " + dropped);
  }

  /** Fails if there is nothing to check, so that a scheduled job does not report success. */
  private static void requireReady(TableOptions table, Maintenance maintenance) {
    if (maintenance.list().stream().noneMatch(index -> index.state() == IndexState.READY)) {
      throw new CommandException(table.name + " has no index that is ready");
    }
  }

  private static String[] array(@Nullable List<String> names) {
    return names == null ? new String[0] : names.toArray(String[]::new);
  }

  private static void confirm(String question) {
    System.err.print(question);
    System.err.flush();
    try {
      String answer = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
      if (answer == null || !answer.strip().matches("(?i)y|yes")) {
        throw new CommandException("Nothing was dropped; answer y, or give --yes");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
