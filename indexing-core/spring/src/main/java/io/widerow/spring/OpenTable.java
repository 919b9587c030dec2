package io.widerow.spring;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import io.widerow.IndexedTable;
import io.widerow.entity.EntityRow;
import io.widerow.index.KeyPart;
import io.widerow.maintenance.IndexInfo;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The table of an entity that has indexes. It follows the schema, as the driver learns of it. */
final class OpenTable {
  private final TableName name;
  private final IndexedTable<EntityRow> rows;
  private final List<KeyPart> parts;
  private final Supplier<Optional<TableMetadata>> schema;
  private volatile TableColumns columns;

  OpenTable(
      TableName name,
      IndexedTable<EntityRow> rows,
      List<IndexInfo> indexes,
      Supplier<Optional<TableMetadata>> schema) {
    this.name = name;
    this.rows = rows;
    this.parts =
        indexes.stream().flatMap(index -> index.definition().parts().stream()).distinct().toList();
    this.schema = schema;
    this.columns = new TableColumns(schema.get().orElseThrow());
  }

  TableName name() {
    return name;
  }

  IndexedTable<EntityRow> rows() {
    return rows;
  }

  /** The key parts of the indexes that the table had when it was opened. */
  List<KeyPart> parts() {
    return parts;
  }

  TableMetadata metadata() {
    return columns().table();
  }

  /** The columns whose SAI or SASI index does not compare text exactly. */
  Set<String> analyzedColumns() {
    return metadata().getIndexes().values().stream()
        .filter(index -> isAnalyzer(index.getOptions()))
        // The target of a collection's index is such as values(tags).
        .map(index -> index.getTarget().replaceFirst("^\\w+\\((.*)\\)$", "$1"))
        .map(column -> CqlIdentifier.fromCql(column).asInternal())
        .collect(Collectors.toSet());
  }

  private static boolean isAnalyzer(Map<String, String> options) {
    return options.containsKey("analyzer_class")
        || "false".equalsIgnoreCase(options.get("case_sensitive"))
        || Boolean.parseBoolean(options.get("normalize"))
        || Boolean.parseBoolean(options.get("ascii"));
  }

  Row toDriverRow(EntityRow row) {
    return new DriverRow(row, columns(), name.driver());
  }

  @SuppressWarnings("ReferenceEquality") // The driver replaces the object at a change.
  private TableColumns columns() {
    TableColumns known = columns;
    TableMetadata latest = schema.get().orElse(known.table());
    if (latest != known.table()) {
      known = new TableColumns(latest);
      columns = known;
    }
    return known;
  }
}
