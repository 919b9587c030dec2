package io.widerow.spring;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.ColumnDefinition;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.detach.AttachmentPoint;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.type.DataType;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** The columns of a table, as the driver describes the result of {@code SELECT *}. */
final class TableColumns implements ColumnDefinitions {
  private final TableMetadata table;
  private final List<ColumnDefinition> columns = new ArrayList<>();
  private final Map<String, Integer> positions = new HashMap<>();

  private record Definition(
      CqlIdentifier getKeyspace, CqlIdentifier getTable, CqlIdentifier getName, DataType getType)
      implements ColumnDefinition {
    @Override
    public boolean isDetached() {
      return false;
    }

    @Override
    public void attach(AttachmentPoint attachmentPoint) {}
  }

  TableColumns(TableMetadata table) {
    this.table = table;
    for (ColumnMetadata column : table.getColumns().values()) {
      positions.put(column.getName().asInternal(), columns.size());
      columns.add(
          new Definition(table.getKeyspace(), table.getName(), column.getName(), column.getType()));
    }
  }

  TableMetadata table() {
    return table;
  }

  @Override
  public int size() {
    return columns.size();
  }

  @Override
  public ColumnDefinition get(int i) {
    return columns.get(i);
  }

  @Override
  public Iterator<ColumnDefinition> iterator() {
    return Collections.unmodifiableList(columns).iterator();
  }

  @Override
  public boolean contains(String name) {
    return firstIndexOf(name) >= 0;
  }

  @Override
  public boolean contains(CqlIdentifier id) {
    return firstIndexOf(id) >= 0;
  }

  /** As in the driver, a name in double quotes is exact, and any other ignores case. */
  @Override
  public int firstIndexOf(String name) {
    if (name.startsWith("\"")) {
      return firstIndexOf(CqlIdentifier.fromCql(name));
    }
    Integer exact = positions.get(name);
    return exact != null
        ? exact
        : Iterables.indexOf(columns, c -> c.getName().asInternal().equalsIgnoreCase(name));
  }

  @Override
  public int firstIndexOf(CqlIdentifier id) {
    return positions.getOrDefault(id.asInternal(), -1);
  }

  @Override
  public boolean isDetached() {
    return false;
  }

  @Override
  public void attach(AttachmentPoint attachmentPoint) {}
}
