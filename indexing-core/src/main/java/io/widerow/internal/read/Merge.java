package io.widerow.internal.read;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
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
final class Merge implements Rows {
  private static final int MAX_FETCH = 1024;
  private static final int MAX_ROWS_IN_HAND = 65_536;
  private static final int READS_IN_HAND = 4;
  private static final int MIN_FEEDS_WITH_VALUES = 1024;
  private static final int MAX_READ_AHEAD = 63;
  private static final int BUCKETS_PER_READ = 64;
  // When tombstones fail a read, most of its pieces pass. If none does, a replica is at fault.
  private static final int MAX_FAILED_ROUNDS = 8;

  private final RowReader reader;
  private final boolean counts;
  private final boolean reversed;
  private final Comparator<Feed> order;
  private final PriorityQueue<Feed> ready;
  private final PriorityQueue<Feed> waiting;
  private int readAhead;
  private int failedRounds;
  private long takenBytes;
  private long counted;

  /**
   * Starts just beyond {@code position}, if there is one. With {@code counts}, which reads
   * forwards, the server is first asked to count each partition, and only what it cannot count is
   * read.
   */
  Merge(
      RowReader reader,
      Iterable<Source> sources,
      boolean reversed,
      @Nullable Bytes position,
      boolean counts) {
    this.reader = reader;
    this.counts = counts;
    this.reversed = reversed;
    order = reversed ? (a, b) -> b.rank.compareTo(a.rank) : (a, b) -> a.rank.compareTo(b.rank);
    ready = new PriorityQueue<>(order);
    waiting = new PriorityQueue<>(order);
    for (Source source : sources) {
      Placement placement = source.index().placement();
      KeyRange unread = source.beyond(position, reversed);
      if (placement.needsDirectory(source.range(), source.fixedParts())) {
        enqueue(new Feed(source, placement.directoryOf(source.range().from()), true, unread));
      } else {
        open(source, placement.partitionsOf(source.range().from(), source.fixedParts()), unread);
      }
    }
    readAhead = Math.min(MAX_READ_AHEAD, Math.max(0, waiting.size() - 1));
  }

  private void open(Source source, List<Bytes> partitions, KeyRange range) {
    for (Bytes partition : partitions) {
      Feed feed = new Feed(source, partition, false, range);
      feed.isCounted = counts;
      enqueue(feed);
    }
  }

  private void enqueue(Feed feed) {
    if (feed.rows.hasNext()) {
      feed.first = feed.rows.next();
      feed.rank = feed.source.position(feed.first.key());
      ready.add(feed);
    } else if (!feed.unread.isEmpty()) {
      feed.first = null;
      feed.rows = Collections.emptyIterator(); // A spent iterator still holds its rows.
      feed.rank = feed.source.position(reversed ? feed.unread.to() : feed.unread.from());
      waiting.add(feed);
    }
  }

  /** How many rows the server has counted so far. They are never given. */
  long counted() {
    return counted;
  }

  @Override
  public boolean isExhausted() {
    return ready.isEmpty() && waiting.isEmpty();
  }

