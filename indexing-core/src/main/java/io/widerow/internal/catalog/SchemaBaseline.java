package io.widerow.internal.catalog;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.type.DataType;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.widerow.internal.cql.HelperTable;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.ColumnPath;
import io.widerow.internal.index.Field;
import io.widerow.internal.key.Serialized;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What an index's rows depend on in the schema, as it was when the index was added. Names alone
 * would not do: a column or table can be dropped and made again while no client is running.
 *
 * @param time in milliseconds, a time after every earlier truncation
 * @param tables the id of the entity table, and the id and dropped columns of each helper table
 * @param primaryKey the structure of its types
 * @param parts by path, where each key part and condition finds its values, and their structure
 * @param columns for each regular column that it reads, when a column of that name was last dropped
 */
record SchemaBaseline(
    long time,
    Map<String, String> tables,
    String primaryKey,
    Map<String, String> parts,
    Map<String, Long> columns) {
  static final long NEVER_DROPPED = Long.MIN_VALUE;

  static SchemaBaseline of(Schema schema, BoundIndex index, long time) {
    TableShape shape = schema.shape();
    Map<String, String> tables = new TreeMap<>();
    for (String table :
        List.of(shape.table(), HelperTable.ledger(shape.table()).name(), index.table())) {
      tables.put(table, identityOf(schema, table));
    }
    Map<String, String> parts = new TreeMap<>();
    for (Field field : index.keyFields()) {
      ColumnPath path = ColumnPath.of(shape, field.part());
      parts.put(field.part().path(), structure(path));
      if (path.longitude() != null) {
        parts.put(field.part().property(), structure(path.longitude()));
      }
    }
    Map<String, Long> columns = new TreeMap<>();
    index.inputs().forEach(column -> columns.put(column.name(), droppedAt(schema, column.name())));
    String primaryKey =
        String.join(" ", Lists.transform(shape.primaryKey(), column -> structure(column.type())));
    return new SchemaBaseline(time, tables, primaryKey, parts, columns);
  }

  static String identityOf(Schema schema, String table) {
    return schema.idOf(table)
        + (table.equals(schema.shape().table())
            ? ""
            : " " + new TreeMap<>(schema.facts().droppedAt().row(table)));
  }

  static long droppedAt(Schema schema, String column) {
    return schema
        .facts()
        .droppedAt()
        .row(schema.shape().table())
        .getOrDefault(column, NEVER_DROPPED);
  }

  private static String structure(ColumnPath path) {
    Column column = path.column();
    return (column.isKey() ? column.position() : column.cql())
        + " "
        + path.udtFields()
        + " "
        + structure(path.storedType());
  }

  /** A key holds every field of a UDT and no name, so a new field changes it and a rename not. */
  private static String structure(DataType type) {
    List<DataType> inner = Serialized.innerTypes(type);
    return inner.isEmpty()
        ? type.asCql(false, true)
        : inner.stream().map(SchemaBaseline::structure).collect(joining(",", "<", ">"));
  }

  /** Why keys made at this baseline differ from those made at {@code now}; null if they do not. */
  @Nullable String keyChange(SchemaBaseline now) {
    if (!primaryKey.equals(now.primaryKey)) {
      return "a type in the primary key has gained a field";
    }
    return Maps.difference(parts, now.parts).entriesDiffering().keySet().stream()
        .map(path -> path + " now names another column or field, or its type has changed")
        .findFirst()
        .orElse(null);
  }
}
