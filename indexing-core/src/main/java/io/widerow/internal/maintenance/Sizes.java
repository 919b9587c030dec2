package io.widerow.internal.maintenance;

import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.StoredRow;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Placement;
import io.widerow.internal.index.RowId;
import io.widerow.internal.ranges.RangeLimits;
import io.widerow.maintenance.Description;
import io.widerow.maintenance.IndexInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Measures an index's partitions, holding only the largest and the one that the scan is inside. */
final class Sizes {
  private static final int LARGEST = 5;

  /** A stored partition, by its first row. */
  record Size(RowId first, long rows, long bytes, long weight) {}

  private final List<Description.Partition> largest = new ArrayList<>();
  private long rows;
  private long partitions;
  private long oversized;

  private Sizes() {}

  static Description.Sized measure(
      Requests requests,
      BoundIndex index,
      IndexInfo info,
      RangeLimits limits,
      ScanOptions scanOptions) {
    Sizes sizes = new Sizes();
    forEachPartition(requests, index, scanOptions, size -> sizes.add(index, size, limits));
    return new Description.Sized(
        info,
        sizes.rows,
        sizes.partitions,
        List.copyOf(sizes.largest),
        sizes.oversized,
        index.ranges().map().starts().size(),
        index.ranges().isMoving());
  }

  private void add(BoundIndex index, Size size, RangeLimits limits) {
    if (largest.size() < LARGEST || size.rows > largest.get(LARGEST - 1).rows()) {
      largest.add(
          new Description.Partition(Display.key(index, size.first.key()), size.rows, size.bytes));
      largest.sort(Comparator.comparingLong(Description.Partition::rows).reversed());
      largest.subList(Math.min(LARGEST, largest.size()), largest.size()).clear();
    }
    partitions++;
    rows += size.rows;
    oversized += limits.isOversized(size.rows, size.bytes) ? 1 : 0;
  }

  /**
   * Scans one token range at a time, so that a partition's rows come together. A row that is being
   * moved counts where the view of {@code index} reads it.
   */
  static void forEachPartition(
      Requests requests, BoundIndex index, ScanOptions scanOptions, Consumer<Size> action) {
    Counter counter = new Counter(action);
    ParallelScan.over(
        StoredRow.scan(requests, index.table()),
        scanOptions.limitedTo(1, scanOptions.pageSize(), scanOptions.rowsPerSecond()),
        page -> {
          page.stream()
              .filter(
                  row ->
                      index.placement().owns(row.id().partition())
                          && !Placement.isDirectory(row.id().partition())
                          && !index.ranges().isSecondCopy(row.id()))
              .forEach(counter::add);
          return Futures.done();
        });
    counter.endPartition();
  }

  private static final class Counter {
    private final Consumer<Size> action;
    private @Nullable RowId first;
    private long count;
    private long bytes;
    private long weight;

    Counter(Consumer<Size> action) {
      this.action = action;
    }

    void add(StoredRow row) {
      if (first == null || !first.partition().equals(row.id().partition())) {
        endPartition();
        first = row.id();
      }
      int size =
          row.id().key().length() + (row.confirmed() == null ? 0 : row.confirmed().remaining());
      count++;
      bytes += size;
      weight += RangeLimits.weigh(size);
    }

    void endPartition() {
      if (first != null) {
        action.accept(new Size(first, count, bytes, weight));
      }
      count = 0;
      bytes = 0;
      weight = 0;
    }
  }
}
