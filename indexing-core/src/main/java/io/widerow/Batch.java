package io.widerow;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.internal.async.Futures;
import io.widerow.internal.engine.Engine;
import io.widerow.internal.engine.WriteSettings;
import io.widerow.internal.entity.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Writes to several entities of one table that land atomically, as a logged batch does: if one
 * lands, all do. It is not isolated, so a query may see some before the others. Not thread-safe.
 *
 * <pre>{@code
 * users.batch().save(ana).delete(2).update(update -> update.set("city", "Oslo"), 3).execute();
 * }</pre>
 *
 * <p>All have one timestamp, so writes to the same column tie as in CQL. Each method throws {@link
 * io.widerow.error.InvalidInputException} at once if a value does not fit its column.
 *
 * @param <T> the type of an entity
 */
public final class Batch<T> {
  private final Engine engine;
  private final WriteSettings settings;
  private final Function<T, Change> saves;
  private final List<Change> changes = new ArrayList<>();

  Batch(Engine engine, WriteSettings settings, Function<T, Change> saves) {
    this.engine = engine;
    this.settings = settings;
    this.saves = saves;
  }

  /**
   * Adds an {@link IndexedTable#save}.
   *
   * @param entity the entity, with its whole primary key
   * @return this batch
   */
  @CanIgnoreReturnValue
  public Batch<T> save(T entity) {
    changes.add(saves.apply(entity));
    return this;
  }

  /**
   * Adds an {@link IndexedTable#update}.
   *
   * @param edits called at once, to set the columns; it must not execute the update
   * @param key the entity's key
   * @return this batch
   */
  @CanIgnoreReturnValue
  public Batch<T> update(Consumer<Update> edits, Object... key) {
    Update update = new Update(engine, settings, key);
    edits.accept(update);
    changes.add(update.toChange());
    return this;
  }

  /**
   * Adds an {@link IndexedTable#delete}.
   *
   * @param key the entity's key
   * @return this batch
   */
  @CanIgnoreReturnValue
  public Batch<T> delete(Object... key) {
    changes.add(Change.delete(engine.shape().key(key)));
    return this;
  }

  /**
   * Writes the batch. It fails as any write of an {@link IndexedTable} does, and takes the round
   * trips of one. Cassandra refuses a batch of several partitions above 50 KiB by default.
   *
   * @throws io.widerow.error.InvalidInputException if it has more than 1,000 writes
   */
  public void execute() {
    Futures.await(this::executeAsync);
  }

  /**
   * Does {@link #execute} without blocking.
   *
   * @return a stage that completes when queries see every write
   */
  public CompletionStage<Void> executeAsync() {
    return Futures.call(() -> engine.writeAll(changes, settings));
  }
}
