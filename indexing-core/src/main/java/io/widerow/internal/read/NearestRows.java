package io.widerow.internal.read;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.collect.RangeMap;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeMap;
import com.google.common.collect.TreeRangeSet;
import com.google.common.primitives.Longs;
import io.widerow.internal.async.Futures;
import io.widerow.internal.index.Area;
import io.widerow.internal.index.Span;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.key.Point;
import io.widerow.internal.store.Store;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The rows of an index on a point, in order of distance.
 *
 * <p>It first reads a batch on each side of the origin's own key, which gives candidates that are
 * fairly near. The last candidate that is wanted bounds the distance of every result, so only the
 * unread keys of the cells within that distance are still needed. Each round reads some of those,
 * from the origin's key outwards, and tightens the bound, until none is left.
 *
 * <p>A row's position is its distance and then its key, so a later page needs only the ring outside
 * its cursor, and an earlier page the ring inside.
 */
final class NearestRows implements Rows {
  private static final int MAX_READS = 32;
  private static final int MIN_BATCH = 16;
  private static final long MAX_CANDIDATE_BYTES = 4L * Store.READ_BYTES;
  // What a candidate holds besides its row.
  private static final int CANDIDATE_BYTES = 256;

  private final AccessPath path;
  private final Point origin;
  private final RowReader reader;
  private final boolean reversed;
  private final RangeMap<Bytes, Source> sources = TreeRangeMap.create();
  // The distinct values of the fixed parts, which the point follows in a key.
  private final Set<Bytes> prefixes = new LinkedHashSet<>();
  private final RangeSet<Bytes> unread = TreeRangeSet.create();
  private final NavigableMap<Bytes, Hit> candidates;
  private long candidateBytes;
  private boolean hasDroppedCandidates;
  private @Nullable Bytes position;

  NearestRows(
      AccessPath path,
      Iterable<Source> scanned,
      RowReader reader,
      boolean reversed,
      @Nullable Bytes position) {
    this.path = path;
    this.origin = requireNonNull(path.origin());
    this.reader = reader;
    this.reversed = reversed;
    this.position = position;
    candidates =
        new TreeMap<>(
            reversed ? Comparator.<Bytes>reverseOrder() : Comparator.<Bytes>naturalOrder());
    for (Source source : scanned) {
      sources.put(rangeOf(source.range()), source);
      prefixes.add(prefixOf(source));
    }
    unread.addAll(sources.asMapOfRanges().keySet());
  }

  /** The bits of a double that is not negative are in the order of its value. */
  static Bytes position(AccessPath path, Bytes rowKey) {
    double metres = requireNonNull(path.origin()).metresTo(path.pointIn(rowKey));
    return Bytes.wrap(Longs.toByteArray(Double.doubleToLongBits(metres))).concat(rowKey);
  }

  private static double metres(Bytes position) {
    return position.buffer().getDouble(0);
  }

  @Override
  public boolean isExhausted() {
    return candidates.isEmpty() && unread.isEmpty();
  }

  @Override
  public CompletableFuture<List<List<Hit>>> take(int count, boolean looksAhead) {
    if (position != null) {
      unread.removeAll(keysUpTo(null).complement());
    }
    RangeSet<Bytes> needed = TreeRangeSet.create(unread);
    AtomicInteger wanted = new AtomicInteger(count);
    AtomicInteger limit = new AtomicInteger(Math.max(MIN_BATCH, count));
    return Futures.loop(
            () -> {
              wanted.set(dropExcess(wanted.get()));
              if (candidates.size() >= wanted.get() && !needed.isEmpty()) {
                Bytes last = Iterables.get(candidates.keySet(), wanted.get() - 1);
                needed.removeAll(keysUpTo(last).complement());
              }
              return needed.isEmpty()
                  ? completedFuture(false)
                  : readSome(needed, limit.getAndUpdate(rows -> Math.min(Scan.BATCH, 2 * rows)))
                      .thenApply(done -> true);
            })
        .thenApply(done -> give(wanted.get()));
  }

