package io.widerow;

import com.google.common.collect.Iterators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.entity.EntityRow;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.Window;
import io.widerow.internal.engine.Engine;
import io.widerow.internal.engine.PreparedFind;
import io.widerow.internal.engine.WriteSettings;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.LiveMapping;
import io.widerow.internal.entity.Mapping;
import io.widerow.internal.entity.Precondition;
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
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table whose indexes are kept by this client. Thread-safe; open it once and share it.
 *
 * <pre>{@code
 * users.save(new User(1, "Recife", 31));
 * users.update(1).set("city", "Oslo").execute();
 * List<User> inOslo = users.find(where("city").is("Oslo")).list();
 * }</pre>
 *
 * <p>Each blocking method waits for its {@code Async} form. That form never blocks, reports every
 * failure through its stage, and completes on a driver thread, where a blocking method throws
 * {@link IllegalStateException}. A key is the values of the primary key's columns in order.
 *
 * <p>A write that touches no index is one request. One that does takes a few round trips, which all
 * its indexes share and {@code docs/promises.md} counts. Concurrent writes share multi-partition
 * unlogged batches. Queries see a write once it has returned. Any write can fail with:
 *
 * <ul>
 *   <li>{@link io.widerow.error.InvalidInputException} if a value does not fit its column or a
 *       limit;
 *   <li>{@link io.widerow.error.UniqueViolationException} if another entity holds a unique value;
 *   <li>{@link io.widerow.error.TooBusyException} if too many calls are waiting;
 *   <li>{@link IllegalStateException} if the table is closed or read-only;
 *   <li>{@link io.widerow.error.WriteFailedException} if Cassandra does not acknowledge it. Only
 *       then may the entity have changed.
 * </ul>
 *
 * @param <T> the type of an entity
 */
public final class IndexedTable<T> implements AutoCloseable {
  // A bulk save keeps 512 small entities under way, or 16 MiB of large ones.
  private static final int BULK_WINDOW = 512;
  private static final int BYTES_PER_SLOT = 32 << 10;

  private final Engine engine;
  private final LiveMapping<T> mapping;
  private final WriteSettings settings;

  IndexedTable(Engine engine, LiveMapping<T> mapping, WriteSettings settings) {
    this.engine = engine;
    this.mapping = mapping;
    this.settings = settings;
  }

  /**
   * Writes every mapped column, nulls included, and leaves the others alone.
   *
   * @param entity the entity, with its whole primary key
   */
  public void save(T entity) {
    Futures.await(() -> saveAsync(entity));
  }

  /**
   * Does {@link #save} without blocking.
   *
   * @param entity the entity
   * @return a stage that completes when queries see the write
   */
  public CompletionStage<Void> saveAsync(T entity) {
    return Futures.call(() -> engine.following(shape -> engine.write(saveOf(entity), settings)));
  }

  private Change saveOf(T entity) {
    Mapping<T> current = mapping();
    return current.save(current.shape(), entity, settings.ttlOn(current.shape()));
  }

  private Mapping<T> mapping() {
    return mapping.on(engine.shape());
  }

  /**
   * Saves any number of entities, with up to 512 under way at a time. Of two with one key the later
   * wins. At a failure it takes no more and throws; earlier ones stay saved.
   *
   * @param entities iterated once, on the calling thread
   * @return how many were saved
   */
  @CanIgnoreReturnValue
  public long saveAll(Iterable<? extends T> entities) {
    return saveAll(entities.iterator());
  }

  /**
   * As {@link #saveAll(Iterable)}.
   *
   * @param entities consumed, but not closed
   * @return how many were saved
   */
  @CanIgnoreReturnValue
  public long saveAll(Stream<? extends T> entities) {
    return saveAll(entities.iterator());
  }

  private long saveAll(Iterator<? extends T> entities) {
    return Window.forEach(
        Iterators.transform(entities, this::saveOf),
        BULK_WINDOW,
        (Change change) -> 1 + change.bytes() / BYTES_PER_SLOT,
        change -> engine.load(change, settings));
  }

  /**
   * Does {@link #saveAll(Iterable)} without blocking.
   *
   * @param entities iterated on a thread of the library's own, so the source may block
   * @return a stage of how many were saved
   */
  public CompletionStage<Long> saveAllAsync(Iterable<? extends T> entities) {
    return engine.inBulk(CompletableFuture.supplyAsync(() -> saveAll(entities), Futures.THREADS));
  }

  /**
   * Starts a write of some columns. As in CQL, it creates the entity if there is none.
   *
   * @param key the entity's key
   * @return an empty update, which writes nothing until it is executed
   * @throws io.widerow.error.InvalidInputException if the key does not fit the primary key
   */
  public Update update(Object... key) {
    return new Update(engine, settings, key);
  }

