package io.widerow.internal.ranges;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.config.Options;
import io.widerow.index.IndexState;
import io.widerow.internal.async.Futures;
import io.widerow.internal.catalog.StoredRanges;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.LogicalPartition;
import io.widerow.internal.index.RangeMap;
import io.widerow.internal.index.Transfer;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.store.Store;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Surveys partitions and runs the moves that they need. Its methods block.
 *
 * @param store one that does not route
 */
public record RangeBalancer(
    StoredRanges catalog,
    PartitionPager pager,
    Store store,
    WriteSampler sampler,
    Options options) {
  /** What one round did. */
  public enum Outcome {
    NO_MOVE,
    /** A move that split a range, or one that another client planned. */
    MOVED,
    /** A move that only shed tombstones or merged ranges. */
    TIDIED
  }

  public RangeLimits limits() {
    return new RangeLimits(options.maxPartitionRows());
  }

  /** The same with another rate limit, or with 0 none. */
  public RangeBalancer limitedTo(int rowsPerSecond) {
    return new RangeBalancer(
        catalog,
        new PartitionPager(pager.rows(), pager.environment(), rowsPerSecond),
        store,
        sampler,
        options);
  }

  /** Finishes the move that is under way, or else surveys what is due and moves that. */
  @CanIgnoreReturnValue
  public Outcome runRound(long id) {
    BoundIndex index = current(id);
    if (index == null) {
      return Outcome.NO_MOVE;
    } else if (index.ranges().isMoving()) {
      finishMove(id);
      return Outcome.MOVED;
    }
    Surveyor surveyor =
        new Surveyor(index, catalog.lease(), pager, sampler, limits(), options.listener());
    List<WriteSampler.Due> due = sampler.due(id);
    List<Transfer> transfers = surveyor.plan(due);
    if (transfers.isEmpty()) {
      return Outcome.NO_MOVE;
    }
    // If another client's move comes first, or this one fails, the ranges still need theirs.
    transfers.forEach(one -> sampler.markDue(one.partition().stored(one.from()), false));
    move(index, transfers);
    return surveyor.splits() ? Outcome.MOVED : Outcome.TIDIED;
  }

  /** Runs rounds until nothing of the index is due, or for so many moves. Gives their number. */
  public int runRounds(long id, int maxMoves) {
    int moves = 0;
    do {
      moves += runRound(id) == Outcome.NO_MOVE ? 0 : 1;
    } while (moves < maxMoves && current(id) != null && !sampler.due(id).isEmpty());
    Futures.await(() -> catalog.removeUnusedPages(id));
    return moves;
  }

  /** Surveys every range of these partitions, a batch at a time, and gives the number of moves. */
  public int runRoundsOn(
      BoundIndex index, Collection<LogicalPartition> partitions, int maxMovesPerRange) {
    List<Bytes> stored = new ArrayList<>();
    for (LogicalPartition partition : partitions) {
      index
          .ranges()
          .map()
          .rangesOf(partition, KeyRange.ALL)
          .forEach(range -> stored.add(partition.stored(range.id())));
    }
    int moves = 0;
    for (List<Bytes> batch : Lists.partition(stored, Surveyor.MAX_SURVEYS)) {
      batch.forEach(partition -> sampler.markDue(partition, false));
      moves += runRounds(index.id(), maxMovesPerRange * batch.size());
    }
    return moves;
  }

  /** Runs a move, unless another has started since the view of {@code index}. */
  public void move(BoundIndex index, List<Transfer> transfers) {
    if (Futures.await(() -> catalog.begin(index, transfers))) {
      finishMove(index.id());
    }
  }

  private void finishMove(long id) {
    BoundIndex index = current(id);
    if (index == null || !index.ranges().isMoving()) {
      return;
    }
    RangeMover mover = new RangeMover(catalog, catalog.lease(), pager, store, index);
    if (Futures.await(mover::run)) {
      Futures.await(() -> catalog.removeUnusedPages(id));
      options
          .listener()
          .onRangesMoved(
              index.shape().toString(),
              index.name(),
              index.ranges().map().starts().size(),
              mover.rowsCopied());
      if (mover.rowsCopied() > 0 || index.state() != IndexState.WRITE_ONLY) {
        markResultsDue(index);
      }
    }
  }

  /**
   * Writes went on during the move, so what it made is surveyed again. So is one other range, which
   * in time finds those whose rows have expired while nobody wrote or read them.
   */
  private void markResultsDue(BoundIndex index) {
    List<Transfer> transfers = index.ranges().transfers();
    for (Transfer transfer : transfers) {
      sampler.markDue(transfer.partition().stored(transfer.from()), true);
      sampler.markDue(transfer.partition().stored(transfer.to()), false);
    }
    Set<LogicalPartition> partitions =
        transfers.stream().map(Transfer::partition).collect(Collectors.toSet());
    for (LogicalPartition partition : partitions) {
      List<RangeMap.Range> all = index.ranges().map().rangesOf(partition, KeyRange.ALL);
      int other = Math.floorMod(pager.environment().randomLong(), all.size());
      sampler.markDue(partition.stored(all.get(other).id()), false);
    }
  }

  private @Nullable BoundIndex current(long id) {
    BoundIndex index = Futures.await(catalog.lease()::current).byId(id);
    return index == null || index.state() == IndexState.DROPPING ? null : index;
  }
}
