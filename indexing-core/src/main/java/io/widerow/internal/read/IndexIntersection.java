package io.widerow.internal.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.primitives.Ints;
import io.widerow.internal.async.BatchScope;
import io.widerow.internal.async.Futures;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of an AND of equalities, each of which has an index whose rows are in entity order.
 *
 * <p>It holds a batch of each list. A list that runs out is read on from the furthest row at which
 * any list stands, so long runs of one list are skipped unread. Each round covers the entities that
 * all the batches reach. The list that is cheapest to check there <em>leads</em>: its rows are
 * given, and those that another list lacks are ruled out without a read of their entity.
 *
 * <p>A list can be too dense to be worth reading, and one is never needed to rule out a covered
 * row. So a list whose batch saved less than it cost is paused, for twice as long each time.
 */
final class IndexIntersection implements Rows {
  // About this many index rows can be read for the cost of one entity.
  private static final int ROWS_PER_ENTITY = 8;
  private static final int MUCH_RARER = 2;
  private static final int MIN_BATCH = 64;
  private static final int FIRST_PAUSE_IF_COVERED = 2 * MIN_BATCH;

  private final Plan plan;
  private final RowReader reader;
  private final boolean reversed;
  private final Comparator<Bytes> onwards;
  private final List<IndexList> lists;
  private IndexList leader;
  // It grows, since a long first read would be wasted if another list turns out to be short.
  private int maxBatch = 2 * MIN_BATCH;
  private @Nullable Bytes position;

  /** One equality's rows. */
  private static final class IndexList {
    final Source source;
    final Deque<Hit> rows = new ArrayDeque<>();
    @Nullable Merge merge;
    Bytes lastRead = Bytes.EMPTY;

    /** The cost that the last batch has saved, less its own. */
    long gain;

    /** How many rows the leader reads before this list is read again. */
    long pause;

    long nextPause;

    IndexList(Source source) {
      this.source = source;
    }

    boolean isFullyRead() {
      return merge != null && merge.isExhausted();
    }
  }

  IndexIntersection(Plan plan, RowReader reader, boolean reversed, @Nullable Bytes position) {
    this.plan = plan;
    this.reader = reader;
    this.reversed = reversed;
    this.position = position;
    onwards = reversed ? Comparator.reverseOrder() : Comparator.naturalOrder();
    lists = plan.intersected().stream().map(IndexList::new).toList();
    leader = lists.get(0);
    if (isCovered(leader)) {
      for (IndexList list : lists) {
        list.pause = FIRST_PAUSE_IF_COVERED;
        list.nextPause = 4 * Scan.BATCH;
      }
    }
  }

  @Override
  public boolean isExhausted() {
    return lists.stream().anyMatch(list -> list.rows.isEmpty() && list.isFullyRead());
  }

  @Override
  public CompletableFuture<List<List<Hit>>> take(int count, boolean looksAhead) {
    List<CompletableFuture<Void>> reads = new ArrayList<>();
    Bytes furthest =
        Stream.concat(
                Stream.ofNullable(position), inHand().map(list -> list.rows.getFirst().position()))
            .max(onwards)
            .orElse(null);
    int batch = Ints.constrainToRange(count, MIN_BATCH, maxBatch);
    int leaderReads = leader.rows.isEmpty() ? batch : 0;
    maxBatch = Math.min(Scan.BATCH, Math.max(maxBatch, 8 * leaderReads));
    BatchScope.run(
        () -> {
          for (IndexList list : lists) {
            if (list.rows.isEmpty() && (list == leader || isDue(list, leaderReads))) {
              reads.add(read(list, furthest, batch));
            }
          }
        });
    return Futures.all(reads)
        .thenCompose(
            done -> {
              if (isExhausted()) {
                return completedFuture(List.of());
              }
              // A batch that was cut short by its size may have held only the row at the cursor.
              return inHand().findAny().isEmpty()
                  ? take(count, looksAhead)
                  : completedFuture(decide(count));
            });
  }

  private static boolean isDue(IndexList list, int leaderReads) {
    if (list.gain < 0) {
      list.gain = 0;
      list.pause = list.nextPause;
      list.nextPause = 2 * list.nextPause + MIN_BATCH;
    } else if (list.gain > 0) {
      list.nextPause = 0;
    }
    list.pause -= leaderReads;
    return list.pause <= 0;
  }

