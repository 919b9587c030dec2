package io.widerow.it.session;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatementBuilder;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.type.ContainerType;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import com.google.common.collect.Lists;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** One random write or batch for a table keyed by {@code (p int, c int, d int)}. */
final class RandomStatement {
  private static final String TABLE = "\u0001";
  private static final Object UNSET = new Object();

  private enum Form {
    LITERALS,
    POSITIONAL,
    NAMED,
    PREPARED
  }

  private record Write(String cql, List<Object> values, List<DataType> types) {}

  private final Random random;
  private final RandomValues values;
  private final List<ColumnMetadata> columns;
  private final Form form;
  private final List<Write> writes = new ArrayList<>();
  private final boolean asObjects;
  private List<Object> bound;
  private List<DataType> types;
  private int markers;

  /** {@code now} is above the timestamps of all earlier writes. */
  RandomStatement(Random random, TableMetadata table, long now) {
    this.random = random;
    values = new RandomValues(random);
    columns =
        table.getColumns().values().stream()
            .filter(column -> !table.getPrimaryKey().contains(column))
            .toList();
    form = values.pick(List.of(Form.values()));
    asObjects = form != Form.NAMED && random.nextBoolean();
    int count = values.oneIn(4) ? random.nextInt(2, 5) : 1;
    for (int i = 0; i < count; i++) {
      bound = new ArrayList<>();
      types = new ArrayList<>();
      boolean conditional = count == 1 && values.oneIn(8);
      String timestamp =
          !conditional && values.oneIn(5) ? "TIMESTAMP " + (now - random.nextInt(2)) : "";
      writes.add(new Write(write(conditional, timestamp), bound, types));
    }
  }

  Statement<?> on(String table, CqlSession session, long timestamp) {
    if (writes.size() == 1) {
      return statement(writes.get(0), table, session).setQueryTimestamp(timestamp);
    } else if (asObjects) {
      return BatchStatement.newInstance(
              BatchType.LOGGED, Lists.transform(writes, write -> statement(write, table, session)))
          .setQueryTimestamp(timestamp);
    }
    List<Object> allValues = new ArrayList<>();
    List<DataType> allTypes = new ArrayList<>();
    StringJoiner cql =
        new StringJoiner(
            writes.size() % 2 == 0 ? ";" : "\n", "BEGIN UNLOGGED BATCH ", " APPLY BATCH;");
    for (Write write : writes) {
      cql.add(write.cql);
      allValues.addAll(write.values);
      allTypes.addAll(write.types);
    }
    return statement(new Write(cql.toString(), allValues, allTypes), table, session)
        .setQueryTimestamp(timestamp);
  }

  private BatchableStatement<?> statement(Write write, String table, CqlSession session) {
    String cql = write.cql.replace(TABLE, table);
    if (form == Form.PREPARED) {
      BoundStatement statement = session.prepare(cql).bind();
      for (int i = 0; i < write.values.size(); i++) {
        statement =
            write.values.get(i).equals(UNSET)
                ? statement
                : statement.setBytesUnsafe(i, bytes(write, i));
      }
      return statement;
    }
    SimpleStatementBuilder statement = SimpleStatement.builder(cql);
    for (int i = 0; i < write.values.size(); i++) {
      statement =
          form == Form.NAMED
              ? statement.addNamedValue("v" + i, bytes(write, i))
              : statement.addPositionalValue(bytes(write, i));
    }
    return statement.build();
  }

  private static ByteBuffer bytes(Write write, int i) {
    Object value = write.values.get(i);
    return CodecRegistry.DEFAULT
        .codecFor(write.types.get(i))
        .encode(value.equals(Optional.empty()) ? null : value, ProtocolVersion.DEFAULT);
  }

  private String write(boolean conditional, String timestamp) {
    String using = timestamp.isEmpty() ? "" : gap() + "USING " + timestamp;
    String withTtl =
        values.oneIn(5) ? (using.isEmpty() ? " using" : using + " AND") + " TTL 9000" : using;
    String condition =
        conditional
            ? values.pick(
                List.of(" IF EXISTS", " IF c_int != 1", " if c_int IN (1, 2) AND c_text = null"))
            : "";
    int kind = random.nextInt(10);
    if (kind < 3) {
      return "INSERT"
          + gap()
          + "into "
          + TABLE
          + (kind == 0 ? json() : columnsAndValues())
          + (conditional ? " IF NOT EXISTS" : "")
          + withTtl;
    } else if (kind < 8) {
      String assignments =
          someColumns().stream().map(this::assignment).collect(joining("," + gap()));
      return gap()
          + "Update "
          + TABLE
          + withTtl
          + " SET "
          + assignments
          + where(conditional)
          + condition;
    } else if (kind == 8) {
      String parts =
          someColumns().stream()
              .map(column -> name(column) + subscript(column.getType()))
              .collect(joining(", "));
      return "DELETE " + parts + " FROM " + TABLE + using + where(conditional) + condition;
    }
    return "delete FROM "
        + TABLE
        + using
        + (conditional || random.nextBoolean() ? where(conditional) + condition : range());
  }

  private String columnsAndValues() {
    List<ColumnMetadata> chosen = someColumns();
    String names = chosen.stream().map(this::name).collect(joining(", "));
    String key = key() + ", " + key() + ", " + key();
    return " (p, \"c\", D, "
        + names
        + ") VALUES ("
        + key
        + ", "
        + chosen.stream().map(column -> value(column.getType())).collect(joining(", "))
        + ")";
  }

