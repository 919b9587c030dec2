package io.widerow.internal.read;

import io.widerow.internal.index.Placement;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.store.IndexRow;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One input of a {@link Merge}: what is left of one partition, or of one directory of buckets. */
final class Feed {
  private static final int PIECES = 16;
  // Each split narrows the range by half a byte, so this allows for 256 bytes of shared prefix.
  private static final int MAX_SPLITS = 512;

  final Source source;
  final Bytes partition;
  final boolean isDirectory;
  KeyRange unread;
  Iterator<IndexRow> rows = Collections.emptyIterator();
  @Nullable IndexRow first;

  /** The position of {@code first}, or else the earliest that an unread row could have. */
  Bytes rank = Bytes.EMPTY;

  /** The limit of the last read; 0 before the first. */
  int lastLimit;

  /** Whether the server is asked for the number of its rows, instead of the rows. */
  boolean isCounted;

  private int splits;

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

  /** Takes what a read has covered off the unread range. */
  void advance(List<IndexRow> read, boolean reversed) {
    if (read.size() < lastLimit) {
      unread = new KeyRange(unread.to(), unread.to());
      return;
    }
    Bytes last = read.get(read.size() - 1).key();
    unread =
        isDirectory && !reversed
            ? unread.intersect(
                new KeyRange(source.index().placement().rangeOf(last).to(), unread.to()))
            : unread.beyond(last, reversed);
  }

  /** Narrower feeds that together replace this one; none if it cannot be split further. */
  List<Feed> split() {
    List<KeyRange> ranges = unread.split(PIECES);
    // The table can be read only between values, and these ranges end at arbitrary bytes.
    if (source.index().isTable() || ranges.size() < 2 || splits == MAX_SPLITS) {
      return List.of();
    }
    List<Feed> pieces =
        ranges.stream().map(range -> new Feed(source, partition, isDirectory, range)).toList();
    pieces.forEach(piece -> piece.splits = splits + 1);
    return pieces;
  }
}