  /**
   * Deletes an entity, if there is one, and its index rows.
   *
   * @param key the entity's key
   */
  public void delete(Object... key) {
    Futures.await(() -> deleteAsync(key));
  }

  /**
   * Does {@link #delete} without blocking.
   *
   * @param key the entity's key
   * @return a stage that completes when queries no longer find the entity
   */
  public CompletionStage<Void> deleteAsync(Object... key) {
    return Futures.call(() -> engine.write(Change.delete(engine.shape().key(key)), settings));
  }

  /**
   * Saves an entity unless one has its key, as CQL's {@code IF NOT EXISTS}. It costs a {@link
   * #save} and a round of Paxos, and is never retried. As in CQL, other writes of the same entity
   * must be conditional too, or they may overtake it.
   *
   * @param entity the entity, with its whole primary key
   * @return whether it applied, and if not the entity that has the key
   * @throws io.widerow.error.InvalidInputException on a view {@link #withTimestamp}
   */
  public ConditionalResult<T> saveIfAbsent(T entity) {
    return Futures.await(() -> saveIfAbsentAsync(entity));
  }

  /**
   * Does {@link #saveIfAbsent} without blocking.
   *
   * @param entity the entity
   * @return a stage of the result
   */
  public CompletionStage<ConditionalResult<T>> saveIfAbsentAsync(T entity) {
    return mapped(
        Futures.call(
            () ->
                engine.following(
                    shape -> engine.writeIf(saveOf(entity), Precondition.ABSENT, settings))),
        result -> ConditionalResult.of(result, mapping()::read));
  }

  /**
   * Writes every mapped column if a condition holds. It costs and fails as {@link #saveIfAbsent}
   * does.
   *
   * @param expected the condition
   * @param entity the entity, with its whole primary key
   * @return whether it applied, and if not the values that were tested
   */
  public ConditionalResult<EntityRow> saveIf(Expected expected, T entity) {
    return Futures.await(() -> saveIfAsync(expected, entity));
  }

  /**
   * Does {@link #saveIf} without blocking.
   *
   * @param expected the condition
   * @param entity the entity
   * @return a stage of the result
   */
  public CompletionStage<ConditionalResult<EntityRow>> saveIfAsync(Expected expected, T entity) {
    return Futures.call(
        () -> engine.following(shape -> expected.write(engine, shape, saveOf(entity), settings)));
  }

  /**
   * Deletes an entity if a condition holds. It costs and fails as {@link #saveIfAbsent} does.
   *
   * @param expected the condition
   * @param key the entity's key
   * @return whether it applied, and if not the values that were tested
   */
  public ConditionalResult<EntityRow> deleteIf(Expected expected, Object... key) {
    return Futures.await(() -> deleteIfAsync(expected, key));
  }

  /**
   * Does {@link #deleteIf} without blocking.
   *
   * @param expected the condition
   * @param key the entity's key
   * @return a stage of the result
   */
  public CompletionStage<ConditionalResult<EntityRow>> deleteIfAsync(
      Expected expected, Object... key) {
    return Futures.call(
        () ->
            engine.following(
                shape -> expected.write(engine, shape, Change.delete(shape.key(key)), settings)));
  }

  /**
   * {@return an empty batch of writes that land atomically, which writes nothing until it is
   * executed}
   */
  public Batch<T> batch() {
    return new Batch<>(engine, settings, this::saveOf);
  }

  /**
   * Deletes the entities of a partition, or those with some leading clustering values. It lists
   * them and costs a {@link #delete} for each, all at one timestamp. It is not atomic, and may miss
   * entities that arrive meanwhile.
   *
   * @param keyPrefix the whole partition key, and then any leading clustering values
   * @return how many entities were deleted
   * @throws io.widerow.error.RequestFailedException if they cannot be listed; some may have been
   *     deleted
   */
  @CanIgnoreReturnValue
  public long deletePartition(Object... keyPrefix) {
    return Futures.await(() -> deletePartitionAsync(keyPrefix));
  }

  /**
   * Does {@link #deletePartition} without blocking.
   *
   * @param keyPrefix the whole partition key, and then any leading clustering values
   * @return a stage of how many entities were deleted
   */
  public CompletionStage<Long> deletePartitionAsync(Object... keyPrefix) {
    return deleteRangeAsync(Arrays.asList(keyPrefix), null, null);
  }

