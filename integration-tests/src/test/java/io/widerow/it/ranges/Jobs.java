package io.widerow.it.ranges;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.google.common.collect.Iterables;
import io.widerow.IndexedTable;
import io.widerow.TableBuilder;
import io.widerow.Widerow;
import io.widerow.config.Options;
import io.widerow.config.WiderowListener;
import io.widerow.index.Index;
import io.widerow.it.support.Eventually;
import io.widerow.it.support.TestKeyspace;
import io.widerow.maintenance.Description;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** A table of jobs for one test, and what its clients have heard of ranges. */
final class Jobs implements AutoCloseable, WiderowListener {
  private static final AtomicInteger TABLES = new AtomicInteger();

  record Job(long id, String status, Long created, String note) {}

  final String name = "jobs" + TABLES.incrementAndGet();
  final AtomicInteger moves = new AtomicInteger();
  final AtomicLong rowsCopied = new AtomicLong();
  final Queue<String> oversized = new ConcurrentLinkedQueue<>();
  private final TestKeyspace keyspace;
  private final List<IndexedTable<Job>> opened = new ArrayList<>();

  Jobs(TestKeyspace keyspace) {
    this.keyspace = keyspace;
    keyspace.ddl(
        "CREATE TABLE "
            + name
            + " (id bigint PRIMARY KEY, status text, created bigint, note text)");
  }

  /** Small partitions and short leases, so that moves are many and quick. */
  Options.Builder options(int maxPartitionRows) {
    return Options.builder()
        .maxPartitionRows(maxPartitionRows)
        .lease(Duration.ofMillis(500))
        .listener(this);
  }

  IndexedTable<Job> open(Options.Builder options, Index... indexes) {
    return kept(builder(options).indexes(indexes).open());
  }

  IndexedTable<Job> openReadOnly(Options.Builder options) {
    return kept(builder(options).openReadOnly());
  }

  private TableBuilder<Job> builder(Options.Builder options) {
    return Widerow.on(keyspace.session(), options.build()).table(keyspace.name(), name, Job.class);
  }

  private IndexedTable<Job> kept(IndexedTable<Job> table) {
    opened.add(table);
    return table;
  }

  /** Plain CQL, in which {@code $t} is the table's name. */
  List<Row> cql(String statement) {
    return keyspace
        .session()
        .execute(SimpleStatement.newInstance(statement.replace("$t", name)).setPageSize(500))
        .all();
  }

  /** Counts with plain CQL, a page at a time. */
  long storedRows(String index) {
    return Iterables.size(
        keyspace
            .session()
            .execute(
                SimpleStatement.newInstance("SELECT version FROM " + name + "_idx_" + index)
                    .setPageSize(500)));
  }

  static Description.Sized size(IndexedTable<Job> table) {
    return table.maintenance().describe().indexes().get(0);
  }

  /** Waits until the first index is at rest with no oversized partition, and checks it. */
  static Description.Sized awaitBalanced(IndexedTable<Job> table, long rows) {
    table.flush();
    Description.Sized size =
        Eventually.get(
            "the moves to end",
            () ->
                Optional.of(size(table))
                    .filter(one -> !one.isMoving() && one.oversized() == 0 && one.rows() == rows));
    assertThat(table.maintenance().verify().counts()).isEmpty();
    return size;
  }

  @Override
  public void onRangesMoved(String table, String index, int ranges, long copied) {
    rowsCopied.addAndGet(copied);
    moves.incrementAndGet();
  }

  @Override
  public void onOversizedPartition(String table, String index, long rows, long bytes) {
    oversized.add(index);
  }

  @Override
  public void close() {
    opened.forEach(IndexedTable::close);
  }
}
