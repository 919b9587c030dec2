package io.widerow.internal.key;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The keys from {@code from}, included, up to {@code to}, excluded. */
public record KeyRange(Bytes from, Bytes to) {
  public static final KeyRange ALL = startingWith(Bytes.EMPTY);

  public static KeyRange startingWith(Bytes prefix) {
    return new KeyRange(prefix, prefix.afterPrefix());
  }

  public static KeyRange only(Bytes key) {
    return new KeyRange(key, key.next());
  }

  /** Which of {@code ranges}, ascending and apart, holds {@code key}; negative if none does. */
  public static int search(List<KeyRange> ranges, Bytes key) {
    int low = 0;
    int high = ranges.size() - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      KeyRange range = ranges.get(middle);
      if (key.compareTo(range.from) < 0) {
        high = middle - 1;
      } else if (key.compareTo(range.to) >= 0) {
        low = middle + 1;
      } else {
        return middle;
      }
    }
    return -1;
  }

  public boolean isEmpty() {
    return from.compareTo(to) >= 0;
  }

  public boolean contains(Bytes key) {
    return from.compareTo(key) <= 0 && key.compareTo(to) < 0;
  }

  public boolean encloses(KeyRange other) {
    return from.compareTo(other.from) <= 0 && other.to.compareTo(to) <= 0;
  }

  public KeyRange intersect(KeyRange other) {
    return new KeyRange(
        from.compareTo(other.from) >= 0 ? from : other.from,
        to.compareTo(other.to) <= 0 ? to : other.to);
  }

  /** This range of suffixes, as a range of whole keys. */
  public KeyRange under(Bytes prefix) {
    return new KeyRange(prefix.concat(from), prefix.concat(to));
  }

  /** What a scan has yet to read once it has passed {@code key}. */
  public KeyRange beyond(Bytes key, boolean reversed) {
    return intersect(reversed ? new KeyRange(from, key) : new KeyRange(key.next(), to));
  }

  /** Cuts the range into about {@code pieces} of equal width, in ascending order. */
  public List<KeyRange> split(int pieces) {
    int length = Math.max(from.length(), to.length()) + 1;
    BigInteger low = number(from, length);
    BigInteger width = number(to, length).subtract(low);
    List<KeyRange> ranges = new ArrayList<>();
    Bytes start = from;
    for (int i = 1; i < pieces; i++) {
      Bytes cut =
          key(
              low.add(width.multiply(BigInteger.valueOf(i)).divide(BigInteger.valueOf(pieces))),
              length);
      if (start.compareTo(cut) < 0 && cut.compareTo(to) < 0) {
        ranges.add(new KeyRange(start, cut));
        start = cut;
      }
    }
    ranges.add(new KeyRange(start, to));
    return ranges;
  }

  private static BigInteger number(Bytes key, int length) {
    return new BigInteger(1, Arrays.copyOf(key.toArray(), length));
  }

  private static Bytes key(BigInteger number, int length) {
    byte[] padded = number.setBit(8 * length).toByteArray();
    int end = padded.length;
    while (end > 1 && padded[end - 1] == 0) {
      end--;
    }
    return Bytes.wrap(Arrays.copyOfRange(padded, 1, end));
  }
}
