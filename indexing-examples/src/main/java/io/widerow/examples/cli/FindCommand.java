package io.widerow.examples.cli;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.widerow.entity.EntityRow;
import io.widerow.query.Explanation;
import io.widerow.query.Find;
import io.widerow.query.Group;
import io.widerow.query.Grouping;
import io.widerow.query.Page;
import io.widerow.query.Query;
import io.widerow.query.Totals;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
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

  @Option(
      names = "--totals",
      paramLabel = "COLUMN",
      description = "Print only the count, sum, least, greatest and average of a column.")
  @Nullable String totalled;

  @Option(
      names = "--group-by",
      paramLabel = "COLUMN",
      split = ",",
      description = "Print a line for each group, with its count or its --totals.")
  List<String> groupedBy = new ArrayList<>();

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
    boolean adds = totalled != null || !groupedBy.isEmpty();
    if (adds && (count || !columns.isEmpty() || !order.isEmpty())) {
      throw new CommandException(
          "--totals and --group-by cannot be used with --count, --select or --order-by");
    }
    Query query =
        new Query(
            CommandInput.conditions(conditions), List.of(CommandInput.parts(order)), false, index);
    Answer answer = table.read(opened -> answer(results(opened.find(query))));
    if (output.json || !answer.text.isEmpty()) {
      output.print(answer.json, answer.text);
    }
    if (!output.json && answer.cursor != null) {
      System.err.println("There may be more: --cursor " + answer.cursor);
    }
  }

  private Find<?> results(Find<?> find) {
    if (groupedBy.isEmpty()) {
      return find.select(
          (totalled == null || totalled.contains(".") ? columns : List.of(totalled))
              .toArray(String[]::new));
    }
    Grouping grouping = find.groupBy(groupedBy.toArray(String[]::new));
    return totalled == null ? grouping.counts() : grouping.totals(totalled);
  }

  private ObjectNode toJson(Object result) {
    if (result instanceof EntityRow row) {
      return row.toJson();
    }
    Group group = (Group) result;
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    ObjectNode key = json.putObject("key");
    for (int i = 0; i < groupedBy.size(); i++) {
      key.set(groupedBy.get(i), valueToJson(group.key().get(i)));
    }
    return totalled == null
        ? json.put("count", group.count())
        : json.setAll(toJson(group.totals()));
  }

  private static ObjectNode toJson(Totals totals) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("count", totals.count()).put("values", totals.values());
    json.put("sum", totals.sum()).put("average", totals.average());
    json.set("min", valueToJson(totals.min()));
    return json.set("max", valueToJson(totals.max()));
  }

  /** Times and UUIDs are text, as in a row. What has parts is written as a CQL literal. */
  private static JsonNode valueToJson(@Nullable Object value) {
    if (value == null
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof String) {
      return JsonNodeFactory.instance.pojoNode(value);
    }
    return TextNode.valueOf(
        value instanceof Temporal || value instanceof UUID
            ? value.toString()
            : CodecRegistry.DEFAULT.codecFor(value).format(value));
  }

  private Answer answer(Find<?> find) {
    if (explain) {
      Explanation plan = find.explain();
      return new Answer(plan, plan.toString(), null);
    } else if (count) {
      long matches = find.count();
      return new Answer(Map.of("count", matches), Long.toString(matches), null);
    } else if (totalled != null && groupedBy.isEmpty()) {
      ObjectNode totals = toJson(find.totals(totalled));
      return new Answer(totals, totals.toString(), null);
    }
    Page<?> page = find.page(limit, cursor);
    List<ObjectNode> items = page.items().stream().map(this::toJson).toList();
    return new Answer(
        new Result(items, page.cursor(), page.previousCursor()),
        items.stream().map(ObjectNode::toString).collect(joining("\n")),
        page.cursor());
  }
}
