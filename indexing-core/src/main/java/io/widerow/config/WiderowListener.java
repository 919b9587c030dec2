package io.widerow.config;

/**
 * Receives what the library does, for metrics. Set one with {@link Options.Builder#listener}.
 *
 * <pre>{@code
 * new WiderowListener() {
 *   public void onRequest(String table, Request request) {
 *     requests.increment();
 *   }
 * };
 * }</pre>
 *
 * <p>Methods run on the driver's threads, so they must be quick, thread-safe and never block. What
 * they throw is logged and ignored.
 */
public interface WiderowListener {
  /** The default, which ignores everything. */
  WiderowListener NONE = new WiderowListener() {};

  /** What a caller asked for. A query counts once per page or batch of a stream. */
  enum Operation {
    /** A write of a whole entity or item, or an add to a wide row. */
    SAVE,
    /** A write of some columns, properties or memberships. */
    UPDATE,
    /** A delete of one entity, item or member of a wide row. */
    DELETE,
    /** A read by key. */
    GET,
    /** A page of a query, or a batch of its list, stream or count. */
    QUERY
  }

  /** What a request to Cassandra was for. One request may serve several concurrent operations. */
  enum Request {
    /** A write of entities, index rows or ledger cells. */
    WRITE,
    /** A read of index rows. */
    READ_INDEX,
    /** A read of entities by key. */
    READ_ENTITY,
    /** A read of the ledger, which records the index rows that an entity may have. */
    READ_LEDGER,
    /** A read or a write of the claim on a unique value. */
    CLAIM,
    /** A page of a scan, for maintenance or a range delete. */
    SCAN,
    /** A read or a write of the catalog, a lease or a build's checkpoint. */
    CATALOG
  }

  /**
   * Called when an operation has its result, which may be before its clean-up.
   *
   * @param table {@code keyspace.table}
   * @param operation what was asked for
   * @param nanos the time since the call, waiting included
   * @param succeeded false if it failed or was refused
   */
  default void onOperation(String table, Operation operation, long nanos, boolean succeeded) {}

  /**
   * Called for each request that is sent to Cassandra.
   *
   * @param table {@code keyspace.table}
   * @param request what it is for
   */
  default void onRequest(String table, Request request) {}

  /**
   * Called when a query has examined some index rows.
   *
   * @param table {@code keyspace.table}
   * @param index the index's name
   * @param confirmed the rows that were used without reading the entity
   * @param checked the rows that were checked against the entity and were current
   * @param stale the rows whose entity no longer has their key
   */
  default void onRowsRead(String table, String index, int confirmed, int checked, int stale) {}

  /**
   * Called when the number of entities that wait for a sweep, the removal of their old index rows,
   * changes.
   *
   * @param table {@code keyspace.table}
   * @param entities the new number
   */
  default void onSweepBacklog(String table, int entities) {}

  /**
   * Called as a build in this process advances.
   *
   * @param table {@code keyspace.table}
   * @param index the index's name
   * @param fraction the share that is done, from 0 to 1
   */
  default void onBuildProgress(String table, String index, double fraction) {}

  /**
   * Called when background work gives up. Queries stay right; a later write, query or repair cleans
   * up.
   *
   * @param table {@code keyspace.table}
   * @param failure the cause
   */
  default void onBackgroundFailure(String table, Throwable failure) {}

  /**
   * This client has ended a move of ranges.
   *
   * @param table the entity table
   * @param index the index's name
   * @param ranges how many ranges the index now has
   * @param rowsCopied the rows that this client copied
   */
  default void onRangesMoved(String table, String index, int ranges, long rowsCopied) {}

  /**
   * A survey found a partition above {@code Options.maxPartitionRows}. A range is about to be
   * split; in any other layout it stays so.
   *
   * @param table the entity table
   * @param index the index's name
   * @param rows the least that it holds
   * @param bytes the size of those rows' keys and covered values
   */
  default void onOversizedPartition(String table, String index, long rows, long bytes) {}
}
