package io.widerow;

import io.widerow.entity.EntityRow;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.engine.Engine;
import io.widerow.internal.engine.WriteSettings;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.Mapping;
import io.widerow.internal.entity.Precondition;
import io.widerow.internal.entity.TableShape;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The condition of a conditional write: that the entity exists, or that columns have given values.
 * Immutable.
 *
 * <pre>{@code
 * orders.update(id).set("state", "paid").set("version", 4).executeIf(Expected.value("version", 3));
 * }</pre>
 */
public final class Expected {
  private static final Expected EXISTS = new Expected(Map.of());

  private final Map<String, @Nullable Object> values;

  private Expected(Map<String, @Nullable Object> values) {
    this.values = values;
  }

  /** {@return the condition that the entity exists, as CQL's {@code IF EXISTS}} */
  public static Expected exists() {
    return EXISTS;
  }

  /**
   * Makes the condition that a column has a value, as CQL's {@code IF column = value}.
   *
   * @param column a column outside the primary key
   * @param value its value. As in CQL, null also holds if there is no such entity.
   * @return the condition
   */
  public static Expected value(String column, @Nullable Object value) {
    return EXISTS.and(column, value);
  }

  /**
   * Adds a column that must have a value.
   *
   * @param column a column outside the primary key
   * @param value its value, or null
   * @return a new condition
   * @throws InvalidInputException if the condition already names the column
   */
  public Expected and(String column, @Nullable Object value) {
    if (values.containsKey(column)) {
      throw new InvalidInputException("The condition names " + column + " twice");
    }
    Map<String, @Nullable Object> more = new LinkedHashMap<>(values);
    more.put(column, value);
    return new Expected(more);
  }

  private Precondition on(TableShape shape) {
    Map<Column, @Nullable ByteBuffer> encoded = new LinkedHashMap<>();
    values.forEach(
        (name, value) -> {
          Column column = shape.column(name);
          if (column.isKey()) {
            throw new InvalidInputException(
                name
                    + " is part of the primary key, which a condition cannot test; use Expected.exists()");
          }
          encoded.put(column, shape.encode(column, value));
        });
    return Precondition.values(encoded);
  }

  /** Sends the write, and reads the columns of a refusal. */
  CompletableFuture<ConditionalResult<EntityRow>> write(
      Engine engine, TableShape shape, Change change, WriteSettings settings) {
    List<String> returned =
        Stream.concat(shape.primaryKey().stream().map(Column::name), values.keySet().stream())
            .toList();
    return engine
        .writeIf(change, on(shape), settings)
        .thenApply(
            result ->
                ConditionalResult.of(result, cells -> Mapping.rows(shape, returned).read(cells)));
  }
}
