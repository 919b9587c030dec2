package io.widerow.it.session;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.ContainerType;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableMap;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Random values of any type, in each of the ways that CQL can write them. */
final class RandomValues {
  private static final List<String> UUIDS =
      List.of(
          "5b6962dd-3f90-11ee-8080-808080808080",
          "123e4567-e89b-12d3-a456-426614174000",
          "FE2B4360-28C6-11E2-81C1-0800200C9A66");

  /** Constants that are also right as JSON strings. The server's zone decides some of the times. */
  private static final Map<DataType, List<String>> CONSTANTS =
      ImmutableMap.<DataType, List<String>>builder()
          .put(
              DataTypes.TEXT,
              List.of(
                  "",
                  "a",
                  "it's",
                  "''",
                  "-- b",
                  "/* c",
                  "d?",
                  ":e",
                  "\"f\"",
                  "Éva 😀",
                  "null",
                  "; APPLY BATCH",
                  "\\",
                  "x\ny"))
          .put(DataTypes.ASCII, List.of("", "a", "UPDATE", "$"))
          .put(DataTypes.TINYINT, List.of("-128", "0", "7"))
          .put(DataTypes.SMALLINT, List.of("-32768", "007", "300"))
          .put(DataTypes.INT, List.of("-1", "-0", "1", "2", "2147483647"))
          .put(DataTypes.BIGINT, List.of("-9223372036854775808", "5", "4294967296"))
          .put(DataTypes.VARINT, List.of("-129", "0", "123456789012345678901234567890"))
          .put(DataTypes.DECIMAL, List.of("1.50", "-2", "1E+3", "0.1000000000000000000001"))
          .put(DataTypes.FLOAT, List.of("1.5", "-0.0", "3", "1e-3", "1.00000017881393432617187499"))
          .put(DataTypes.DOUBLE, List.of("0.1", "-7", "2.5E300", "-0.0"))
          .put(DataTypes.BOOLEAN, List.of("true", "false", "TRUE"))
          .put(DataTypes.UUID, UUIDS)
          .put(DataTypes.TIMEUUID, UUIDS)
          .put(DataTypes.BLOB, List.of("0x", "0x00", "0xCAfe"))
          .put(DataTypes.INET, List.of("127.0.0.1", "::1", "::ffff:10.0.0.1"))
          .put(DataTypes.DATE, List.of("2024-02-29", "1500-01-01", "2147483648"))
          .put(DataTypes.TIME, List.of("08:12:54", "23:59:59.123456789", "00:00:00.5"))
          .put(
              DataTypes.TIMESTAMP,
              List.of(
                  "2024-03-01T10:00:00.123Z",
                  "2024-03-01 10:00+0530",
                  "1500-01-01 00:00:00-01:00",
                  "2024-03-01",
                  "2024-03-01 10:00:00",
                  "2024-03-01 10:00:00.5Z",
                  "-1",
                  "1700000000000"))
          .buildOrThrow();

  private static final Set<DataType> QUOTED =
      Set.of(
          DataTypes.TEXT,
          DataTypes.ASCII,
          DataTypes.INET,
          DataTypes.DATE,
          DataTypes.TIME,
          DataTypes.TIMESTAMP);
  private static final Map<DataType, List<String>> EXPRESSIONS =
      Map.of(
          DataTypes.INT,
              List.of("1 + 1", "(int) 2", "(1)", "blobAsInt(0x00000002)", "- (1)", "2 * (3 - 2)"),
          DataTypes.TEXT, List.of("$$it's$$", "blobAsText(0x61)", "(text) 'a'"),
          DataTypes.DOUBLE, List.of("NaN", "Infinity", "-Infinity", "1."),
          DataTypes.BLOB, List.of("textAsBlob('a')", "system.intAsBlob(3)"),
          DataTypes.TIMESTAMP,
              List.of(
                  "0",
                  "toTimestamp(" + UUIDS.get(0) + ")",
                  "(timestamp) '2024-03-01T10:00:00Z' - 1d2h"));

  private final Random random;

