package io.widerow.internal.index;

import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import java.util.ArrayList;
import java.util.List;

/**
 * Consecutive values of one field, in a form that serves either direction.
 *
 * @param isPoint whether it is exactly one value
 */
public record Span(Cut low, Cut high, boolean isPoint) {
  /** The place just before, or just after, all ascending keys that start with {@code prefix}. */
  public record Cut(Bytes prefix, boolean isAfter) {
    static Cut before(Bytes prefix) {
      return new Cut(prefix, false);
    }

    static Cut after(Bytes prefix) {
      return new Cut(prefix, true);
    }

    Bytes key(boolean descending) {
      Bytes key = descending ? prefix.inverted() : prefix;
      return isAfter != descending ? key.afterPrefix() : key;
    }
  }

  static Span point(Bytes key) {
    return new Span(Cut.before(key), Cut.after(key), true);
  }

  static Span between(Cut low, Cut high) {
    return new Span(low, high, false);
  }

  /** A point's range starts at its key. */
  public KeyRange range(boolean descending) {
    return descending
        ? new KeyRange(high.key(true), low.key(true))
        : new KeyRange(low.key(false), high.key(false));
  }

  boolean isEmpty() {
    return range(false).isEmpty();
  }

  /** Those that are not empty, or else one that is, so that a range is never planned as points. */
  static List<Span> ranges(List<Span> spans) {
    List<Span> kept = spans.stream().filter(span -> !span.isEmpty()).toList();
    return kept.isEmpty() ? List.of(between(Cut.after(Bytes.EMPTY), Cut.after(Bytes.EMPTY))) : kept;
  }

  /** The ranges that lie in both lists, each of which is ascending and without overlap. */
  static List<Span> intersect(List<Span> some, List<Span> others) {
    List<Span> common = new ArrayList<>();
    for (int i = 0, j = 0; i < some.size() && j < others.size(); ) {
      Span one = some.get(i);
      Span other = others.get(j);
      boolean endsFirst = one.high.key(false).compareTo(other.high.key(false)) <= 0;
      Span both =
          between(
              one.low.key(false).compareTo(other.low.key(false)) >= 0 ? one.low : other.low,
              endsFirst ? one.high : other.high);
      common.add(both);
      i += endsFirst ? 1 : 0;
      j += endsFirst ? 0 : 1;
    }
    return ranges(common);
  }
}
