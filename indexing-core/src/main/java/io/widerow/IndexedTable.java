package io.widerow;

import com.google.common.collect.Iterators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.Window;
import io.widerow.internal.engine.Engine;
import io.widerow.internal.engine.PreparedFind;
import io.widerow.internal.engine.WriteSettings;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.Mapping;
import io.widerow.maintenance.Maintenance;
import io.widerow.query.Condition;
import io.widerow.query.Find;
import io.widerow.query.Query;
import java.time.Duration;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table whose indexes are kept by this client. Thread-safe; open it once and share it.
 *
 * <p>Each blocking method waits for its {@code Async} twin. A twin never blocks, reports every
 * failure through its stage, and completes on a driver thread, where nothing may block. A key is
 * the values of the primary key's columns in order. A write that Cassandra does not acknowledge
 * fails with {@link io.widerow.error.WriteFailedException}.
 */
public final class IndexedTable<T> implements AutoCloseable {
  // A bulk save keeps 512 small entities under way, or 16 MiB of large ones.
  private static final int BULK_WINDOW = 512;
  private static final int BYTES_PER_SLOT = 32 << 10;

  private final Engine engine;
  private final Mapping<T> mapping;
  private final WriteSettings settings;

  IndexedTable(Engine engine, Mapping<T> mapping, WriteSettings settings) {
    this.engine = engine;
    this.mapping = mapping;
    this.settings = settings;
  }

  /** Writes every mapped column, nulls included, and leaves the others alone. */
  public void save(T entity) {
    Futures.await(() -> saveAsync(entity));
  }

  public CompletionStage<Void> saveAsync(T entity) {
    return Futures.call(() -> engine.write(saveOf(entity), settings));
  }

  private Change saveOf(T entity) {
    return mapping.save(engine.shape(), entity, settings.ttlOn(engine.shape()));
  }

  /**
   * Saves any number of entities, a few hundred at a time, and gives their count. Of two with one
   * key the later wins. At a failure it takes no more and throws; earlier ones stay saved.
   */
  @CanIgnoreReturnValue
  public long saveAll(Iterable<? extends T> entities) {
    return saveAll(entities.iterator());
  }

  @CanIgnoreReturnValue
  public long saveAll(Stream<? extends T> entities) {
    return saveAll(entities.iterator());
  }

  private long saveAll(Iterator<? extends T> entities) {
    return Window.forEach(
        Iterators.transform(entities, this::saveOf),
        BULK_WINDOW,
        (Change change) -> 1 + change.bytes() / BYTES_PER_SLOT,
        change -> engine.write(change, settings));
  }

  /** Iterates on a thread of the library's own, so the source may block. */
  public CompletionStage<Long> saveAllAsync(Iterable<? extends T> entities) {
    return CompletableFuture.supplyAsync(() -> saveAll(entities), Futures.THREADS);
  }

  /** Starts a write of some columns. As in CQL, it creates the entity if there is none. */
  public Update update(Object... key) {
    return new Update(engine, settings, key);
  }

  public void delete(Object... key) {
    Futures.await(() -> deleteAsync(key));
  }

  public CompletionStage<Void> deleteAsync(Object... key) {
    return Futures.call(() -> engine.write(Change.delete(engine.shape().key(key)), settings));
  }

  /**
   * Deletes, one by one, the entities of a partition, or those with some leading clustering values.
   */
  @CanIgnoreReturnValue
  public long deletePartition(Object... keyPrefix) {
    return Futures.await(() -> deletePartitionAsync(keyPrefix));
  }

  public CompletionStage<Long> deletePartitionAsync(Object... keyPrefix) {
    return deleteRangeAsync(Arrays.asList(keyPrefix), null, null);
  }

  /**
   * As {@link #deletePartition}, where the next clustering column is at least {@code from} and
   * below {@code to}; null is open.
   */
  @CanIgnoreReturnValue
  public long deleteRange(List<Object> keyPrefix, @Nullable Object from, @Nullable Object to) {
    return Futures.await(() -> deleteRangeAsync(keyPrefix, from, to));
  }

  public CompletionStage<Long> deleteRangeAsync(
      List<Object> keyPrefix, @Nullable Object from, @Nullable Object to) {
    return Futures.call(() -> engine.deleteRange(keyPrefix, from, to, settings));
  }

  public Optional<T> get(Object... key) {
    return entityOf(Futures.await(() -> read(key)));
  }

  public CompletionStage<Optional<T>> getAsync(Object... key) {
    // A mapper of the application's may block, which a driver thread must not.
    return mapping.callsApplication()
        ? read(key).thenApplyAsync(this::entityOf, Futures.THREADS)
        : read(key).thenApply(this::entityOf);
  }

  private CompletableFuture<EntityState> read(Object[] key) {
    return Futures.call(() -> engine.get(engine.shape().key(key), mapping.columns()));
  }

  private Optional<T> entityOf(EntityState state) {
    return state.exists() ? Optional.of(mapping.read(state.cells())) : Optional.empty();
  }

  /** Starts a query. Nothing is read until a method of the result asks for it. */
  public Find<T> find(Condition condition) {
    return find(Query.of(condition));
  }

  public Find<T> find(Query query) {
    return PreparedFind.of(engine, mapping, query);
  }

  /** A view of this table whose writes expire. Zero means never, whatever the table's default. */
  public IndexedTable<T> withTtl(Duration ttl) {
    return new IndexedTable<>(engine, mapping, settings.withTtl(ttl));
  }

  /** A view of this table whose writes have this timestamp, in microseconds since the epoch. */
  public IndexedTable<T> withTimestamp(long micros) {
    return new IndexedTable<>(engine, mapping, settings.withTimestamp(micros));
  }

  /** Adds, builds, verifies, repairs and drops this table's indexes. */
  public Maintenance maintenance() {
    return engine.maintenance();
  }

  /** Waits for the writes started so far, and for their clean-up. Queries are right without it. */
  public void flush() {
    Futures.await(this::flushAsync);
  }

  public CompletionStage<Void> flushAsync() {
    return engine.flush();
  }

  /**
   * Drains the background work and gives up the lease. Closes the views too, but not the session.
   */
  @Override
  public void close() {
    engine.close();
  }
}
