package io.widerow.compare;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import com.google.common.base.Suppliers;
import io.widerow.internal.cql.Shapes;
import io.widerow.internal.entity.Names;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.entity.Values;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The columns that every contender's table has: the primary key's first, then the rest by name. */
final class Schema {
  private final TableMetadata table;
  private final CodecRegistry codecs;
  private final Supplier<TableShape> shape;
  private final List<String> primaryKey;
  private final List<String> columns;

  Schema(TableMetadata table, CodecRegistry codecs) {
    this.table = table;
    this.codecs = codecs;
    // Lazy, because a table that is only copied need not have options that Widerow accepts.
    shape = Suppliers.memoize(() -> Shapes.of(table, new Values(codecs), null));
    primaryKey = names(table.getPrimaryKey());
    columns =
        Stream.concat(primaryKey.stream(), names(table.getColumns().values()).stream().sorted())
            .distinct()
            .toList();
  }

  TableShape shape() {
    return shape.get();
  }

  List<String> primaryKey() {
    return primaryKey;
  }

  List<String> columns() {
    return columns;
  }

  List<String> regularColumns() {
    return columns.subList(primaryKey.size(), columns.size());
  }

  String selection() {
    return quoted(columns);
  }

  DataType type(String column) {
    return metadata(column).getType();
  }

  TypeCodec<Object> codec(DataType type) {
    return codecs.codecFor(type);
  }

  /** What follows the name in the CREATE TABLE of a copy, which has default options. */
  String definition() {
    String order =
        table.getClusteringColumns().entrySet().stream()
            .map(column -> column.getKey().getName().asCql(false) + " " + column.getValue())
            .collect(joining(", "));
    return columns.stream()
            .map(column -> declaration(column) + (metadata(column).isStatic() ? " static" : ""))
            .collect(joining(", ", " (", ", "))
        + keyClause(primaryKey, table.getPartitionKey().size())
        + ")"
        + (order.isEmpty() ? "" : " WITH CLUSTERING ORDER BY (" + order + ")");
  }

  String declaration(String column) {
    return Names.quote(column) + " " + type(column).asCql(true, false);
  }

  static String keyClause(List<String> key, int partitionColumns) {
    return "PRIMARY KEY (("
        + quoted(key.subList(0, partitionColumns))
        + ")"
        + (key.size() == partitionColumns
            ? ""
            : ", " + quoted(key.subList(partitionColumns, key.size())))
        + ")";
  }

  static String quoted(List<String> names) {
    return names.stream().map(Names::quote).collect(joining(", "));
  }

  static String markers(List<String> names, String separator) {
    return names.stream().map(name -> Names.quote(name) + " = ?").collect(joining(separator));
  }

  private ColumnMetadata metadata(String column) {
    return table.getColumn(CqlIdentifier.fromInternal(column)).orElseThrow();
  }

  private static List<String> names(Collection<ColumnMetadata> columns) {
    return columns.stream().map(column -> column.getName().asInternal()).toList();
  }
}
