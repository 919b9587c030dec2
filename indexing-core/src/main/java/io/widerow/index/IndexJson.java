package io.widerow.index;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.entity.Literals;
import io.widerow.query.Condition;
import io.widerow.query.Expression;
import io.widerow.query.Operator;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The stored form of a definition. Fields that have their default are left out. */
final class IndexJson {
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .build();

  private IndexJson() {}

  static ObjectNode write(Index index) {
    ObjectNode json = JSON.createObjectNode().put("name", index.name());
    index.parts().forEach(part -> json.withArrayProperty("parts").add(write(part)));
    json.put("leadingParts", index.leadingParts());
    Layout layout = index.layout();
    json.putObject("layout")
        .put("kind", text(layout.kind()))
        .put("size", layout.size())
        .put("shards", layout.shards());
    if (index.covering().kind() == Covering.Kind.ALL) {
      json.put("covering", "all");
    } else if (index.covering().kind() == Covering.Kind.COLUMNS) {
      json.set("covering", JSON.valueToTree(index.covering().columns()));
    }
    if (index.condition() != null) {
      json.set("condition", write(index.condition()));
    }
    flag(json, "unique", index.isUnique());
    flag(json, "dynamic", index.isDynamic());
    return json;
  }

  private static ObjectNode write(Expression part) {
    ObjectNode json = JSON.createObjectNode().put("path", part.path());
    if (part.selector() != Expression.Selector.VALUE) {
      json.put("selector", text(part.selector()));
    }
    if (part.property() != null) {
      json.put(secondPath(part.selector()), part.property());
    }
    flag(json, "ignoreCase", part.ignoresCase());
    flag(json, "ignoreAccents", part.ignoresAccents());
    flag(json, "descending", part.isDescending());
    return json;
  }

  private static ObjectNode write(Condition condition) {
    ObjectNode json = JSON.createObjectNode();
    if (condition instanceof Condition.Comparison comparison) {
      json.set("of", write(comparison.subject()));
      return json.put("operator", text(comparison.operator()))
          .set("values", Literals.toJson(comparison.subject().path(), comparison.values()));
    } else if (condition instanceof Condition.Not not) {
      return json.set("not", write(not.negated()));
    }
    Condition.Group group = (Condition.Group) condition;
    ArrayNode members = json.putArray(group.needsAll() ? "and" : "or");
    group.members().forEach(member -> members.add(write(member)));
    return json;
  }