  private String json() {
    StringJoiner members = new StringJoiner(",", "{", "}");
    List.of("p", "C", "d").forEach(name -> members.add("\"" + name + "\":" + random.nextInt(2)));
    someColumns()
        .forEach(
            column ->
                members.add(
                    values.jsonName(column.getName())
                        + ":"
                        + (values.oneIn(8) ? "null" : values.json(column.getType()))));
    String document =
        form == Form.LITERALS
            ? RandomValues.quote(members.toString())
            : marker(members.toString(), DataTypes.TEXT);
    return " JSON "
        + document
        + values.pick(List.of("", " DEFAULT NULL", " DEFAULT UNSET", " default unset"));
  }

  private String assignment(ColumnMetadata column) {
    String name = name(column);
    DataType type = column.getType();
    if (!isMultiCell(type) || values.oneIn(4)) {
      return name + "=" + value(type);
    } else if (type instanceof UserDefinedType udt) {
      int field = random.nextInt(udt.getFieldNames().size());
      return name
          + "."
          + udt.getFieldNames().get(field).asCql(true)
          + " = "
          + value(udt.getFieldTypes().get(field));
    }
    DataType removed = type instanceof MapType map ? DataTypes.setOf(map.getKeyType()) : type;
    return switch (random.nextInt(6)) {
      case 0 -> name + " = " + name + " - " + value(removed);
      case 1 -> name + " -= " + value(removed) + ", " + name + " += " + value(type);
      case 2 ->
          type instanceof ListType
              ? name + " = " + value(type) + " + " + name
              : name + " += " + value(type) + ", " + name + " += " + value(type);
      case 3 ->
          type instanceof MapType map
              ? name + "[" + values.term(map.getKeyType()) + "] = " + value(map.getValueType())
              : type instanceof ListType list
                  ? name + "[0] = " + value(list.getElementType())
                  : name + " = {}";
      default -> name + " = " + name + "+" + value(type);
    };
  }

  private String subscript(DataType type) {
    if (!isMultiCell(type) || values.oneIn(3)) {
      return "";
    } else if (type instanceof UserDefinedType udt) {
      return "." + values.pick(udt.getFieldNames()).asCql(true);
    }
    return "["
        + (type instanceof ListType
            ? "0"
            : values.term(
                type instanceof MapType map ? map.getKeyType() : ((SetType) type).getElementType()))
        + "]";
  }

  private String where(boolean oneRow) {
    String partition = " WHERE p" + (oneRow ? " = " + key() : keys());
    if (!oneRow && values.oneIn(6)) {
      return partition + " AND (c, d) IN ((0, 1), (" + key() + ", " + key() + "))";
    }
    return partition
        + " and (d = "
        + key()
        + ")"
        + gap()
        + "AND c"
        + (oneRow ? "=" + key() : keys());
  }

  private String range() {
    String partition = " WHERE p" + keys();
    String operator = values.pick(List.of(" < ", " <= ", ">", ">="));
    return partition
        + switch (random.nextInt(5)) {
          case 0 -> "";
          case 1 -> " AND c" + keys();
          case 2 -> " AND c" + operator + key();
          case 3 -> " AND c = " + key() + " AND d" + operator + key();
          default -> " AND (c, d)" + operator + "(" + key() + ", " + key() + ")";
        };
  }

  private String keys() {
    if (!values.oneIn(4)) {
      return " = " + key();
    }
    return form != Form.LITERALS && random.nextBoolean()
        ? " IN " + marker(List.of(1, 0, 1), DataTypes.listOf(DataTypes.INT))
        : values.oneIn(8) ? " IN ()" : " IN (" + key() + ", " + key() + ")";
  }

  private String key() {
    int key = random.nextInt(2);
    return form != Form.LITERALS && random.nextBoolean()
        ? marker(key, DataTypes.INT)
        : values.oneIn(10) ? "0 + " + key : "" + key;
  }

  private String value(DataType type) {
    if (form != Form.LITERALS && random.nextBoolean()) {
      return marker(
          form == Form.PREPARED && values.oneIn(5)
              ? UNSET
              : values.oneIn(8) ? Optional.empty() : values.object(type),
          type);
    }
    return values.oneIn(10)
        ? "NULL"
        : values.oneIn(10)
            ? "fromJson(" + RandomValues.quote(values.json(type)) + ")"
            : values.term(type);
  }

  private String marker(Object value, DataType type) {
    bound.add(value);
    types.add(type);
    return form == Form.NAMED || (form == Form.PREPARED && values.oneIn(3))
        ? ":V" + markers++
        : "?";
  }

  private List<ColumnMetadata> someColumns() {
    return Stream.generate(() -> values.pick(columns))
        .limit(random.nextInt(1, 7))
        .distinct()
        .toList();
  }

  private String name(ColumnMetadata column) {
    return column.getName().asCql(random.nextBoolean());
  }

  private String gap() {
    return values.pick(
        List.of(" ", " ", "\n\t", " /* UPDATE x SET y = ? ' */ ", " -- :z DELETE\n", " // \"\r"));
  }

  private static boolean isMultiCell(DataType type) {
    return !type.asCql(true, true).startsWith("frozen")
        && (type instanceof ContainerType
            || type instanceof MapType
            || type instanceof UserDefinedType);
  }

  @Override
  public String toString() {
    return form
        + " "
        + writes.stream().map(write -> write.cql.replace(TABLE, "t") + " " + write.values).toList();
  }
}
