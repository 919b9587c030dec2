package io.widerow.examples.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.widerow.IndexedTable;
import io.widerow.examples.cities.CitiesFile;
import io.widerow.examples.cities.City;
import io.widerow.examples.cities.CityIndexes;
import io.widerow.examples.cities.CityIndexes.Place;
import io.widerow.examples.cities.CityIndexes.Question;
import io.widerow.examples.cities.FileSummary;
import io.widerow.testkit.Cluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "cities",
    description = "Load a file of places through five indexes, and answer six questions.")
final class CitiesCommand implements Runnable {
  private static final int SHOWN = 10;

  @Parameters(paramLabel = "FILE", description = "JSON Lines, gzipped if named .gz.")
  Path file = Path.of("");

  @Option(names = "--json", description = "Print one line for each question, with every id.")
  boolean json;

  @Option(names = "--keep", description = "Leave the new keyspace on a running cluster.")
  boolean keep;

  @Mixin ClusterOptions clusterOptions = new ClusterOptions();

  @Override
  public void run() {
    FileSummary summary = FileSummary.of(file);
    summary.warnings().forEach(warning -> System.err.println("warning: " + warning));
    try (Cluster cluster = clusterOptions.open();
        ScratchKeyspace keyspace = new ScratchKeyspace(cluster, "cities", keep);
        IndexedTable<City> cities = CityIndexes.create(keyspace.session(), keyspace.name())) {
      load(cities, summary.lines());
      CityIndexes.questions(cities).forEach(json ? CitiesCommand::printIds : CitiesCommand::print);
    }
  }

  private void load(IndexedTable<City> cities, long lines) {
    try (ProgressBar progress =
            new ProgressBarBuilder()
                .setTaskName("Loading")
                .setInitialMax(lines)
                .setStyle(ProgressBarStyle.ASCII)
                .setConsumer(new ConsoleProgressBarConsumer(System.err, 79))
                .build();
        Stream<City> places = CitiesFile.read(file)) {
      cities.saveAll(places.peek(place -> progress.step()));
      cities.flush();
    }
  }

  private static void printIds(Question question) {
    ObjectNode line = JsonNodeFactory.instance.objectNode().put("question", question.name());
    ArrayNode ids = line.putArray("ids");
    question.query().stream().forEach(place -> ids.add(place.id()));
    System.out.println(line);
  }

  private static void print(Question question) {
    long count = question.query().count();
    List<Place> first = question.query().limit(SHOWN).list();
    System.out.printf(
        Locale.ROOT,
        "%n%s: %,d found%n  (%s)%n",
        question.description(),
        count,
        question.query().explain());
    for (Place place : first) {
      // As a JSON string, so that a name cannot send control characters to the terminal.
      System.out.printf(
          Locale.ROOT,
          "  %10d  %s, population %,d%n",
          place.id(),
          TextNode.valueOf(place.name()),
          place.population());
    }
    if (count > first.size()) {
      System.out.printf(Locale.ROOT, "  and %,d more%n", count - first.size());
    }
  }
}
