package io.widerow.examples.cli;

import com.google.common.collect.Streams;
import io.widerow.index.Index;
import io.widerow.maintenance.DuplicatesException;
import io.widerow.maintenance.IndexInfo;
import io.widerow.maintenance.Maintenance;
import io.widerow.maintenance.Report;
import io.widerow.maintenance.TokenRange;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "add",
    sortOptions = false,
    description =
        "Add an index to a live table and build it. Run it again, with the definition or just the name, to resume.")
final class IndexAddCommand implements Callable<Integer> {
  @Mixin TableOptions table = new TableOptions();

  @Parameters(index = "1", arity = "0..1", paramLabel = "NAME", description = "The index's name.")
  @Nullable String name;

  @Mixin DefinitionOptions definition = new DefinitionOptions();

  @Option(
      names = "--replace",
      description = "Build it beside the index of that name, then swap them.")
  boolean replace;

  @Mixin PartOption part = new PartOption();
  @Mixin ScanOptions scan = new ScanOptions();
  @Mixin Output output = new Output();

  /** What the command prints as JSON. */
  record Result(IndexInfo index, Report report) {}

  @Override
  public Integer call() {
    Index index = definition.index(name);
    String indexName = index != null ? index.name() : name;
    if (indexName == null || (replace && index == null)) {
      throw new CommandException(
          "Give the index's name and --on or --partition-by, or give --file");
    }
    TokenRange range = part.range();
    return table.write(
        maintenance -> {
          scan.applyTo(maintenance);
          if (index == null) {
            table.requireIndexes(maintenance, List.of(indexName));
          } else {
            maintenance.check(index);
          }
        },
        maintenance -> {
          try {
            Report report =
                scan.run(
                    "Building " + indexName,
                    maintenance.within(range),
                    paced ->
                        index == null
                            ? paced.build(indexName)
                            : replace ? paced.replace(index) : paced.add(index));
            return print(maintenance, indexName, report);
          } catch (DuplicatesException e) {
            System.err.println(e.getMessage());
            return print(maintenance, indexName, e.report());
          }
        });
  }

  private int print(Maintenance maintenance, String indexName, Report report) {
    IndexInfo info =
        Streams.findLast(
                maintenance.list().stream().filter(index -> index.name().equals(indexName)))
            .orElseThrow(
                () -> new CommandException("Index " + indexName + " has been dropped meanwhile"));
    output.print(new Result(info, report), Output.text(report) + "\n" + info);
    return report.isClean() ? ExitCode.OK : Output.FOUND_DAMAGE;
  }
}
