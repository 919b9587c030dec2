package io.widerow.entity;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Some or all columns of one entity. Immutable. */
public interface EntityRow {
  /** The names of the columns that were read, in the table's order. */
  List<String> columns();

  /** The value as the driver would give it, or null. */
  @Nullable Object get(String column);

  /** The value as {@code type}, which may also be an enum, or a record for a UDT. */
  <V> @Nullable V get(String column, Class<V> type);

  /** The columns in the table's order, with nulls. */
  Map<String, @Nullable Object> toMap();

  ObjectNode toJson();
}
