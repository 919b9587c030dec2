package io.widerow.compare;

import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Cassandra's order of decoded values, where Java's differs. Null comes first. */
final class ValueOrder {
  private ValueOrder() {}

  @SuppressWarnings("unchecked") // Both are values of one column.
  static int compare(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return Boolean.compare(left != null, right != null);
    } else if (left instanceof String a && right instanceof String b) {
      return byCodePoint(a, b);
    } else if (left instanceof ByteBuffer a && right instanceof ByteBuffer b) {
      return Arrays.compareUnsigned(
          com.datastax.oss.driver.api.core.data.ByteUtils.getArray(a),
          com.datastax.oss.driver.api.core.data.ByteUtils.getArray(b));
    } else if (left instanceof InetAddress a && right instanceof InetAddress b) {
      return Arrays.compareUnsigned(a.getAddress(), b.getAddress());
    } else if (left instanceof UUID a && right instanceof UUID b) {
      int order =
          a.version() == 1 && b.version() == 1
              ? Long.compare(a.timestamp(), b.timestamp())
              : Integer.compare(a.version(), b.version());
      return order != 0 ? order : a.toString().compareTo(b.toString());
    } else if (left instanceof com.datastax.oss.driver.api.core.data.GettableByIndex a
        && right instanceof com.datastax.oss.driver.api.core.data.GettableByIndex b) {
      return IntStream.range(0, a.size())
          .map(i -> compare(a.getObject(i), b.getObject(i)))
          .filter(order -> order != 0)
          .findFirst()
          .orElse(0);
    }
    return left instanceof Comparable<?>
        ? ((Comparable<Object>) left).compareTo(right)
        : left.toString().compareTo(right.toString());
  }

  private static int byCodePoint(String left, String right) {
    for (int i = 0; i < Math.min(left.length(), right.length()); i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return Integer.compare(left.length(), right.length());
  }
}