  /** The keys of the cells between the cursor's distance and that of {@code last}, or the end. */
  private RangeSet<Bytes> keysUpTo(@Nullable Bytes last) {
    Bytes inner = reversed ? last : position;
    Bytes outer = reversed ? position : last;
    RangeSet<Bytes> keys = TreeRangeSet.create();
    for (Span span :
        Area.ring(
            origin,
            inner == null ? 0 : metres(inner),
            outer == null ? Double.POSITIVE_INFINITY : metres(outer))) {
      prefixes.forEach(prefix -> keys.add(rangeOf(span.range(false).under(prefix))));
    }
    return keys;
  }

  /** A range that is being read, from its end that is nearer to the origin's key. */
  private record Read(
      KeyRange range, boolean backwards, Merge merge, CompletableFuture<List<List<Hit>>> rows) {}

  private CompletableFuture<Void> readSome(RangeSet<Bytes> needed, int limit) {
    List<Read> reads = new ArrayList<>();
    Bytes originKey = origin.key();
    for (Range<Bytes> range : Iterables.limit(needed.asRanges(), MAX_READS)) {
      KeyRange keys = new KeyRange(range.lowerEndpoint(), range.upperEndpoint());
      Source source = requireNonNull(sources.get(keys.from())).within(keys);
      Bytes middle = prefixOf(source).concat(originKey);
      for (boolean backwards : List.of(true, false)) {
        Source half =
            source.within(
                backwards ? new KeyRange(keys.from(), middle) : new KeyRange(middle, keys.to()));
        if (!half.range().isEmpty()) {
          Merge merge = reader.merge(List.of(half), backwards, null);
          reads.add(new Read(half.range(), backwards, merge, merge.take(limit, false)));
        }
      }
    }
    return Futures.all(Lists.transform(reads, Read::rows))
        .thenRun(() -> reads.forEach(read -> receive(read, needed)));
  }

  private void receive(Read read, RangeSet<Bytes> needed) {
    List<List<Hit>> rows = read.rows.join();
    rows.forEach(hits -> consider(hits.get(0)));
    KeyRange done = read.range;
    if (!read.merge.isExhausted()) {
      Bytes last = rows.get(rows.size() - 1).get(0).row().key();
      done =
          read.backwards ? new KeyRange(last, done.to()) : new KeyRange(done.from(), last.next());
    }
    needed.remove(rangeOf(done));
    unread.remove(rangeOf(done));
  }

  private Bytes prefixOf(Source source) {
    Bytes from = source.range().from();
    return from.slice(0, path.afterFixedParts(from).offset());
  }

  private void consider(Hit found) {
    Hit hit = new Hit(found.source(), found.row(), position(path, found.row().key()));
    int order = position == null ? 0 : hit.position().compareTo(position);
    if (position == null || (reversed ? order < 0 : order > 0)) {
      candidates.put(hit.position(), hit);
      candidateBytes += bytes(hit);
    }
  }

  /** Keeps memory bounded by dropping the last candidates, and gives how many are still wanted. */
  private int dropExcess(int wanted) {
    if (candidateBytes <= MAX_CANDIDATE_BYTES) {
      return wanted;
    }
    hasDroppedCandidates = true;
    while (candidateBytes > MAX_CANDIDATE_BYTES / 2 && candidates.size() > 1) {
      candidateBytes -= bytes(candidates.pollLastEntry().getValue());
    }
    return Math.min(wanted, candidates.size());
  }

  private List<List<Hit>> give(int count) {
    List<List<Hit>> given = new ArrayList<>();
    while (given.size() < count && !candidates.isEmpty()) {
      Hit hit = candidates.pollFirstEntry().getValue();
      candidateBytes -= bytes(hit);
      position = hit.position();
      given.add(List.of(hit));
    }
    if (hasDroppedCandidates) {
      // What was dropped has to be read again, as it would be for a new page.
      hasDroppedCandidates = false;
      candidates.clear();
      candidateBytes = 0;
      unread.addAll(sources.asMapOfRanges().keySet());
    }
    return given;
  }

  private static long bytes(Hit hit) {
    return (long) CANDIDATE_BYTES + hit.row().size();
  }

  private static Range<Bytes> rangeOf(KeyRange keys) {
    return Range.closedOpen(keys.from(), keys.to());
  }
}
