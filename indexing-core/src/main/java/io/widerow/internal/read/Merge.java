package io.widerow.internal.read;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.primitives.Ints;
import io.widerow.error.RequestFailedException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.index.Placement;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.store.IndexRow;
import io.widerow.internal.store.RetryingStore;
import io.widerow.internal.store.Slice;
import io.widerow.internal.store.Store;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Merges the partitions of some sources by position, reading each only when its turn may have come.
 *
 * <p>A feed with rows in hand is <em>ready</em>, ranked by its first row. Any other is
 * <em>waiting</em>, ranked by the start of what it has yet to read. The best ready row can go once
 * no waiting feed could come before it. That one rule serves shards, IN lists, the buckets that a
 * directory names, and the pieces of a range that met the tombstone limit.
 */
final class Merge {
  private static final int MAX_FETCH = 1024;
  private static final int MAX_ROWS_IN_HAND = 65_536;
  private static final int MAX_READ_AHEAD = 63;
  private static final int BUCKETS_PER_READ = 64;
  private static final int TOMBSTONE_PIECES = 16;

  /** The unread part of one partition, or of one directory. */
  private final class Feed {
    final Source source;
    final Bytes partition;
    final boolean isDirectory;
    KeyRange unread;
    Iterator<IndexRow> rows = Collections.emptyIterator();
    @Nullable IndexRow first;
    Bytes rank = Bytes.EMPTY;
    int lastFetch;

    Feed(Source source, Bytes partition, boolean isDirectory, KeyRange unread) {
      this.source = source;
      this.partition = partition;
      this.isDirectory = isDirectory;
      this.unread = unread;
    }

    KeyRange rangeToRead() {
      Placement placement = source.index().placement();
      if (isDirectory) {
        return new KeyRange(placement.bucketOf(unread.from()), unread.to());
      }
      // Without bounds, lookups of different values are one kind of read and can share a request.
      return placement.isWholePartition(unread) ? KeyRange.ALL : unread;
    }

    void enqueue() {
      if (rows.hasNext()) {
        first = rows.next();
        rank = source.position(first.key());
        ready.add(this);
      } else if (!unread.isEmpty()) {
        rank = source.position(reversed ? unread.to() : unread.from());
        waiting.add(this);
      }
    }
  }

  private final Store store;
  private final boolean reversed;
  private final Comparator<Feed> order;
  private final PriorityQueue<Feed> ready;
  private final PriorityQueue<Feed> waiting;
  private int readAhead;

  /** Starts just beyond {@code position}, if there is one. */
  Merge(Store store, Iterable<Source> sources, boolean reversed, @Nullable Bytes position) {
    this.store = store;
    this.reversed = reversed;
    order = reversed ? (a, b) -> b.rank.compareTo(a.rank) : (a, b) -> a.rank.compareTo(b.rank);
    ready = new PriorityQueue<>(order);
    waiting = new PriorityQueue<>(order);
    for (Source source : sources) {
      Placement placement = source.index().placement();
      KeyRange unread = source.beyond(position, reversed);
      if (placement.needsDirectory(source.range(), source.fixedParts())) {
        new Feed(source, placement.directoryOf(source.range().from()), true, unread).enqueue();
      } else {
        open(source, placement.partitionsOf(source.range().from(), source.fixedParts()), unread);
      }
    }
    readAhead = Math.min(MAX_READ_AHEAD, Math.max(0, waiting.size() - 1));
  }

  private void open(Source source, List<Bytes> partitions, KeyRange range) {
    partitions.forEach(partition -> new Feed(source, partition, false, range).enqueue());
  }

  boolean isExhausted() {
    return ready.isEmpty() && waiting.isEmpty();
  }

  /**
   * The next {@code count} positions or all that are left, each with every row that has it. With
   * {@code peeks} it reads one row more, which tells whether there is a further page.
   */
  CompletableFuture<List<List<Hit>>> take(int count, boolean peeks) {
    List<List<Hit>> taken = new ArrayList<>();
    return Futures.loop(
            () -> {
              while (taken.size() < count && canPop()) {
                taken.add(pop());
              }
              return taken.size() == count || waiting.isEmpty()
                  ? completedFuture(false)
                  : fetch(count - taken.size() + (peeks ? 1 : 0)).thenApply(done -> true);
            })
        .thenApply(done -> taken);
  }

