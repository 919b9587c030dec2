package io.widerow.internal.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.key.Serialized;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Reads JSON as {@code INSERT JSON} and {@code fromJson()} do. */
final class JsonValues {
  // With Jackson's default limits on nesting and on the length of numbers, as in Cassandra.
  private static final ObjectMapper JSON = new ObjectMapper();

  private JsonValues() {}

  static @Nullable Object parse(ByteBuffer text) {
    return parse(UTF_8.decode(text.duplicate()).toString());
  }

  private static @Nullable Object parse(String text) {
    try {
      return JSON.readValue(text, Object.class);
    } catch (JsonProcessingException e) {
      // Jackson's message would quote the document.
      throw Refusals.invalid("Could not decode the JSON: it is malformed, or nested too deeply");
    }
  }

  /** The members of an object, under their names as CQL reads them. */
  static Map<String, @Nullable Object> members(@Nullable Object json) {
    if (!(json instanceof Map<?, ?> object)) {
      throw Refusals.invalid("Expected a JSON object");
    }
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    object.forEach(
        (key, value) -> {
          String name = (String) key;
          boolean quoted = name.length() > 1 && name.startsWith("\"") && name.endsWith("\"");
          members.put(
              quoted ? name.substring(1, name.length() - 1) : name.toLowerCase(Locale.ROOT), value);
        });
    if (members.size() < object.size()) {
      throw new InvalidInputException("its JSON names a column or a field twice, in two spellings");
    }
    return members;
  }

  /** {@code scalars} gives the value of a constant's text. */
  static Operand of(
      @Nullable Object json, DataType type, BiFunction<DataType, String, Operand> scalars) {
    List<DataType> inner = Serialized.innerTypes(type);
    if (json == null) {
      return Operand.NULL;
    } else if (inner.isEmpty()) {
      // Cassandra narrows a number from a double, which rounds twice.
      boolean narrowed = type.equals(DataTypes.FLOAT) && json instanceof Number;
      return scalars.apply(
          type, String.valueOf(narrowed ? (Object) ((Number) json).floatValue() : json));
    }
    List<Operand> values = new ArrayList<>();
    for (Object item : items(json instanceof String text ? parse(text) : json, type)) {
      values.add(of(item, inner.get(values.size() % inner.size()), scalars));
    }
    return Operand.join(type, values);
  }

  private static List<?> items(@Nullable Object json, DataType type) {
    List<@Nullable Object> items = new ArrayList<>();
    if (type instanceof UserDefinedType udt) {
      items.addAll(Collections.nCopies(udt.getFieldTypes().size(), null));
      members(json).forEach((name, value) -> items.set(SchemaNames.field(udt, name), value));
    } else if (type instanceof MapType && json instanceof Map<?, ?> map) {
      map.forEach((key, value) -> Collections.addAll(items, key, value));
    } else if (json instanceof List<?> list
        && (type instanceof TupleType tuple
            ? tuple.getComponentTypes().size() == list.size()
            : !(type instanceof MapType))) {
      return list;
    } else {
      throw Refusals.invalid("Invalid JSON for a value of type " + type.asCql(false, true));
    }
    return items;
  }
}
