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
import io.widerow.internal.write.Timestamps;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * The entry point: opens indexed tables on a session that stays the caller's. Immutable and
 * thread-safe. Writes through the tables of one instance get strictly rising timestamps.
 */
public final class Widerow {
  private final CqlSession session;
  private final Options options;
  private final LongSupplier timestamps;

  private Widerow(CqlSession session, Options options) {
    this.session = requireNonNull(session, "session");
    this.options = options;
    this.timestamps = new Timestamps(Environment.system(options.clock()))::next;
  }

  public static Widerow on(CqlSession session) {
    return on(session, Options.defaults());
  }

  public static Widerow on(CqlSession session, Options options) {
    return new Widerow(session, options);
  }

  /**
   * An existing table, whose entities are records, {@link io.widerow.entity.EntityRow}s, maps or
   * Jackson object nodes. A record's components find their columns ignoring case and underscores.
   */
  public <T> TableBuilder<T> table(String keyspace, String table, Class<T> type) {
    return new TableBuilder<>(opener(keyspace, table), shape -> Mapping.of(shape, type));
  }

  public <T> TableBuilder<T> table(String keyspace, String table, EntityMapper<T> mapper) {
    return new TableBuilder<>(opener(keyspace, table), shape -> Mapping.of(shape, mapper));
  }

  /** A table of groups or timelines, which the library creates. Names are taken exactly. */
  public WideRowsBuilder wideRows(String keyspace, String table) {
    return new WideRowsBuilder(session, options, timestamps, keyspace, table);
  }

  /**
   * Creates or validates a table of schemaless items, and opens it. Names are taken exactly.
   * Blocks.
   */
  public IndexedCollections collections(String keyspace, String table) {
    return collections(keyspace, table, 1);
  }

  /**
   * With each container's rows spread over {@code shards} partitions, for very large containers.
   */
  public IndexedCollections collections(String keyspace, String table, int shards) {
    return new IndexedCollections(session, options, timestamps, keyspace, table, shards);
  }

  private Supplier<TableOpener> opener(String keyspace, String table) {
    return () -> new TableOpener(session, options, timestamps, keyspace, table);
  }
}
