package io.widerow;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.MapType;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.entity.EntityRow;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.engine.Engine;
import io.widerow.internal.engine.WriteSettings;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.key.Serialized;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A write of some columns of one entity. Not thread-safe.
 *
 * <pre>{@code
 * users.update(id).set("city", "Recife").add("tags", "new").remove("tags", "old").execute();
 * }</pre>
 *
 * <p>Each method throws {@link InvalidInputException} at once if the column is unknown, part of the
 * primary key or of the wrong kind, if a value does not fit it, or if it would be both set and
 * changed again.
 */
public final class Update {
  private final Engine engine;
  private final WriteSettings settings;
  private final TableShape shape;
  private final EntityKey key;
  private final List<Change.Edit> edits = new ArrayList<>();

  Update(Engine engine, WriteSettings settings, Object... key) {
    this.engine = engine;
    this.settings = settings;
    this.shape = engine.shape();
    this.key = shape.key(key);
  }

  /**
   * Replaces a column's value.
   *
   * @param column the column
   * @param value the new value; null clears the column
   * @return this update
   */
  @CanIgnoreReturnValue
  public Update set(String column, @Nullable Object value) {
    Column target = shape.column(column);
    return edit(Change.Edit.set(target, shape.encode(target, value)));
  }

  /**
   * Adds to a set, or appends to a list. An append cannot be repeated, so it is never retried.
   *
   * @param column a non-frozen set or list
   * @param elements the elements to add
   * @return this update
   */
  @CanIgnoreReturnValue
  public Update add(String column, Object... elements) {
    Column target = collection(column);
    if (target.type() instanceof MapType) {
      throw new InvalidInputException(column + " is a map; use put()");
    }
    return edit(
        new Change.Edit(
            target,
            Change.Operation.ADD,
            shape.values().encode(column, target.type(), Arrays.asList(elements))));
  }

  /**
   * Sets one entry of a map.
   *
   * @param column a non-frozen map
   * @param mapKey the entry's key
   * @param value the entry's value
   * @return this update
   */
  @CanIgnoreReturnValue
  public Update put(String column, Object mapKey, Object value) {
    Column target = collection(column);
    if (!(target.type() instanceof MapType)) {
      throw new InvalidInputException(column + " is not a map; use add()");
    }
    return edit(
        new Change.Edit(
            target,
            Change.Operation.ADD,
            shape.values().encode(column, target.type(), Collections.singletonMap(mapKey, value))));
  }

  /**
   * Removes elements from a set or list, or keys from a map. It wins over an add in the same write.
   *
   * @param column a non-frozen collection
   * @param elements the elements or keys to remove
   * @return this update
   */
  @CanIgnoreReturnValue
  public Update remove(String column, Object... elements) {
    Column target = collection(column);
    DataType type =
        target.type() instanceof MapType map ? DataTypes.setOf(map.getKeyType()) : target.type();
    return edit(
        new Change.Edit(
            target,
            Change.Operation.REMOVE,
            shape.values().encode(column, type, Arrays.asList(elements))));
  }

  /**
   * Writes the changes at one timestamp. It costs and fails as any write of an {@link IndexedTable}
   * does.
   *
   * @throws InvalidInputException if no column was changed
   */
  public void execute() {
    Futures.await(this::executeAsync);
  }

  /**
   * Does {@link #execute} without blocking.
   *
   * @return a stage that completes when queries see the write
   */
  public CompletionStage<Void> executeAsync() {
    return Futures.call(() -> engine.write(toChange(), settings));
  }

  /**
   * Writes the changes if a condition holds. It costs and fails as {@link
   * IndexedTable#saveIfAbsent} does.
   *
   * @param expected the condition
   * @return whether it applied, and if not the values that were tested
   */
  public ConditionalResult<EntityRow> executeIf(Expected expected) {
    return Futures.await(() -> executeIfAsync(expected));
  }

  /**
   * Does {@link #executeIf} without blocking.
   *
   * @param expected the condition
   * @return a stage of the result
   */
  public CompletionStage<ConditionalResult<EntityRow>> executeIfAsync(Expected expected) {
    return Futures.call(() -> expected.write(engine, shape, toChange(), settings));
  }

  Change toChange() {
    if (edits.isEmpty()) {
      throw new InvalidInputException("The update sets no column");
    }
    List<Change.Edit> ordered =
        edits.stream()
            .sorted(
                Comparator.comparing((Change.Edit edit) -> edit.column().position())
                    .thenComparing(Change.Edit::operation))
            .toList();
    return new Change(Change.Kind.UPDATE, key, ordered, settings.ttlOn(shape));
  }

  private Column collection(String name) {
    Column column = shape.column(name);
    if (!column.isMultiCell() || !Serialized.isCollection(column.type())) {
      throw new InvalidInputException(
          name + " is not a non-frozen collection, so it can only be set as a whole");
    }
    return column;
  }

  private Update edit(Change.Edit edit) {
    Column column = edit.column();
    if (column.isKey()) {
      throw new InvalidInputException(
          column.name() + " is part of the primary key, which an update cannot change");
    }
    for (int i = 0; i < edits.size(); i++) {
      Change.Edit earlier = edits.get(i);
      if (!earlier.column().equals(column)) {
        continue;
      }
      if (earlier.operation() == Change.Operation.SET || edit.operation() == Change.Operation.SET) {
        throw new InvalidInputException(
            column.name() + " is set, and changed again, in one update");
      } else if (earlier.operation() == edit.operation()) {
        edits.set(i, earlier.and(edit));
        return this;
      }
    }
    edits.add(edit);
    return this;
  }
}