  RandomValues(Random random) {
    this.random = random;
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  boolean oneIn(int chances) {
    return random.nextInt(chances) == 0;
  }

  /** A literal, at times with functions or arithmetic in it. */
  String term(DataType type) {
    if (EXPRESSIONS.containsKey(type) && oneIn(5)) {
      return pick(EXPRESSIONS.get(type));
    } else if (CONSTANTS.containsKey(type)) {
      String constant = pick(CONSTANTS.get(type));
      return QUOTED.contains(type) ? quote(constant) : constant;
    } else if (type instanceof UserDefinedType udt) {
      return fields(udt, name -> name.asCql(true), this::term);
    } else if (type instanceof TupleType tuple) {
      return components(tuple, this::term, "(", ")");
    } else if (type instanceof MapType map) {
      // A key may come twice, and Cassandra would then keep either value.
      String value = term(map.getValueType());
      return some(() -> term(map.getKeyType()) + pick(List.of(":", " : ")) + value, "{", "}");
    }
    DataType element = ((ContainerType) type).getElementType();
    return type instanceof ListType
        ? some(() -> term(element), "[", "]")
        : some(() -> term(element), "{", "}");
  }

  String json(DataType type) {
    if (CONSTANTS.containsKey(type)) {
      String constant = pick(CONSTANTS.get(type));
      boolean bare =
          constant.matches("true|false|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?")
              && !type.equals(DataTypes.DATE);
      return bare && !oneIn(3) ? constant : jsonString(constant);
    } else if (type instanceof UserDefinedType udt) {
      return fields(udt, this::jsonName, this::json);
    } else if (type instanceof TupleType tuple) {
      return components(tuple, this::json, "[", "]");
    } else if (type instanceof MapType map) {
      return some(
          () -> jsonString(pick(CONSTANTS.get(map.getKeyType()))) + ":" + json(map.getValueType()),
          "{",
          "}");
    }
    String array = some(() -> json(((ContainerType) type).getElementType()), "[", "]");
    return oneIn(5) ? jsonString(array) : array;
  }

  /** A value to bind. Sets and maps are in no order, as an application's are. */
  Object object(DataType type) {
    if (type instanceof UserDefinedType udt) {
      return udt.newValue(
          udt.getFieldTypes().stream().map(field -> oneIn(4) ? null : object(field)).toArray());
    } else if (type instanceof TupleType tuple) {
      return tuple.newValue(tuple.getComponentTypes().stream().map(this::object).toArray());
    } else if (type instanceof MapType map) {
      Map<Object, Object> entries = new LinkedHashMap<>();
      objects(map.getKeyType()).forEach(key -> entries.put(key, object(map.getValueType())));
      return entries;
    } else if (type instanceof ContainerType container) {
      List<Object> elements = objects(container.getElementType());
      return type instanceof ListType ? elements : new LinkedHashSet<>(elements);
    }
    String constant = CONSTANTS.get(type).get(random.nextInt(CONSTANTS.get(type).size()));
    return type.equals(DataTypes.TIMESTAMP)
        ? Instant.ofEpochMilli(random.nextInt(3))
        : CodecRegistry.DEFAULT
            .codecFor(type)
            .parse(QUOTED.contains(type) ? quote(constant) : constant);
  }

  private List<Object> objects(DataType type) {
    return Stream.generate(() -> object(type)).limit(random.nextInt(4)).toList();
  }

  private String fields(
      UserDefinedType type,
      Function<CqlIdentifier, String> name,
      Function<DataType, String> value) {
    StringJoiner fields = new StringJoiner(", ", "{", "}");
    for (int i = type.getFieldNames().size() - 1; i >= 0; i--) {
      if (i == 0 || !oneIn(4)) {
        fields.add(
            name.apply(type.getFieldNames().get(i))
                + ":"
                + (oneIn(6) ? "null" : value.apply(type.getFieldTypes().get(i))));
      }
    }
    return fields.toString();
  }

  private String components(
      TupleType type, Function<DataType, String> value, String open, String close) {
    return type.getComponentTypes().stream()
        .map(part -> oneIn(6) ? "null" : value.apply(part))
        .collect(joining(", ", open, close));
  }

  private String some(Supplier<String> item, String open, String close) {
    return Stream.generate(item).limit(random.nextInt(4)).collect(joining(", ", open, close));
  }

  String jsonName(CqlIdentifier name) {
    String plain = name.asCql(true);
    return jsonString(plain.startsWith("\"") || !oneIn(3) ? plain : plain.toUpperCase(Locale.ROOT));
  }

  static String quote(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  private static String jsonString(String text) {
    return TextNode.valueOf(text).toString();
  }
}
