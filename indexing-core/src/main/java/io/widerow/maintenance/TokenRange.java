package io.widerow.maintenance;

import static com.google.common.base.Preconditions.checkArgument;

import java.io.Serializable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/**
 * The Murmur3 tokens above {@code after}, up to and including {@code upTo}. A plain value, which
 * can be sent to another process.
 */
public record TokenRange(long after, long upTo) implements Serializable {
  /** No key has the least token, so this is the whole table. */
  public static final TokenRange ALL = new TokenRange(Long.MIN_VALUE, Long.MAX_VALUE);

  public static final int MAX_PARTS = 10_000;

  public TokenRange {
    checkArgument(
        after < upTo,
        "A token range must end above its start, but goes from %s to %s",
        after,
        upTo);
  }

  /** Ranges of equal width that make up this one; fewer than asked if it has too few tokens. */
  public List<TokenRange> split(int parts) {
    checkArgument(
        parts >= 1 && parts <= MAX_PARTS,
        "A range splits into 1 to %s parts, not %s",
        MAX_PARTS,
        parts);
    BigInteger width = BigInteger.valueOf(upTo).subtract(BigInteger.valueOf(after));
    List<TokenRange> ranges = new ArrayList<>();
    long from = after;
    for (int i = 1; i <= parts; i++) {
      long to =
          after
              + width.multiply(BigInteger.valueOf(i)).divide(BigInteger.valueOf(parts)).longValue();
      if (to > from) {
        ranges.add(new TokenRange(from, to));
        from = to;
      }
    }
    return ranges;
  }

  /** Returns the number of tokens, which can exceed a {@code long}. */
  public double width() {
    return (double) upTo - (double) after;
  }
}
