package io.widerow.internal.cql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.google.common.collect.ImmutableMap;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyEncoding;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A value at which to divide a clustering column's range when tombstones make a read of it fail. It
 * is the {@code length} digits of {@code number}, in a base that suits the column's type.
 */
record SplitPoint(DataType type, BigInteger number, int length) {
  private static final int PIECES = 16;
  private static final int SURROGATES = Character.MAX_SURROGATE - Character.MIN_SURROGATE + 1;
  private static final long LEAST_UUID_TAIL = 0x8080808080808080L;
  // In bytes; 0 for a type of any length.
  private static final Map<DataType, Integer> WIDTHS =
      ImmutableMap.<DataType, Integer>builder()
          .put(DataTypes.BLOB, 0)
          .put(DataTypes.ASCII, 0)
          .put(DataTypes.TEXT, 0)
          .put(DataTypes.TINYINT, 1)
          .put(DataTypes.SMALLINT, 2)
          .put(DataTypes.INT, 4)
          .put(DataTypes.DATE, 4)
          .put(DataTypes.BIGINT, 8)
          .put(DataTypes.TIMESTAMP, 8)
          .put(DataTypes.TIME, 8)
          .put(DataTypes.VARINT, 8)
          .put(DataTypes.UUID, 8)
          .put(DataTypes.TIMEUUID, 8)
          .buildOrThrow();

  /** The shortest points strictly between two bounds, in ascending order. A null is no bound. */
  static List<SplitPoint> between(
      DataType type, @Nullable SplitPoint low, @Nullable SplitPoint high) {
    int width = WIDTHS.getOrDefault(type, -1);
    int longest =
        width != 0
            ? width
            : Math.max(low == null ? 0 : low.length, high == null ? 0 : high.length) + 1;
    for (int length = Math.max(width, 1); length <= longest; length++) {
      BigInteger from = low == null ? BigInteger.ZERO : low.scaledTo(length);
      BigInteger span =
          (high == null ? greatest(type, length) : high.scaledTo(length)).subtract(from);
      Set<SplitPoint> points = new LinkedHashSet<>();
      for (int i = 0; i <= PIECES; i++) {
        SplitPoint point =
            new SplitPoint(
                type,
                from.add(span.multiply(BigInteger.valueOf(i)).divide(BigInteger.valueOf(PIECES))),
                length);
        if ((low == null || low.isBelow(point)) && (high == null || point.isBelow(high))) {
          points.add(point);
        }
      }
      if (!points.isEmpty()) {
        return List.copyOf(points);
      }
    }
    return List.of();
  }

  private static BigInteger greatest(DataType type, int length) {
    // A timeuuid's time has 60 bits, and a time of day is not negative.
    boolean narrow = type.equals(DataTypes.TIMEUUID) || type.equals(DataTypes.TIME);
    return (narrow ? BigInteger.ONE.shiftLeft(60) : base(type).pow(length))
        .subtract(BigInteger.ONE);
  }

  private static BigInteger base(DataType type) {
    return BigInteger.valueOf(
        type.equals(DataTypes.TEXT)
            ? Character.MAX_CODE_POINT + 1 - SURROGATES
            : type.equals(DataTypes.ASCII) ? 128 : 256);
  }

  private BigInteger scaledTo(int digits) {
    BigInteger factor = base(type).pow(Math.abs(digits - length));
    return digits >= length ? number.multiply(factor) : number.divide(factor);
  }

  private boolean isBelow(SplitPoint other) {
    return Arrays.compare(digits(), other.digits()) < 0;
  }

  private int[] digits() {
    return IntStream.rangeClosed(1, length)
        .map(i -> scaledTo(i).mod(base(type)).intValue())
        .toArray();
  }

  ByteBuffer value() {
    if (KeyEncoding.isText(type)) {
      int[] points =
          IntStream.of(digits())
              .map(digit -> digit < Character.MIN_SURROGATE ? digit : digit + SURROGATES)
              .toArray();
      return UTF_8.encode(new String(points, 0, length));
    } else if (type.equals(DataTypes.UUID) || type.equals(DataTypes.TIMEUUID)) {
      return uuid(
          type.equals(DataTypes.TIMEUUID) ? 1 : number.longValue() >>> 60,
          number.longValue() << 4 >>> 4);
    }
    int[] digits = digits();
    if (!List.of(DataTypes.BLOB, DataTypes.DATE, DataTypes.TIME).contains(type)) {
      digits[0] ^= 0x80; // The least of a signed type is negative.
    }
    return Bytes.of(digits).buffer();
  }

  /** Cassandra orders by version, and then version 1 by time and the others by their bits. */
  private static ByteBuffer uuid(long version, long rest) {
    long head =
        version == 1
            ? (rest << 32) | (((rest >>> 32) & 0xffff) << 16) | (rest >>> 48)
            : (rest >>> 12 << 16) | (rest & 0xfff);
    return ByteBuffer.allocate(16).putLong(head | (version << 12)).putLong(LEAST_UUID_TAIL).flip();
  }
}
