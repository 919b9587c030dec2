package io.widerow.maintenance;

import static com.google.common.base.Preconditions.checkArgument;

import java.io.Serializable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/**
 * A range of Murmur3 tokens, and so a part of a table. A plain value, which can be sent to another
 * process.
 *
 * <pre>{@code
 * TokenRange mine = TokenRange.ALL.split(64).get(task);
 * users.maintenance().within(mine).build("by_city");
 * }</pre>
 *
 * @param after the exclusive start
 * @param upTo the inclusive end
 */
public record TokenRange(long after, long upTo) implements Serializable {
  /** No key has the least token, so this is the whole table. */
  public static final TokenRange ALL = new TokenRange(Long.MIN_VALUE, Long.MAX_VALUE);

  /** The most parts that {@link #split} gives. */
  public static final int MAX_PARTS = 10_000;

  /**
   * Checks that the range is not empty and does not wrap around the ring.
   *
   * @param after the exclusive start
   * @param upTo the inclusive end
   * @throws IllegalArgumentException unless the start is below the end
   */
  public TokenRange {
    checkArgument(
        after < upTo,
        "A token range must end above its start, but goes from %s to %s",
        after,
        upTo);
  }

  /**
   * Divides this range into parts of equal width.
   *
   * @param parts from 1 to {@link #MAX_PARTS}
   * @return the parts in order; fewer than asked if the range has too few tokens
   * @throws IllegalArgumentException if {@code parts} is out of range
   */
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

  /** {@return the number of tokens, which can exceed a {@code long}} */
  public double width() {
    return (double) upTo - (double) after;
  }
}