  private boolean canPop() {
    if (ready.isEmpty() || waiting.isEmpty()) {
      return !ready.isEmpty();
    }
    // A range holds its start but not its end.
    int comparison = order.compare(ready.element(), waiting.element());
    return reversed ? comparison <= 0 : comparison < 0;
  }

  private List<Hit> pop() {
    List<Hit> hits = new ArrayList<>(1);
    Bytes position = ready.element().rank;
    do {
      Feed feed = ready.remove();
      hits.add(new Hit(feed.source, requireNonNull(feed.first), position));
      feed.enqueue();
    } while (!ready.isEmpty() && ready.element().rank.equals(position));
    return hits;
  }

  private CompletableFuture<Void> fetch(int wanted) {
    int most =
        Math.min(MAX_FETCH, Math.max(16, MAX_ROWS_IN_HAND / (ready.size() + waiting.size())));
    List<Feed> feeds = nextToRead(wanted);
    List<Slice> slices = new ArrayList<>(feeds.size());
    // Feeds that are due together interleave; one that is due alone may have to give everything.
    Bytes dueRank = feeds.get(0).rank;
    int due = (int) feeds.stream().filter(feed -> feed.rank.equals(dueRank)).count();
    for (Feed feed : feeds) {
      int sharers = feed.rank.equals(dueRank) && feed.lastFetch == 0 ? due : feeds.size();
      int expected = feed.source.isOneUniqueKey() ? 2 : share(wanted, sharers);
      feed.lastFetch =
          feed.isDirectory
              ? BUCKETS_PER_READ
              : Ints.min(wanted, most, Math.max(expected, 4 * feed.lastFetch));
      slices.add(
          new Slice(
              feed.source.index().table(),
              feed.partition,
              feed.rangeToRead(),
              reversed,
              feed.lastFetch));
    }
    List<CompletableFuture<List<IndexRow>>> results = store.readSlices(slices);
    return Futures.all(results)
        .handle(
            (done, failure) -> {
              for (int i = 0; i < feeds.size(); i++) {
                receive(feeds.get(i), results.get(i));
              }
              return null;
            });
  }

  /** The feeds that are due, and some that soon will be, more each time. */
  private List<Feed> nextToRead(int wanted) {
    List<Feed> feeds = new ArrayList<>();
    int ahead = Math.min(readAhead, wanted);
    Bytes due = waiting.element().rank;
    while (!waiting.isEmpty()) {
      Bytes rank = waiting.element().rank;
      if (!rank.equals(due) && ahead-- <= 0) {
        break;
      }
      due = rank;
      feeds.add(waiting.remove());
    }
    readAhead = Math.min(MAX_READ_AHEAD, 2 * readAhead + 1);
    return feeds;
  }

  /** Enough from each of several evenly filled partitions that a second read is rare. */
  private static int share(int wanted, int partitions) {
    double mean = (double) wanted / partitions;
    return (int) Math.ceil(mean + 2.5 * Math.sqrt(mean) + 1);
  }

  private void receive(Feed feed, CompletableFuture<List<IndexRow>> result) {
    List<IndexRow> rows;
    try {
      rows = result.join();
    } catch (CompletionException e) {
      List<KeyRange> pieces = feed.unread.split(TOMBSTONE_PIECES);
      if (!RetryingStore.has(e, RequestFailedException.Reason.TOO_MANY_TOMBSTONES)
          || pieces.size() < 2) {
        throw e;
      }
      pieces.forEach(
          piece -> new Feed(feed.source, feed.partition, feed.isDirectory, piece).enqueue());
      return;
    }
    KeyRange read = feed.unread;
    feed.unread =
        rows.size() < feed.lastFetch
            ? new KeyRange(read.to(), read.to())
            : rest(feed, rows.get(rows.size() - 1).key());
    if (feed.isDirectory) {
      Placement placement = feed.source.index().placement();
      rows.forEach(
          bucket ->
              open(
                  feed.source,
                  placement.shardsOf(bucket.key()),
                  read.intersect(placement.rangeOf(bucket.key()))));
    } else {
      feed.rows = rows.iterator();
    }
    feed.enqueue();
  }

  private KeyRange rest(Feed feed, Bytes last) {
    if (feed.isDirectory && !reversed) {
      return feed.unread.intersect(
          new KeyRange(feed.source.index().placement().rangeOf(last).to(), feed.unread.to()));
    }
    return feed.unread.beyond(last, reversed);
  }
}
