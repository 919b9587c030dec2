package io.widerow.examples.cli;

import static com.google.common.base.Preconditions.checkArgument;
import static io.widerow.query.Condition.where;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import io.widerow.compare.Comparison;
import io.widerow.index.Index;
import io.widerow.index.KeyPart;
import io.widerow.query.Condition;
import io.widerow.query.Query;
import io.widerow.query.Where;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Reads the file of {@code compare --plan}; {@code docs/comparing.md} gives its form. */
final class ComparePlan {
  private static final ImmutableMap<String, BiFunction<Where, JsonNode, Condition>> TESTS =
      ImmutableMap.<String, BiFunction<Where, JsonNode, Condition>>builder()
          .put("is", Where::is)
          .put("isNot", Where::isNot)
          .put("notIn", (where, values) -> where.notIn(oneOrMany(values).toList()))
          .put("lessThan", Where::lessThan)
          .put("atMost", Where::atMost)
          .put("greaterThan", Where::greaterThan)
          .put("atLeast", Where::atLeast)
          .put("startsWith", Where::startsWith)
          .put("endsWith", (where, text) -> where.endsWith(text.asText()))
          .put("containsText", (where, text) -> where.containsText(text.asText()))
          .put("contains", Where::contains)
          .put("containsKey", Where::containsKey)
          .put("hasWords", (where, text) -> where.hasWords(text.asText()))
          .buildOrThrow();
  private static final List<String> PLACE_TESTS = List.of("within", "withinBox", "nearestTo");

  private ComparePlan() {}

  static void addTo(Comparison comparison, Path file, int defaultLimit) {
    try {
      addTo(comparison, JsonFile.read(file), defaultLimit);
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw new CommandException(file + ": " + e.getMessage(), e);
    }
  }

  private static void addTo(Comparison comparison, JsonNode plan, int defaultLimit) {
    checkFields(plan, "The plan", List.of("indexes", "queries"));
    oneOrMany(plan.path("indexes"))
        .forEach(index -> comparison.indexes(Index.fromJson(index.toString())));
    for (JsonNode query : oneOrMany(plan.path("queries")).toList()) {
      checkFields(
          query,
          "A query",
          List.of("name", "where", "orderBy", "limit", "using", "count", "totals"));
      checkArgument(
          query.hasNonNull("name") && query.hasNonNull("where"),
          "Each query needs \"name\" and \"where\"");
      JsonNode limit = query.path("limit");
      checkArgument(
          limit.isMissingNode() || (limit.canConvertToExactIntegral() && limit.canConvertToInt()),
          "\"limit\" must be a whole number");
      KeyPart[] order =
          oneOrMany(query.path("orderBy"))
              .map(JsonNode::asText)
              .map(
                  path ->
                      path.startsWith("-") ? KeyPart.desc(path.substring(1)) : KeyPart.asc(path))
              .toArray(KeyPart[]::new);
      JsonNode count = query.path("count");
      checkArgument(count.isMissingNode() || count.isBoolean(), "\"count\" must be true or false");
      JsonNode totals = query.path("totals");
      checkArgument(totals.isMissingNode() || totals.isTextual(), "\"totals\" must name a column");
      checkArgument(
          !(count.asBoolean() || totals.isTextual())
              || (limit.isMissingNode() && order.length == 0),
          "A query with \"count\" or \"totals\" has no \"limit\" or \"orderBy\"");
      List<Query> variants =
          oneOrMany(query.path("where"))
              .map(
                  where ->
                      new Query(
                          condition(where), List.of(order), false, query.path("using").textValue()))
              .toList();
      if (totals.isTextual()) {
        comparison.totals(query.path("name").asText(), variants, totals.asText());
      } else if (count.asBoolean()) {
        comparison.count(query.path("name").asText(), variants);
      } else {
        comparison.query(query.path("name").asText(), variants, limit.asInt(defaultLimit));
      }
    }
  }

  private static Condition condition(JsonNode columns) {
    checkArgument(
        columns.isObject(), "\"where\" is an object of columns, or a list of such objects");
    return new Condition.Group(
        true,
        columns.propertyStream().map(column -> test(column.getKey(), column.getValue())).toList());
  }

  private static Condition test(String subject, JsonNode given) {
    JsonNode tests =
        given.isObject() ? given : JsonNodeFactory.instance.objectNode().set("is", given);
    List<String> paths = Splitter.on(',').splitToList(subject);
    boolean isPoint = paths.size() == 2;
    List<String> names = new ArrayList<>(isPoint ? PLACE_TESTS : TESTS.keySet());
    names.add("not");
    checkFields(tests, "The test of " + subject, names);
    List<Condition> terms = new ArrayList<>();
    for (Map.Entry<String, JsonNode> test : tests.properties()) {
      JsonNode value = test.getValue();
      checkArgument(!value.isNull(), "%s is compared with null, which CQL cannot do", subject);
      if (test.getKey().equals("not")) {
        terms.add(Condition.not(test(subject, value)));
      } else if (isPoint) {
        List<String> numbers = oneOrMany(value).map(JsonNode::asText).toList();
        terms.add(CommandInput.place(paths.get(0), paths.get(1), test.getKey(), numbers));
      } else {
        terms.add(requireNonNull(TESTS.get(test.getKey())).apply(where(subject), value));
      }
    }
    return terms.stream().reduce(Condition::and).orElseGet(Condition::all);
  }

  private static Stream<JsonNode> oneOrMany(JsonNode json) {
    return json.isArray() || json.isMissingNode() ? json.valueStream() : Stream.of(json);
  }

  private static void checkFields(JsonNode json, String what, List<String> fields) {
    checkArgument(json.isObject(), "%s must be an object with the fields %s", what, fields);
    json.fieldNames()
        .forEachRemaining(
            field ->
                checkArgument(
                    fields.contains(field),
                    "%s has the field \"%s\"; expected one of %s",
                    what,
                    field,
                    fields));
  }
}
