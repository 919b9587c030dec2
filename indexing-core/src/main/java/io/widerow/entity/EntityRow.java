package io.widerow.entity;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Some or all columns of one entity. Immutable. A value is decoded each time that it is asked for,
 * and no method sends a request.
 */
public interface EntityRow {
  /**
   * Lists the columns that were read.
   *
   * @return their names, in the table's order; those added since it was opened come last
   */
  List<String> columns();

  /**
   * Gives a value as the driver would.
   *
   * @param column its name; case and underscores count only where two columns differ in no other
   *     way
   * @return the value, or null; a null collection is empty
   * @throws io.widerow.error.InvalidInputException if there is no such column, or it was not read
   */
  @Nullable Object get(String column);

  /**
   * Gives a value as a type of your choice.
   *
   * @param <V> the value's type
   * @param column its name, as for {@link #get(String)}
   * @param type any that the session has a codec for, an enum, or a record for a UDT
   * @return the value, or null
   * @throws io.widerow.error.InvalidInputException if there is no such column, or it was not read,
   *     or it cannot be read as {@code type}
   */
  <V> @Nullable V get(String column, Class<V> type);

  /**
   * Decodes every column.
   *
   * @return a new map in the order of {@link #columns}, with nulls
   */
  Map<String, @Nullable Object> toMap();

  /**
   * Decodes every column as JSON. Times, UUIDs and addresses are text, and blobs are base64.
   *
   * @return a new object with a field for each column
   */
  ObjectNode toJson();
}
