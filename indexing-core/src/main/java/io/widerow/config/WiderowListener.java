package io.widerow.config;

/**
 * Hears what the library does, for metrics. Methods run on the driver's threads, so they must be
 * quick, thread-safe and never block. {@code table} is {@code keyspace.table}.
 */
public interface WiderowListener {
  WiderowListener NONE = new WiderowListener() {};

  /** What a caller asked for. A query counts once per page or batch of a stream. */
  enum Operation {
    SAVE,
    UPDATE,
    DELETE,
    GET,
    QUERY
  }

  /** What a request to Cassandra was for. One request may serve several concurrent operations. */
  enum Request {
    WRITE,
    READ_INDEX,
    READ_ENTITY,
    READ_LEDGER,
    CLAIM,
    SCAN,
    CATALOG
  }

  /** An operation was answered, {@code nanos} after the call. */
  default void onOperation(String table, Operation operation, long nanos, boolean succeeded) {}

  default void onRequest(String table, Request request) {}

  /** A query met index rows: answered from the index alone, checked and kept, checked and stale. */
  default void onRowsRead(String table, String index, int confirmed, int checked, int stale) {}

  /** The number of entities that wait for a sweep has changed. */
  default void onSweepBacklog(String table, int entities) {}

  /** A build has finished this share of the table, from 0 to 1. */
  default void onBuildProgress(String table, String index, double fraction) {}

  /** Background work gave up. Answers stay right; a later write, query or repair cleans up. */
  default void onBackgroundFailure(String table, Throwable failure) {}
}
