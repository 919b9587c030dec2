package io.widerow.internal.read;

import com.google.common.collect.Lists;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Match;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One range of one index. A row's <em>position</em> in the results is {@code tag} followed by its
 * key less {@code head}, which all keys of the range start with.
 *
 * @param branch which branch of the plan it belongs to
 * @param fixedParts how many parts the whole range shares
 */
record Source(int branch, BoundIndex index, KeyRange range, int fixedParts, Bytes tag, Bytes head) {
  private static final int MAX_PARTITIONS = 65_536;

  /** In key order. The first {@code hiddenParts} parts do not count for the position. */
  static List<Source> of(int branch, AccessPath access, Bytes tag, int hiddenParts) {
    BoundIndex index = access.index();
    int fixedParts = access.fixed().size();
    Match ranged = access.range();
    List<KeyRange> tails =
        ranged == null ? List.of(KeyRange.ALL) : ranges(ranged, isDescending(index, fixedParts));
    double count = tails.size();
    List<List<Bytes>> points = new ArrayList<>(fixedParts);
    for (int part = 0; part < fixedParts; part++) {
      List<KeyRange> ranges = ranges(access.fixed().get(part), isDescending(index, part));
      points.add(Lists.transform(ranges, KeyRange::from));
      count *= ranges.size();
    }
    if (count * index.placement().fanOut(fixedParts) > MAX_PARTITIONS) {
      throw new InvalidInputException(
          "The query would read more than "
              + MAX_PARTITIONS
              + " partitions of index "
              + index.name());
    }
    List<Source> sources = new ArrayList<>();
    for (List<Bytes> parts : Lists.cartesianProduct(points)) {
      for (KeyRange tail : tails) {
        KeyRange range = tail.under(concat(parts));
        if (Math.max(range.from().length(), range.to().length()) > BoundIndex.MAX_ROW_KEY_BYTES) {
          throw new InvalidInputException(
              "A value in the query is longer than any key of index " + index.name() + " can be");
        } else if (!range.isEmpty()) {
          sources.add(
              new Source(
                  branch, index, range, fixedParts, tag, concat(parts.subList(0, hiddenParts))));
        }
      }
    }
    return sources;
  }

  /** In key order. */
  private static List<KeyRange> ranges(Match match, boolean descending) {
    List<KeyRange> ranges = Lists.transform(match.spans(), span -> span.range(descending));
    return descending ? Lists.reverse(ranges) : ranges;
  }

  /** The rows of exactly one index key. */
  static Source ofKey(BoundIndex index, Bytes key) {
    return new Source(0, index, KeyRange.ALL.under(key), index.fields().size(), Bytes.EMPTY, key);
  }

  private static boolean isDescending(BoundIndex index, int part) {
    return index.fields().get(part).part().isDescending();
  }

  private static Bytes concat(List<Bytes> parts) {
    Bytes joined = Bytes.EMPTY;
    for (Bytes part : parts) {
      joined = joined.concat(part);
    }
    return joined;
  }

  /** The part of this source that lies in {@code keys}. */
  Source within(KeyRange keys) {
    return new Source(branch, index, range.intersect(keys), fixedParts, tag, head);
  }

  boolean isOneUniqueKey() {
    return index.definition().isUnique() && fixedParts == index.fields().size();
  }

  Bytes position(Bytes key) {
    return tag.concat(key.from(head.length()));
  }

  /** What is left of the range for a scan that has passed {@code position}. */
  KeyRange beyond(@Nullable Bytes position, boolean reversed) {
    if (position == null) {
      return range;
    }
    int order = tag.compareTo(position.slice(0, tag.length()));
    if (order == 0) {
      return range.beyond(head.concat(position.from(tag.length())), reversed);
    }
    return (order > 0) != reversed ? range : new KeyRange(range.from(), range.from());
  }
}