  /**
   * As {@link #deletePartition}, for a range of the clustering column that follows the prefix.
   *
   * @param keyPrefix the whole partition key, and then any leading clustering values
   * @param from the least value to delete; null for no bound
   * @param to the least value above the range; null for no bound
   * @return how many entities were deleted
   */
  @CanIgnoreReturnValue
  public long deleteRange(List<Object> keyPrefix, @Nullable Object from, @Nullable Object to) {
    return Futures.await(() -> deleteRangeAsync(keyPrefix, from, to));
  }

  /**
   * Does {@link #deleteRange} without blocking.
   *
   * @param keyPrefix the whole partition key, and then any leading clustering values
   * @param from the inclusive lower bound, or null
   * @param to the exclusive upper bound, or null
   * @return a stage of how many entities were deleted
   */
  public CompletionStage<Long> deleteRangeAsync(
      List<Object> keyPrefix, @Nullable Object from, @Nullable Object to) {
    return Futures.call(() -> engine.deleteRange(keyPrefix, from, to, settings));
  }

  /**
   * Empties the table and its indexes, which are ready when this returns. Blocks; if other clients
   * have the table open, for two leases or more. Meanwhile queries and writes of unique values are
   * refused, and other writes may be kept or not.
   *
   * @throws io.widerow.error.RequestFailedException if Cassandra cannot truncate, as while a node
   *     is down; call it again
   */
  public void truncate() {
    engine.maintenance().truncate();
  }

  /**
   * Reads an entity by its primary key, in one request.
   *
   * @param key the entity's key
   * @return the entity, or empty if there is none
   * @throws io.widerow.error.InvalidInputException if the key does not fit the primary key
   * @throws io.widerow.error.RequestFailedException if Cassandra does not answer
   */
  public Optional<T> get(Object... key) {
    return entityOf(Futures.await(() -> read(key)));
  }

  /**
   * Does {@link #get} without blocking.
   *
   * @param key the entity's key
   * @return a stage of the entity, or of empty
   */
  public CompletionStage<Optional<T>> getAsync(Object... key) {
    return mapped(read(key), this::entityOf);
  }

  /** A mapper of the application's may block, which a driver thread must not. */
  private <A, B> CompletionStage<B> mapped(CompletableFuture<A> stored, Function<A, B> reader) {
    return mapping.callsApplication()
        ? stored.thenApplyAsync(reader, Futures.THREADS)
        : stored.thenApply(reader);
  }

  private CompletableFuture<EntityState> read(Object[] key) {
    return Futures.call(() -> engine.get(engine.shape().key(key), mapping().columns()));
  }

  private Optional<T> entityOf(EntityState state) {
    return state.exists() ? Optional.of(mapping().read(state.cells())) : Optional.empty();
  }

  /**
   * Starts a query. Nothing is read until a method of the result asks for it.
   *
   * @param condition what the entities must match; an index must serve it
   * @return the query, ready to run; {@link Find} gives its failures and cost
   */
  public Find<T> find(Condition condition) {
    return find(Query.of(condition));
  }

  /**
   * As {@link #find(Condition)}, for a query that is held as data.
   *
   * @param query a condition and an order
   * @return the query, ready to run
   */
  public Find<T> find(Query query) {
    return PreparedFind.of(engine, mapping(), query);
  }

  /**
   * Returns a view of this table whose writes expire.
   *
   * @param ttl rounded up to seconds; zero means never, whatever the table's default
   * @return the view
   * @throws io.widerow.error.InvalidInputException if it is negative or over 7,300 days
   */
  public IndexedTable<T> withTtl(Duration ttl) {
    return new IndexedTable<>(engine, mapping, settings.withTtl(ttl));
  }

  /**
   * Returns a view of this table whose writes all have one timestamp. They are refused if it is
   * older than the table's {@code gc_grace_seconds}, or over a year ahead.
   *
   * @param micros microseconds since the epoch
   * @return the view
   */
  public IndexedTable<T> withTimestamp(long micros) {
    return new IndexedTable<>(engine, mapping, settings.withTimestamp(micros));
  }

  /** {@return the means to add, build, verify, repair and drop this table's indexes} */
  public Maintenance maintenance() {
    return engine.maintenance();
  }

  /** Waits for the writes started so far, and for their clean-up. Queries are right without it. */
  public void flush() {
    Futures.await(this::flushAsync);
  }

  /**
   * Does {@link #flush} without blocking.
   *
   * @return a stage that completes when those writes and their clean-up have ended, even in failure
   */
  public CompletionStage<Void> flushAsync() {
    return engine.flush();
  }

  /**
   * Refuses new calls, waits for the writes under way and their clean-up, and gives up the lease.
   * It stops waiting, with a warning in the log, if the session is closed, the thread is
   * interrupted or Cassandra acknowledges no write for 20 seconds. Closes the views too, but not
   * the session.
   */
  @Override
  public void close() {
    engine.close();
  }
}