  /**
   * The next {@code count} positions, each with every row that has it. It gives fewer at the end,
   * or once they hold {@link Store#READ_BYTES}. With {@code looksAhead} it reads one row more,
   * which tells whether there is a further page.
   */
  @Override
  public CompletableFuture<List<List<Hit>>> take(int count, boolean looksAhead) {
    List<List<Hit>> taken = new ArrayList<>();
    takenBytes = 0;
    return Futures.loop(
            () -> {
              while (taken.size() < count && canPop()) {
                taken.add(pop());
              }
              return taken.size() == count || waiting.isEmpty() || takenBytes >= Store.READ_BYTES
                  ? completedFuture(false)
                  : fetch(count - taken.size() + (looksAhead ? 1 : 0)).thenApply(done -> true);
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
    Hit first = popOne();
    if (!isNext(first.position())) {
      return List.of(first);
    }
    List<Hit> hits = new ArrayList<>(List.of(first));
    while (isNext(first.position())) {
      hits.add(popOne());
    }
    return hits;
  }

  private boolean isNext(Bytes position) {
    return !ready.isEmpty() && ready.element().rank.equals(position);
  }

  private Hit popOne() {
    Feed feed = ready.remove();
    Hit hit = new Hit(feed.source, requireNonNull(feed.first), feed.rank);
    takenBytes += hit.row().size();
    enqueue(feed);
    return hit;
  }

  private CompletableFuture<Void> fetch(int wanted) {
    int maxRows =
        Ints.constrainToRange(MAX_ROWS_IN_HAND / (ready.size() + waiting.size()), 16, MAX_FETCH);
    List<Feed> feeds = nextToRead(wanted);
    List<Slice> slices = new ArrayList<>(feeds.size());
    // Feeds that are due together interleave; one that is due alone may have to give everything.
    Bytes dueRank = feeds.get(0).rank;
    int due = 0;
    for (Feed feed : feeds) {
      due += feed.rank.equals(dueRank) ? 1 : 0;
    }
    for (Feed feed : feeds) {
      int interleaved = feed.rank.equals(dueRank) && feed.lastLimit == 0 ? due : feeds.size();
      int expected = feed.source.isOneUniqueKey() ? 2 : share(wanted, interleaved);
      int limit = Ints.min(wanted, maxRows, Math.max(expected, 4 * feed.lastLimit));
      slices.add(nextSlice(feed, limit, ready.size() + slices.size(), ready.size() + feeds.size()));
    }
    List<CompletableFuture<List<IndexRow>>> results = reader.read(feeds, slices);
    return Futures.all(results)
        .handle(
            (done, failure) -> {
              boolean allFailed =
                  failure != null
                      && results.stream().allMatch(CompletableFuture::isCompletedExceptionally);
              failedRounds = allFailed ? failedRounds + 1 : 0;
              for (int i = 0; i < feeds.size(); i++) {
                receive(feeds.get(i), results.get(i));
              }
              return null;
            });
  }

  /**
   * The feed's next read: {@code limit} rows, or fewer if they are large. It is number {@code
   * place} of the {@code holders} that will then hold rows.
   */
  private Slice nextSlice(Feed feed, int limit, int place, int holders) {
    String table = feed.source.index().table();
    if (feed.isCounted) {
      return new Slice(table, feed.partition, feed.unread, false, 1, Slice.Content.COUNT);
    }
    Slice.Content content =
        feed.isDirectory ? Slice.Content.KEYS : reader.contents().apply(feed.source);
    // The feeds that hold rows share the bytes of a few reads, but each needs at least one row.
    int rowsPerRead = reader.rowsPerRead(feed.source, content);
    long rowsInHand = (long) READS_IN_HAND * rowsPerRead;
    feed.lastLimit =
        feed.isDirectory
            ? BUCKETS_PER_READ
            : (int) Longs.min(limit, rowsPerRead, Math.max(1, rowsInHand / holders));
    if (place >= Math.max(MIN_FEEDS_WITH_VALUES, rowsInHand)
        && content == Slice.Content.VALUES
        && !feed.source.index().isWideRows()) {
      // Even one row from each would be too much. Those that win are read from their entities.
      content = Slice.Content.CONFIRMATIONS;
    }
    return new Slice(table, feed.partition, feed.rangeToRead(), reversed, feed.lastLimit, content);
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
      List<Feed> pieces = feed.split();
      if (!RetryingStore.has(e, RequestFailedException.Reason.TOO_MANY_TOMBSTONES)
          || pieces.isEmpty()
          || failedRounds == MAX_FAILED_ROUNDS) {
        throw e;
      }
      pieces.forEach(this::enqueue);
      return;
    }
    if (feed.isCounted) {
      receiveCount(feed, rows.get(0));
      return;
    }
    KeyRange read = feed.unread;
    feed.advance(rows, reversed);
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
    enqueue(feed);
  }

  /** The count of a range with an unconfirmed row is of no use, so that range is read instead. */
  private void receiveCount(Feed feed, IndexRow count) {
    KeyRange keys = new KeyRange(feed.unread.from(), count.key());
    if (count.confirmed() == null) {
      enqueue(new Feed(feed.source, feed.partition, false, keys));
    } else {
      counted += count.version();
    }
    feed.unread = new KeyRange(keys.to(), feed.unread.to());
    enqueue(feed);
  }
}
