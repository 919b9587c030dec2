package io.widerow.internal.entity;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Primitives;
import io.widerow.entity.EntityRow;
import io.widerow.error.InvalidInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An {@link EntityRow} that decodes a column when it is asked for. */
record CellsRow(TableShape shape, Set<Column> selected, Cells cells) implements EntityRow {
  @Override
  public List<String> columns() {
    return selected.stream().map(Column::name).toList();
  }

  @Override
  public @Nullable Object get(String column) {
    return get(column, Object.class);
  }

  @Override
  public <V> @Nullable V get(String name, Class<V> type) {
    Column column = shape.column(name);
    if (!selected.contains(column)) {
      throw new InvalidInputException(
          "Column " + name + " was not selected; this row has " + columns());
    }
    return Primitives.wrap(type)
        .cast(shape.values().decoders().of(column.type(), type).decode(cells.get(column)));
  }

  @Override
  public Map<String, @Nullable Object> toMap() {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    selected.forEach(column -> map.put(column.name(), get(column.name())));
    return map;
  }

  @Override
  public ObjectNode toJson() {
    return (ObjectNode) JsonTrees.toJson(toMap());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CellsRow row && toMap().equals(row.toMap());
  }

  @Override
  public int hashCode() {
    return toMap().hashCode();
  }

  @Override
  public String toString() {
    return toJson().toString();
  }
}
