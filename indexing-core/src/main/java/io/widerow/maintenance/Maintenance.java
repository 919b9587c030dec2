package io.widerow.maintenance;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.index.Index;
import io.widerow.internal.async.Futures;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.DoubleConsumer;

/**
 * Adds, checks, repairs and drops the indexes of a live table. Get one from {@link
 * io.widerow.IndexedTable#maintenance}; it is not meant to be extended.
 *
 * <pre>{@code
 * users.maintenance().withRateLimit(5_000).add(byCity);
 * if (!users.maintenance().verify().isClean()) {
 *   users.maintenance().repair();
 * }
 * }</pre>
 *
 * <p>Immutable and thread-safe. Its methods block, are safe under traffic, and can be called again
 * after a failure, an interrupt or a kill. Each throws {@link
 * io.widerow.error.RequestFailedException} if Cassandra keeps failing, and those that write throw
 * {@link IllegalStateException} on a table that is closed or read-only. A view refuses a setting
 * out of range with {@link IllegalArgumentException}.
 */
public abstract class Maintenance {
  /** For the library's implementation. */
  protected Maintenance() {}

  /**
   * Returns a view that scans several token ranges at a time.
   *
   * @param ranges from 1 to 256; the default is 4
   * @return the view
   */
  public abstract Maintenance withParallelism(int ranges);

  /**
   * Returns a view with another limit on the rows of each range that are in memory at a time.
   *
   * @param rows from 1 to 10,000; the default is 500
   * @return the view
   */
  public abstract Maintenance withPageSize(int rows);

  /**
   * Returns a view whose scans are slowed, to leave the cluster to the application.
   *
   * @param rowsPerSecond a positive limit; by default there is none
   * @return the view
   */
  public abstract Maintenance withRateLimit(int rowsPerSecond);

  /**
   * Returns a view that reports its progress.
   *
   * @param listener given the share done, from 0 to 1: one call at a time, on no driver thread. If
   *     it throws, the scan stops with that exception.
   * @return the view
   */
  public abstract Maintenance withProgress(DoubleConsumer listener);

  /**
   * Returns a view that builds, verifies and repairs a part of the table, so that processes can
   * share the work.
   *
   * @param range the part
   * @return the view
   */
  public abstract Maintenance within(TokenRange range);

  /**
   * Checks that the table can have an index. Sends no request.
   *
   * @param index the definition
   * @throws io.widerow.error.SchemaException if it cannot
   */
  public abstract void check(Index index);

  /**
   * Puts an index in the catalog, write-only, unless it is there. Running writers learn of it
   * within their lease.
   *
   * @param index the definition
   * @throws io.widerow.error.SchemaException if an index of that name has another definition
   */
  public abstract void declare(Index index);

  /**
   * Calls {@link #declare} and then {@link #build}.
   *
   * @param index the definition
   * @return what the build found
   */
  @CanIgnoreReturnValue
  public Report add(Index index) {
    declare(index);
    return build(index.name());
  }

  /**
   * Waits until every writer knows of an index, backfills what no earlier call has, and makes the
   * index ready if that completes the table. Then drops the version that it replaces, if any. Scans
   * the table once, or twice for a unique index, and not at all for a ready one.
   *
   * @param name the index
   * @return what the build found; an entity too big to index is reported and left out
   * @throws DuplicatesException if the index is unique and entities share a value
   * @throws io.widerow.error.InvalidInputException if there is no such index
   */
  @CanIgnoreReturnValue
  public abstract Report build(String name);

  /**
   * Rebuilds the indexes whose keys came from an older storage format or Unicode version, and which
   * refuse queries until then. Costs a {@link #build} and a {@link #drop} for each, and one read if
   * there are none.
   *
   * @return what the builds found
   * @throws DuplicatesException if values of a unique index that were different are now equal
   */
  @CanIgnoreReturnValue
  public abstract Report upgrade();

  /**
   * Builds a new definition beside the index of the same name, which serves queries until the two
   * are swapped. Applications that still declare the old definition go on working. Costs a {@link
   * #build} and a {@link #drop}.
   *
   * @param index the new definition
   * @return what the build found
   */
  @CanIgnoreReturnValue
  public abstract Report replace(Index index);

  /**
   * Stops queries and then writes of an index, waiting out other clients' leases for each and up to
   * 10 seconds for read-only clients, and removes its rows and ledger cells. Scans the ledger. An
   * application that still declares the index adds it again.
   *
   * @param name the index
   * @throws io.widerow.error.InvalidInputException if there is no such index
   */
  public abstract void drop(String name);

  /**
   * Reads the catalog. Scans nothing.
   *
   * @return every version of every index, oldest first
   */
  public abstract List<IndexInfo> list();

  /**
   * Finds the drops that were begun and not finished. Call {@link #drop} again for each.
   *
   * @return the names of their indexes
   */
  public abstract List<String> unfinishedDrops();

  /**
   * Measures the indexes, by a scan of each.
   *
   * @return {@link #list}, with the CQL of the helper tables and the largest partitions
   */
  public abstract Description describe();

  /**
   * Compares indexes with the table. Scans both once, and again if they differ. Writes nothing.
   *
   * @param names the indexes; none means all that are ready
   * @return the differences
   * @throws io.widerow.error.IndexNotReadyException if a named index is not ready
   */
  public abstract Report verify(String... names);

  /**
   * Verifies, and repairs what it finds. Also scans the ledger. Without names it first erases the
   * rows of the indexes that are out of use.
   *
   * @param names the indexes; none means all that are ready
   * @return what it found before the repairs, one of which can cure several findings
   * @throws io.widerow.error.IndexNotReadyException if a named index is not ready
   */
  @CanIgnoreReturnValue
  public abstract Report repair(String... names);

  /**
   * Splits, merges and rewrites the ranges that need it, as writing clients do in the background,
   * and finishes a move that was left. Reads each index twice, and each move waits for up to four
   * leases. Indexes with another layout are left as they are.
   *
   * @param names the indexes; none means all that are ready
   * @return how many moves it ran
   * @throws io.widerow.error.IndexNotReadyException if a named index is not ready
   */
  @CanIgnoreReturnValue
  public abstract int rebalance(String... names);

  /**
   * Brings every index in line with one entity, after a write that bypassed the library. Costs
   * about as much as a save.
   *
   * @param key the values of the entity's primary key
   */
  public void reindex(Object... key) {
    Futures.await(() -> reindexAsync(key));
  }

  /**
   * Does {@link #reindex} without blocking.
   *
   * @param key the values of the entity's primary key
   * @return a stage that completes when the indexes are in line
   */
  public abstract CompletionStage<Void> reindexAsync(Object... key);

  /**
   * Reads everything that is stored about one entity. Writes nothing.
   *
   * @param key the values of the entity's primary key
   * @return its row, its ledger and its index rows
   */
  public abstract Inspection inspect(Object... key);
}
