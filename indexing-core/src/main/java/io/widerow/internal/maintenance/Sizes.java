package io.widerow.internal.maintenance;

import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.StoredRow;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Placement;
import io.widerow.internal.index.RowId;
import io.widerow.maintenance.Description;
import io.widerow.maintenance.IndexInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Measures an index's partitions, holding only the largest and those that a scan is inside. */
final class Sizes {
  private static final int LARGEST = 5;

  private final BoundIndex index;
  private final List<Description.Partition> largest = new ArrayList<>();
  private long rows;
  private long partitions;

  private Sizes(BoundIndex index) {
    this.index = index;
  }

  /** One range at a time, so that a partition's rows come together. */
  static Description.Sized measure(
      Requests requests, BoundIndex index, IndexInfo info, ScanOptions scanOptions) {
    Sizes sizes = new Sizes(index);
    Counter counter = sizes.new Counter();
    ParallelScan.over(
        StoredRow.scan(requests, index.table()),
        scanOptions.limitedTo(1, scanOptions.pageSize(), scanOptions.rowsPerSecond()),
        page -> {
          page.stream()
              .filter(
                  row ->
                      index.placement().owns(row.id().partition())
                          && !Placement.isDirectory(row.id().partition()))
              .forEach(counter::add);
          return Futures.done();
        });
    counter.endPartition();
    return new Description.Sized(info, sizes.rows, sizes.partitions, List.copyOf(sizes.largest));
  }

  private final class Counter {
    private @Nullable RowId first;
    private long count;
    private long bytes;

    void add(StoredRow row) {
      if (first == null || !first.partition().equals(row.id().partition())) {
        endPartition();
        first = row.id();
      }
      count++;
      bytes +=
          row.id().key().length() + (row.confirmed() == null ? 0 : row.confirmed().remaining());
    }

    void endPartition() {
      if (first != null && (largest.size() < LARGEST || count > largest.get(LARGEST - 1).rows())) {
        largest.add(new Description.Partition(Display.key(index, first.key()), count, bytes));
        largest.sort(Comparator.comparingLong(Description.Partition::rows).reversed());
        largest.subList(Math.min(LARGEST, largest.size()), largest.size()).clear();
      }
      partitions += first == null ? 0 : 1;
      rows += count;
      count = 0;
      bytes = 0;
    }
  }
}
