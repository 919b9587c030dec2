package io.widerow.internal.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.widerow.error.InvalidInputException;
import io.widerow.error.WiderowException;
import io.widerow.internal.entity.JsonTrees;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Schemaless JSON kept as a map of property names to JSON text, in which bytes are written as
 * {@code {"$binary": "base64"}}.
 */
public final class Documents {
  public static final int MAX_DEPTH = 32;
  public static final int MAX_VALUES = 10_000;
  public static final int MAX_BYTES = 1 << 20;
  private static final List<Class<?>> PLAIN_TYPES =
      List.of(
          String.class,
          Number.class,
          Boolean.class,
          byte[].class,
          ByteBuffer.class,
          Enum.class,
          UUID.class);
  private static final String BINARY = "$binary";
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private int values;
  private long bytes;

  private Documents() {}

  /** A caller's value as a tree. Refuses what could be kept only as its {@code toString()}. */
  public static JsonNode of(@Nullable Object value) {
    checkPlain(value, 1);
    return JsonTrees.toJson(value);
  }

  private static void checkPlain(@Nullable Object value, int depth) {
    if (value instanceof JsonNode) {
      return;
    } else if (depth > MAX_DEPTH) {
      throw new InvalidInputException("A document may be " + MAX_DEPTH + " levels deep at most");
    } else if (value instanceof Map<?, ?> map) {
      map.values().forEach(item -> checkPlain(item, depth + 1));
    } else if (value instanceof Collection<?> elements) {
      elements.forEach(item -> checkPlain(item, depth + 1));
    } else if (value != null && PLAIN_TYPES.stream().noneMatch(type -> type.isInstance(value))) {
      throw new InvalidInputException(
          "JSON has no "
              + value.getClass().getSimpleName()
              + "; give it as text, a number, a map or a Jackson tree");
    }
  }

  /** The stored form of each property. Stops at the first value that passes a limit. */
  public static Map<String, String> write(JsonNode document) {
    if (!document.isObject()) {
      throw new InvalidInputException(
          "A document must be a JSON object, not " + document.getNodeType());
    }
    Map<String, String> properties = new LinkedHashMap<>();
    new Documents()
        .stored(document, 0)
        .properties()
        .forEach(property -> properties.put(property.getKey(), property.getValue().toString()));
    return properties;
  }

  private JsonNode stored(JsonNode node, int depth) {
    bytes +=
        node instanceof BinaryNode binary
            ? binary.binaryValue().length
            : node.isTextual() ? node.asText().getBytes(UTF_8).length : 0;
    if (depth > MAX_DEPTH || values++ > MAX_VALUES || bytes > MAX_BYTES) {
      throw new InvalidInputException(
          "A document may be "
              + (depth > MAX_DEPTH
                  ? MAX_DEPTH + " levels deep"
                  : bytes > MAX_BYTES ? MAX_BYTES + " bytes long" : MAX_VALUES + " values long")
              + " at most");
    }
    if (node.isObject()) {
      if (node.has(BINARY)) {
        throw new InvalidInputException("The property name " + BINARY + " is reserved");
      }
      ObjectNode object = JSON.createObjectNode();
      for (Map.Entry<String, JsonNode> property : node.properties()) {
        bytes += property.getKey().length();
        object.set(property.getKey(), stored(property.getValue(), depth + 1));
      }
      return object;
    } else if (node.isArray()) {
      ArrayNode array = JSON.createArrayNode();
      node.forEach(element -> array.add(stored(element, depth + 1)));
      return array;
    }
    Object leaf = leaf(node);
    if (leaf instanceof BigDecimal number && number.precision() > 500) {
      throw new InvalidInputException("A number in a document may have 500 digits at most");
    }
    return leaf instanceof ByteBuffer ? JSON.createObjectNode().put(BINARY, node.asText()) : node;
  }

  /** One property as it was given. A fraction is a double unless that would round it. */
  public static JsonNode read(String stored) {
    // Most properties are plain text, for which setting up a parser would be most of the work.
    if (stored.startsWith("\"")
        && stored.indexOf('"', 1) == stored.length() - 1
        && stored.indexOf('\\') < 0) {
      return JSON.getNodeFactory().textNode(stored.substring(1, stored.length() - 1));
    }
    try {
      return restored(JSON.readTree(stored));
    } catch (IOException e) {
      throw new WiderowException("A stored property is not JSON");
    }
  }

  private static JsonNode restored(JsonNode node) throws IOException {
    if (node.has(BINARY)) {
      return BinaryNode.valueOf(node.path(BINARY).binaryValue());
    } else if (node.isBigDecimal()
        && Double.isFinite(node.doubleValue())
        && BigDecimal.valueOf(node.doubleValue()).compareTo(node.decimalValue()) == 0) {
      return JSON.getNodeFactory().numberNode(node.doubleValue());
    } else if (node instanceof ArrayNode array) {
      for (int i = 0; i < array.size(); i++) {
        array.set(i, restored(array.get(i)));
      }
    }
    for (Map.Entry<String, JsonNode> property : node.properties()) {
      property.setValue(restored(property.getValue()));
    }
    return node;
  }

  /** Gives each leaf with its dotted path. The elements of an array share the array's path. */
  static void forEachLeaf(String path, JsonNode node, BiConsumer<String, @Nullable Object> action) {
    if (node.isObject()) {
      node.properties()
          .forEach(
              property -> forEachLeaf(path + "." + property.getKey(), property.getValue(), action));
    } else if (node.isArray()) {
      node.forEach(element -> forEachLeaf(path, element, action));
    } else {
      action.accept(path, leaf(node));
    }
  }

  /** A scalar in the form that {@link DynamicEncoding} takes. */
  static @Nullable Object leaf(JsonNode node) {
    if (node.isContainerNode() || node.isPojo() || node.isMissingNode()) {
      throw new InvalidInputException(
          "Expected null, a boolean, a number, text or bytes, not " + node.getNodeType());
    }
    Object value = JsonTrees.toJava(node);
    if (value instanceof Number number) {
      if (!node.isBigDecimal()
          && node.isFloatingPointNumber()
          && !Double.isFinite(number.doubleValue())) {
        throw new InvalidInputException("JSON has no NaN or infinity");
      }
      return new BigDecimal(number.toString());
    }
    return value instanceof byte[] array ? ByteBuffer.wrap(array) : value;
  }
}
