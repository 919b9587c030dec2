package io.widerow.internal.index;

import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;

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

  Span intersect(Span other) {
    return between(
        low.key(false).compareTo(other.low.key(false)) >= 0 ? low : other.low,
        high.key(false).compareTo(other.high.key(false)) <= 0 ? high : other.high);
  }
}
