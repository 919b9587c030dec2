package io.widerow.internal.maintenance;

import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.LogicalPartition;
import io.widerow.internal.ranges.RangeBalancer;
import java.util.LinkedHashSet;
import java.util.Set;

/** Moves the ranges of an index on request. It finds them by a scan, not by sampling writes. */
record Rebalance(Requests requests, RangeBalancer balancer) {
  // Under steady churn there is always another move, so each batch of ranges gets only so many.
  private static final int MAX_MOVES_PER_RANGE = 4;
  // The scan does not show tombstones, so this many small partitions are surveyed for them.
  private static final int MAX_SMALL_PARTITIONS = 1000;

  /** Gives the number of moves. */
  int run(BoundIndex index, ScanOptions scanOptions) {
    RangeBalancer paced = balancer.limitedTo(scanOptions.rowsPerSecond());
    int moves = paced.runRounds(index.id(), 1);
    Set<LogicalPartition> partitions = new LinkedHashSet<>(index.placement().fixedPartitions());
    Sizes.forEachPartition(
        requests,
        index,
        scanOptions.step(0, 2),
        size -> {
          LogicalPartition partition = LogicalPartition.of(size.first().partition());
          if (partitions.size() < MAX_SMALL_PARTITIONS
              || size.weight() > balancer.limits().splitAt()
              || index.ranges().map().lists(partition)) {
            partitions.add(partition);
          }
        });
    BoundIndex current = Futures.await(balancer.catalog().lease()::current).byId(index.id());
    if (current != null) {
      moves += paced.runRoundsOn(current, partitions, MAX_MOVES_PER_RANGE);
    }
    scanOptions.progress().accept(1);
    return moves;
  }
}