  static Index read(String text) {
    try {
      return read(parse(text));
    } catch (InvalidInputException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  private static Index read(JsonNode definition) {
    JsonNode json =
        only(
            definition,
            "name",
            "parts",
            "leadingParts",
            "layout",
            "covering",
            "condition",
            "unique",
            "dynamic");
    checkArgument(
        json.has("name") && json.has("parts"),
        "An index definition needs a name and parts, as in {\"name\": \"by_city\", \"parts\": [\"city\"]}");
    Index.Builder index = Index.named(json.path("name").asText());
    KeyPart[] parts =
        json.path("parts").valueStream().map(IndexJson::readPart).toArray(KeyPart[]::new);
    int leading = json.path("leadingParts").asInt();
    checkArgument(
        leading >= 0 && leading <= parts.length, "leadingParts must be from 0 to %s", parts.length);
    index
        .partitionBy(Arrays.copyOf(parts, leading))
        .on(Arrays.copyOfRange(parts, leading, parts.length));
    if (json.has("layout")) {
      JsonNode layout = only(json.path("layout"), "kind", "size", "shards");
      index.layout(
          new Layout(
              constant(Layout.Kind.class, layout.path("kind").asText()),
              layout.path("size").asLong(),
              layout.path("shards").asInt(1)));
    }
    JsonNode covering = json.path("covering");
    if (covering.isArray()) {
      index.covering(covering.valueStream().map(JsonNode::asText).toArray(String[]::new));
    } else if (!covering.isMissingNode()) {
      checkArgument(covering.asText().equals("all"), "covering is \"all\" or a list of columns");
      index.coveringAll();
    }
    if (json.has("condition")) {
      index.onlyWhere(readCondition(json.path("condition")));
    }
    if (json.path("unique").asBoolean()) {
      index.unique();
    }
    return (json.path("dynamic").asBoolean() ? index.dynamic() : index).build();
  }

  private static KeyPart readPart(JsonNode json) {
    if (json.isTextual()) {
      return KeyPart.asc(json.asText());
    }
    json.properties().forEach(field -> checkType(field.getKey(), field.getValue()));
    Expression.Selector selector =
        constant(Expression.Selector.class, json.path("selector").asText("value"));
    only(
        json,
        "path",
        "selector",
        secondPath(selector),
        "ignoreCase",
        "ignoreAccents",
        "descending");
    return new KeyPart(
        json.path("path").asText(),
        selector,
        json.path("ignoreCase").asBoolean(selector == Expression.Selector.WORDS),
        json.path("ignoreAccents").asBoolean(),
        json.path("descending").asBoolean(),
        json.path(secondPath(selector)).textValue());
  }

  private static String secondPath(Expression.Selector selector) {
    return selector == Expression.Selector.POINT ? "longitude" : "property";
  }

  private static Condition readCondition(JsonNode json) {
    if (json.has("and") || json.has("or")) {
      String kind = json.has("and") ? "and" : "or";
      return new Condition.Group(
          kind.equals("and"),
          only(json, kind).path(kind).valueStream().map(IndexJson::readCondition).toList());
    } else if (json.has("not")) {
      return Condition.not(readCondition(only(json, "not").path("not")));
    }
    only(json, "of", "operator", "values");
    return new Condition.Comparison(
        readPart(json.path("of")),
        true,
        constant(Operator.class, json.path("operator").asText()),
        ImmutableList.<Object>copyOf(json.path("values")));
  }

  static List<String> differences(Index before, Index after) {
    // Through text, so that 1 and 1L are alike.
    JsonNode was = parse(before.toJson());
    JsonNode now = parse(after.toJson());
    return Sets.union(ImmutableSet.copyOf(was.fieldNames()), ImmutableSet.copyOf(now.fieldNames()))
        .stream()
        .filter(field -> !was.path(field).equals(now.path(field)))
        .map(
            field ->
                field + " was " + shown(was.path(field)) + " and is now " + shown(now.path(field)))
        .toList();
  }

  private static String shown(JsonNode value) {
    return value.isMissingNode() ? "unset" : value.toString();
  }

  private static JsonNode parse(String given) {
    // Some editors start a file with a byte order mark.
    String text = CharMatcher.is('\ufeff').trimLeadingFrom(given);
    try {
      return JSON.readTree(text);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(
          "An index definition must be JSON, but " + JsonMistakes.describe(JSON, text, e), e);
    }
  }

  @CanIgnoreReturnValue
  private static JsonNode only(JsonNode json, String... fields) {
    checkArgument(json.isObject(), "Expected a JSON object with the fields %s", List.of(fields));
    json.properties().forEach(field -> checkType(field.getKey(), field.getValue()));
    json.fieldNames()
        .forEachRemaining(
            field ->
                checkArgument(
                    List.of(fields).contains(field),
                    "Unknown field \"%s\"; expected one of %s",
                    field,
                    List.of(fields)));
    return json;
  }

  /** Jackson would read {@code "unique": "yes"} as false, and {@code "values": 1} as none. */
  private static void checkType(String field, JsonNode value) {
    switch (field) {
      case "parts", "values", "and", "or" ->
          checkArgument(value.isArray(), "%s must be a list", field);
      case "leadingParts", "shards" ->
          checkArgument(value.isInt(), "%s must be a whole number", field);
      case "size" -> checkArgument(value.isInt() || value.isLong(), "size must be a whole number");
      case "unique", "dynamic", "descending", "ignoreCase", "ignoreAccents" ->
          checkArgument(value.isBoolean(), "%s must be true or false", field);
      case "name", "path", "selector", "property", "longitude", "kind", "operator" ->
          checkArgument(value.isTextual(), "%s must be text in double quotes", field);
      default -> {}
    }
  }

  private static void flag(ObjectNode json, String name, boolean set) {
    if (set) {
      json.put(name, true);
    }
  }

  private static String text(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static <E extends Enum<E>> E constant(Class<E> type, String text) {
    Map<String, E> constants =
        Maps.uniqueIndex(Arrays.asList(type.getEnumConstants()), IndexJson::text);
    E constant = constants.get(text);
    if (constant == null) {
      throw new IllegalArgumentException("\"" + text + "\" is not one of " + constants.keySet());
    }
    return constant;
  }
}
