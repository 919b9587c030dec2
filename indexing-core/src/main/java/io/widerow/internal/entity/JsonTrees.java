package io.widerow.internal.entity;

import com.datastax.oss.driver.api.core.data.TupleValue;
import com.datastax.oss.driver.api.core.data.UdtValue;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.google.common.collect.Lists;
import com.google.common.net.InetAddresses;
import io.widerow.internal.key.Bytes;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Between Jackson trees and the driver's Java values. */
public final class JsonTrees {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final ObjectMapper JSON =
      JsonMapper.builder().disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES).build();

  private JsonTrees() {}

  /** One level down: a map or list of nodes, or a scalar. */
  public static @Nullable Object toJava(JsonNode node) {
    if (node.isObject()) {
      Map<String, JsonNode> fields = new LinkedHashMap<>();
      node.properties().forEach(field -> fields.put(field.getKey(), field.getValue()));
      return fields;
    } else if (node.isArray()) {
      return Lists.newArrayList(node);
    } else if (node instanceof BinaryNode binary) {
      return binary.binaryValue();
    } else if (node instanceof POJONode pojo) {
      return pojo.getPojo();
    } else if (node.isNumber()) {
      return node.numberValue();
    } else if (node.isBoolean()) {
      return node.booleanValue();
    }
    return node.textValue();
  }

  /** Times, UUIDs and addresses become the text that {@link Values} takes back. */
  public static JsonNode toJson(@Nullable Object value) {
    if (value == null) {
      return NODES.nullNode();
    } else if (value instanceof JsonNode node) {
      return node;
    } else if (value instanceof Number || value instanceof Boolean || value instanceof byte[]) {
      return JSON.valueToTree(value);
    } else if (value instanceof ByteBuffer bytes) {
      return NODES.binaryNode(Bytes.copyOf(bytes).toArray());
    } else if (value instanceof InetAddress address) {
      return NODES.textNode(InetAddresses.toAddrString(address));
    } else if (value instanceof Iterable<?> elements) {
      ArrayNode array = NODES.arrayNode();
      elements.forEach(element -> array.add(toJson(element)));
      return array;
    } else if (value instanceof Map<?, ?> map) {
      ObjectNode object = NODES.objectNode();
      map.forEach((key, item) -> object.set(keyText(toJson(key)), toJson(item)));
      return object;
    } else if (value instanceof UdtValue udt) {
      ObjectNode object = NODES.objectNode();
      for (int i = 0; i < udt.size(); i++) {
        object.set(Names.fieldsOf(udt.getType()).get(i), toJson(udt.getObject(i)));
      }
      return object;
    } else if (value instanceof TupleValue tuple) {
      return toJson(
          IntStream.range(0, tuple.size()).mapToObj(i -> toJson(tuple.getObject(i))).toList());
    }
    return NODES.textNode(value instanceof Enum<?> constant ? constant.name() : value.toString());
  }

  /** A JSON object's keys are text, so a tuple, UDT or collection is written there as JSON. */
  static JsonNode parseKey(String text) {
    try {
      return JSON.reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).readTree(text);
    } catch (IOException e) {
      throw new ValueMismatch("a key that is given as text must be JSON");
    }
  }

  private static String keyText(JsonNode key) {
    return key.isValueNode() ? key.asText() : key.toString();
  }
}
