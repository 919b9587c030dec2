package io.widerow.internal.key;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.google.common.collect.Maps;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.Ints;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Java values of any CQL type, crowded around the extremes so that many tie or nearly do. */
final class SampleValues {
  private final Random random;

  SampleValues(Random random) {
    this.random = random;
  }

  Object of(DataType type) {
    if (type instanceof ListType list) {
      return several(() -> of(list.getElementType()));
    } else if (type instanceof SetType set) {
      return new LinkedHashSet<>(several(() -> of(set.getElementType())));
    } else if (type instanceof MapType map) {
      return Maps.toMap(several(() -> of(map.getKeyType())), key -> of(map.getValueType()));
    } else if (type instanceof TupleType tuple) {
      return tuple.newValue(fields(tuple.getComponentTypes()));
    } else if (type instanceof UserDefinedType udt) {
      return udt.newValue(fields(udt.getFieldTypes()));
    }
    return scalar(type.asCql(false, true));
  }

  private Object scalar(String type) {
    long number =
        oneOf(
            Long.MIN_VALUE,
            -1L,
            0L,
            1L,
            Long.MAX_VALUE,
            random.nextLong(),
            random.nextLong() >> random.nextInt(64));
    double fraction =
        oneOf(
            Double.NaN,
            Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY,
            0.0,
            -0.0,
            Double.MIN_VALUE,
            Double.longBitsToDouble(number),
            number / 7.0);
    return switch (type) {
      case "ascii" -> String.join("", several(() -> oneOf("\0", "\1", "a", "\177")));
      case "text" -> String.join("", several(() -> oneOf("\0", "a", "é", "\uffee", "😀")));
      case "blob" -> Bytes.of(Ints.toArray(several(() -> oneOf(0, 1, 0x7f, 0x80, 0xff)))).buffer();
      case "boolean" -> random.nextBoolean();
      case "tinyint" -> (byte) (number >> 56);
      case "smallint" -> (short) (number >> 48);
      case "int" -> (int) (number >> 32);
      case "bigint" -> number;
      case "varint" -> BigInteger.valueOf(number).multiply(BigInteger.TEN.pow(random.nextInt(30)));
      case "decimal" ->
          BigDecimal.valueOf(oneOf(number, 10L, 100L, -10L, -100L), oneOf(-400, -1, 0, 1, 2, 400));
      case "float" -> (float) fraction;
      case "double" -> fraction;
      case "date" -> LocalDate.ofEpochDay(number >> 32);
      case "time" -> LocalTime.ofNanoOfDay(Math.floorMod(number, Duration.ofDays(1).toNanos()));
      case "timestamp" -> Instant.ofEpochMilli(number);
      case "inet" ->
          random.nextBoolean()
              ? InetAddresses.fromInteger((int) number)
              : InetAddresses.fromIPv6BigInteger(BigInteger.valueOf(number >>> 1).shiftLeft(65));
      case "timeuuid" -> uuid(number, 1);
      case "uuid" -> uuid(number, oneOf(0, 1, 4, 15));
      default -> throw new IllegalArgumentException(type);
    };
  }

  private UUID uuid(long high, long version) {
    return new UUID((high & ~0xf000L) | (version << 12), oneOf(0L, -1L, 0x80L, random.nextLong()));
  }

  private Object[] fields(List<DataType> types) {
    return types.stream().map(type -> random.nextInt(3) == 0 ? null : of(type)).toArray();
  }

  private <T> List<T> several(Supplier<T> item) {
    return Stream.generate(item).limit(random.nextInt(4)).toList();
  }

  @SafeVarargs
  private <T> T oneOf(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
