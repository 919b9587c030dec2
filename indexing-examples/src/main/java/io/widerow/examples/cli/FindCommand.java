package io.widerow.examples.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.widerow.entity.EntityRow;
import io.widerow.query.Explanation;
import io.widerow.query.Find;
import io.widerow.query.Page;
import io.widerow.query.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "find",
    sortOptions = false,
    description = "Query a table through its indexes, and print each entity as a line of JSON.")
final class FindCommand implements Runnable {
  @Mixin TableOptions table = new TableOptions();

  @Parameters(
      index = "1..*",
      paramLabel = "CONDITION",
      description =
          "A column, an operator and a value; all must hold. The operators are = != < <= > >=, ^= (starts with), $= (ends with), *= (has the text), @= (has the element) and ~= (has the words). A leading ! negates. For places: 'lat,lon within LAT,LON,METRES', 'lat,lon withinBox SOUTH,WEST,NORTH,EAST' or 'lat,lon nearestTo LAT,LON'.")
  List<String> conditions = new ArrayList<>();

  @Option(
      names = "--order-by",
      paramLabel = "COLUMN[:desc]",
      split = ",",
      description = "The order.")
  List<String> order = new ArrayList<>();

  @Option(
      names = "--select",
      paramLabel = "COLUMN",
      split = ",",
      description = "The columns (default: all).")
  List<String> columns = new ArrayList<>();

  @Option(names = "--limit", paramLabel = "N", description = "The size of the page (default: 100).")
  int limit = 100;

  @Option(
      names = "--cursor",
      paramLabel = "CURSOR",
      description = "Go on after the page that gave it, or back if it is a previousCursor.")
  @Nullable String cursor;

  @Option(names = "--using", paramLabel = "INDEX", description = "The index to scan.")
  @Nullable String index;

  @Option(names = "--count", description = "Print only the number of matches.")
  boolean count;

  @Option(names = "--explain", description = "Print only the plan.")
  boolean explain;

  @Mixin Output output = new Output();

  /** What the command prints as JSON. */
  record Result(List<ObjectNode> items, @Nullable String cursor, @Nullable String previousCursor) {}

  private record Answer(Object json, String text, @Nullable String cursor) {}

  @Override
  public void run() {
    if (limit < 1 || limit > Page.MAX_SIZE) {
      throw new CommandException("--limit is from 1 to " + Page.MAX_SIZE + ", not " + limit);
    }
    Query query =
        new Query(
            CommandInput.conditions(conditions), List.of(CommandInput.parts(order)), false, index);
    Answer answer =
        table.read(opened -> answer(opened.find(query).select(columns.toArray(String[]::new))));
    if (output.json || !answer.text.isEmpty()) {
      output.print(answer.json, answer.text);
    }
    if (!output.json && answer.cursor != null) {
      System.err.println("There may be more: --cursor " + answer.cursor);
    }
  }

  private Answer answer(Find<EntityRow> find) {
    if (explain) {
      Explanation plan = find.explain();
      return new Answer(plan, plan.toString(), null);
    } else if (count) {
      long matches = find.count();
      return new Answer(Map.of("count", matches), Long.toString(matches), null);
    }
    Page<EntityRow> page = find.page(limit, cursor);
    List<ObjectNode> items = page.items().stream().map(EntityRow::toJson).toList();
    return new Answer(
        new Result(items, page.cursor(), page.previousCursor()),
        items.stream().map(ObjectNode::toString).collect(joining("\n")),
        page.cursor());
  }
}
