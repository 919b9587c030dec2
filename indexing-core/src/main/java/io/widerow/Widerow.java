package io.widerow;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.collection.IndexedCollections;
import io.widerow.collection.WideRowsBuilder;
import io.widerow.config.Options;
import io.widerow.entity.EntityMapper;
import io.widerow.internal.async.Environment;
import io.widerow.internal.engine.TableOpener;
import io.widerow.internal.entity.Mapping;
import io.widerow.internal.session.IndexingSession;
import io.widerow.internal.write.Timestamps;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * The entry point: opens indexed tables on a session that stays the caller's. Immutable and
 * thread-safe. Writes through the tables of one instance get strictly rising timestamps.
 *
 * <pre>{@code
 * Index byCity = Index.named("by_city").partitionBy("city").build();
 * IndexedTable<User> users =
 *     Widerow.on(session).table("app", "users", User.class).indexes(byCity).open();
 * }</pre>
 */
public final class Widerow {
  private final CqlSession given;
  private final CqlSession session;
  private final Options options;
  private final LongSupplier timestamps;

  private Widerow(CqlSession session, Options options) {
    this.given = requireNonNull(session, "session");
    this.session = IndexingSession.unwrap(session);
    this.options = options;
    this.timestamps =
        session instanceof IndexingSession wrapper && wrapper.options().equals(options)
            ? wrapper.timestamps()
            : new Timestamps(Environment.system(options.clock()))::next;
  }

  /**
   * Uses a session with the default options, or one from {@link #session} with the options that it
   * has. Sends no request.
   *
   * @param session an open session; close it after the tables
   * @return the entry point
   */
  public static Widerow on(CqlSession session) {
    return on(
        session,
        session instanceof IndexingSession wrapper ? wrapper.options() : Options.defaults());
  }

  /**
   * Uses a session with the given options. Sends no request.
   *
   * @param session an open session; close it after the tables
   * @param options the settings of every table opened from the result
   * @return the entry point
   */
  public static Widerow on(CqlSession session, Options options) {
    return new Widerow(session, options);
  }

  /**
   * Wraps the session so that the application's own statements keep the indexes of a keyspace's
   * tables, including indexes that are added later. Use the result in place of the session. Blocks,
   * to create the keyspace's catalog if it has none.
   *
   * <pre>{@code
   * CqlSession session = Widerow.on(CqlSession.builder().build()).session("app");
   * session.execute("UPDATE app.users SET city = 'Rome' WHERE id = 7");
   * }</pre>
   *
   * <p>A write to an indexed table costs what it does through {@link IndexedTable}, and is sent at
   * the table's consistency level or a stronger one. Reads and other writes are passed on. Results
   * and exceptions are the driver's, with these additions: {@link
   * io.widerow.error.InvalidInputException} for a write whose indexes could not be kept, {@link
   * io.widerow.error.UniqueViolationException} and {@link io.widerow.error.TooBusyException}, after
   * which nothing was written; and {@link io.widerow.error.WriteFailedException} if the statement
   * may have been applied but a request for its indexes failed.
   *
   * @param keyspace an existing keyspace. For several, wrap the result again.
   * @return a session whose {@code close()} finishes the writes under way and then closes the
   *     wrapped session. Give it to {@link #on(CqlSession)} to declare and query indexes: such
   *     tables share its lease, so that neither waits for the other.
   * @throws io.widerow.error.SchemaException if the keyspace does not exist, or its catalog cannot
   *     be created
   */
  public CqlSession session(String keyspace) {
    return new IndexingSession(given, options, timestamps, keyspace);
  }

  /**
   * Names an existing table. Sends no request. Names are matched exactly, or else in lower case.
   *
   * @param <T> the type of an entity
   * @param keyspace the keyspace
   * @param table the table
   * @param type a record, a JavaBean, an entity of the driver's mapper, {@link
   *     io.widerow.entity.EntityRow}, {@code Map} or Jackson's object node. Properties find their
   *     columns ignoring case and underscores.
   * @return a builder that declares the indexes and opens the table
   */
  public <T> TableBuilder<T> table(String keyspace, String table, Class<T> type) {
    return new TableBuilder<>(opener(keyspace, table), shape -> Mapping.of(shape, type));
  }

  /**
   * As {@link #table(String, String, Class)}, for entities of any class.
   *
   * @param <T> the type of an entity
   * @param keyspace the keyspace
   * @param table the table
   * @param mapper converts between entities and rows
   * @return a builder that declares the indexes and opens the table
   */
  public <T> TableBuilder<T> table(String keyspace, String table, EntityMapper<T> mapper) {
    return new TableBuilder<>(opener(keyspace, table), shape -> Mapping.of(shape, mapper));
  }

  /**
   * Names a table of groups or timelines, which the library creates. Sends no request.
   *
   * @param keyspace the exact name of an existing keyspace
   * @param table the exact name of the table
   * @return a builder that chooses the layout and opens the table
   */
  public WideRowsBuilder wideRows(String keyspace, String table) {
    return new WideRowsBuilder(session, options, timestamps, keyspace, table);
  }

  /**
   * Creates or validates a table of schemaless items and its helper tables, and opens it. Blocks.
   *
   * @param keyspace the exact name of an existing keyspace
   * @param table the exact name of the table
   * @return the open table, to be shared and closed
   * @throws io.widerow.error.SchemaException if a table cannot be created, or exists with another
   *     definition
   */
  public IndexedCollections collections(String keyspace, String table) {
    return collections(keyspace, table, 1);
  }

  /**
   * As {@link #collections(String, String)}, for containers of more than about a million items.
   *
   * @param keyspace the exact name of an existing keyspace
   * @param table the exact name of the table
   * @param shards how many partitions each container's index rows are spread over; a search reads
   *     them all
   * @return the open table, to be shared and closed
   * @throws io.widerow.error.SchemaException also if the table was created with another number of
   *     shards
   */
  public IndexedCollections collections(String keyspace, String table, int shards) {
    return new IndexedCollections(session, options, timestamps, keyspace, table, shards, false);
  }

  /**
   * As {@link #collections(String, String, int)}, but each index row holds a copy of its item, so a
   * search reads no item. In return, any write of an item rewrites all of its index rows.
   *
   * @param keyspace the exact name of an existing keyspace
   * @param table the exact name of the table
   * @param shards 1, or more for containers of over a million items
   * @return the open table, to be shared and closed
   * @throws io.widerow.error.SchemaException also if the table was created without covering, or
   *     with another number of shards
   */
  public IndexedCollections coveringCollections(String keyspace, String table, int shards) {
    return new IndexedCollections(session, options, timestamps, keyspace, table, shards, true);
  }

  private Supplier<TableOpener> opener(String keyspace, String table) {
    return () ->
        new TableOpener(session, options, timestamps, keyspace, table)
            .borrowingFrom(
                shape ->
                    given instanceof IndexingSession wrapper ? wrapper.lend(shape, options) : null);
  }
}