  private CompletableFuture<Void> read(IndexList list, @Nullable Bytes from, int count) {
    Merge merge = list.merge;
    if (merge == null || (from != null && onwards.compare(from, list.lastRead) > 0)) {
      merge =
          reader.merge(
              List.of(from == null ? list.source : startingAt(list.source, from)), reversed, null);
      list.merge = merge;
    }
    // Beside a covered leader, a list is only sampled, to see whether it is much rarer.
    int limit =
        list == leader
            ? count
            : isCovered(leader) ? count / ROWS_PER_ENTITY : Math.min(Scan.BATCH, 4 * count);
    return merge
        .take(limit, true)
        .thenAccept(
            batch -> {
              batch.forEach(hits -> list.rows.add(hits.get(0)));
              list.gain = -batch.size();
              list.lastRead = batch.isEmpty() ? list.lastRead : list.rows.getLast().position();
              dropPassed(list);
            });
  }

  private Source startingAt(Source source, Bytes entity) {
    Bytes key = source.head().concat(entity);
    KeyRange range = source.range();
    return source.within(
        reversed ? new KeyRange(range.from(), key.next()) : new KeyRange(key, range.to()));
  }

  /** Gives the leader's rows as far as every batch in hand reaches, up to {@code count} results. */
  private List<List<Hit>> decide(int count) {
    List<IndexList> inHand = inHand().toList();
    Hit horizon =
        inHand.stream()
            .filter(list -> !list.isFullyRead())
            .map(list -> list.rows.getLast())
            .min(Comparator.comparing(Hit::position, onwards))
            .orElse(null);
    Predicate<Hit> isReached =
        hit -> horizon == null || onwards.compare(hit.position(), horizon.position()) <= 0;
    leader =
        Collections.min(
            inHand,
            Comparator.comparingLong(
                list -> list.rows.stream().takeWhile(isReached).count() * costOfRow(list)));
    leader.gain = Math.max(leader.gain, 1);
    leader.pause = 0;
    List<List<Hit>> given = new ArrayList<>();
    int candidates = 0;
    while (!leader.rows.isEmpty() && isReached.test(leader.rows.getFirst())) {
      if (candidates == count) {
        return given;
      }
      Hit hit = leader.rows.getFirst();
      boolean isInAll = isInAll(inHand, hit.position());
      candidates += isInAll ? 1 : 0;
      give(isInAll ? hit : hit.ruledOut(), given);
    }
    if (horizon != null && !horizon.position().equals(position)) {
      // The leader lacks it. Giving it moves the cursor, and spends the scan budget.
      give(horizon.ruledOut(), given);
    }
    return given;
  }

  /** A covered leader's batch is wasted if another list takes over, so that must be much rarer. */
  private int costOfRow(IndexList list) {
    if (!isCovered(list)) {
      return ROWS_PER_ENTITY;
    }
    return list != leader && isCovered(leader) ? MUCH_RARER : 1;
  }

  private boolean isInAll(List<IndexList> inHand, Bytes entity) {
    for (IndexList list : inHand) {
      while (!list.rows.isEmpty() && onwards.compare(list.rows.getFirst().position(), entity) < 0) {
        list.rows.removeFirst();
      }
      if (list.rows.isEmpty() || !list.rows.getFirst().position().equals(entity)) {
        list.gain += isCovered(leader) ? 0 : ROWS_PER_ENTITY;
        return false;
      }
    }
    return true;
  }

  private void give(Hit hit, List<List<Hit>> given) {
    given.add(List.of(hit));
    position = hit.position();
    lists.forEach(this::dropPassed);
  }

  private void dropPassed(IndexList list) {
    while (position != null
        && !list.rows.isEmpty()
        && onwards.compare(list.rows.getFirst().position(), position) <= 0) {
      list.rows.removeFirst();
    }
  }

  private Stream<IndexList> inHand() {
    return lists.stream().filter(list -> !list.rows.isEmpty());
  }

  private boolean isCovered(IndexList list) {
    return plan.isIndexOnly(list.source);
  }
}
