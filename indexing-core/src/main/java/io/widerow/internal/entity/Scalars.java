package io.widerow.internal.entity;

import static com.google.common.base.Preconditions.checkArgument;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import com.google.common.net.InetAddresses;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.Base64;
import java.util.Date;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Conversions between numbers, between times, and from the text that JSON and shells carry. */
final class Scalars {
  private static final int MAX_DIGITS = 10_000;

  private static final Set<DataType> NUMBERS =
      Set.of(
          DataTypes.TINYINT,
          DataTypes.SMALLINT,
          DataTypes.INT,
          DataTypes.BIGINT,
          DataTypes.VARINT,
          DataTypes.DECIMAL,
          DataTypes.FLOAT,
          DataTypes.DOUBLE,
          DataTypes.TIMESTAMP);

  private Scalars() {}

  static boolean isBuiltIn(Object value) {
    return value instanceof Number
        || value instanceof String
        || value instanceof byte[]
        || value instanceof Date
        || value instanceof OffsetDateTime
        || value instanceof ZonedDateTime;
  }

  /** Converts {@code value} to the Java type of {@code codec}, the default one of {@code type}. */
  static @Nullable Object convert(DataType type, Object value, TypeCodec<Object> codec) {
    Class<?> target = codec.getJavaType().getRawType();
    if (value instanceof Enum<?> constant && target == String.class) {
      return constant.name();
    } else if (value instanceof byte[] bytes && target == ByteBuffer.class) {
      return ByteBuffer.wrap(bytes.clone());
    } else if (value instanceof String text) {
      return parse(text, target, codec);
    } else if (value instanceof Number number) {
      return type.equals(DataTypes.TIMESTAMP)
          ? Instant.ofEpochMilli((Long) number(number, Long.class))
          : number(number, target);
    } else if (target == Instant.class) {
      return instant(value);
    }
    throw new IllegalArgumentException();
  }

  /** A number, or a time in its type's units, without rounding; null if the value is neither. */
  static @Nullable Number magnitude(DataType type, Object value) {
    if (type.equals(DataTypes.DATE)) {
      Object date = value instanceof String text ? LocalDate.parse(text) : value;
      return date instanceof LocalDate day ? day.toEpochDay() : null;
    } else if (type.equals(DataTypes.TIMESTAMP) && !(value instanceof Number)) {
      if (!(value instanceof Instant || isBuiltIn(value))) {
        return null;
      }
      Instant time = instant(value);
      return BigDecimal.valueOf(time.getEpochSecond(), -3)
          .add(BigDecimal.valueOf(time.getNano(), 6));
    } else if (!NUMBERS.contains(type)) {
      return null;
    } else if (value instanceof String text) {
      return text.endsWith("Infinity") || text.equals("NaN") || isFloatingPointZero(type, text)
          ? Double.valueOf(text)
          : new BigDecimal(text);
    }
    return value instanceof Number number ? number : null;
  }

  /** A decimal has no negative zero. */
  private static boolean isFloatingPointZero(DataType type, String text) {
    return (type.equals(DataTypes.FLOAT) || type.equals(DataTypes.DOUBLE))
        && new BigDecimal(text).signum() == 0;
  }

  static boolean isInfinite(Number number) {
    return isBinary(number) && Double.isInfinite(number.doubleValue());
  }

  private static boolean isBinary(Number number) {
    return number instanceof Double || number instanceof Float;
  }

  @SuppressWarnings("JavaUtilDate") // Callers may still have them.
  static Instant instant(Object time) {
    if (time instanceof Date date) {
      // These two refuse to give an instant.
      return date instanceof java.sql.Date || date instanceof java.sql.Time
          ? Instant.ofEpochMilli(date.getTime())
          : date.toInstant();
    }
    return Instant.from(
        time instanceof String text ? OffsetDateTime.parse(text) : (TemporalAccessor) time);
  }

  static Object number(Number number, Class<?> target) {
    if (target == Double.class) {
      return number instanceof Float ? Double.parseDouble(number.toString()) : number.doubleValue();
    } else if (target == Float.class) {
      if (Float.isInfinite(number.floatValue()) && Double.isFinite(number.doubleValue())) {
        throw new ValueMismatch("it is out of range");
      }
      return number.floatValue();
    }
    BigDecimal exact = decimal(number);
    try {
      if (target == BigDecimal.class) {
        return exact;
      } else if (target == Long.class) {
        return exact.longValueExact();
      } else if (target == Integer.class) {
        return exact.intValueExact();
      } else if (target == Short.class) {
        return exact.shortValueExact();
      } else if (target == Byte.class) {
        return exact.byteValueExact();
      } else if (target == BigInteger.class) {
        if (Math.abs((long) exact.scale()) > MAX_DIGITS) {
          throw new ArithmeticException();
        }
        return exact.toBigIntegerExact();
      }
    } catch (ArithmeticException e) {
      throw new ValueMismatch("it is out of range or not a whole number");
    }
    throw new IllegalArgumentException();
  }

  /** A float or double is taken as it prints. */
  static BigDecimal decimal(Number number) {
    return number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString());
  }

  static BigDecimal exact(Number number) {
    return isBinary(number) ? new BigDecimal(number.doubleValue()) : decimal(number);
  }

  /** Refuses what the driver's codec would refuse without a reason, or silently wrap around. */
  static void checkRange(DataType type, @Nullable Object value) {
    if (value instanceof LocalDate date && date.toEpochDay() != (int) date.toEpochDay()) {
      throw new ValueMismatch("it is out of range");
    } else if (value instanceof UUID uuid
        && uuid.version() != 1
        && type.equals(DataTypes.TIMEUUID)) {
      throw new ValueMismatch(
          "a timeuuid needs a version 1 UUID, such as the driver's Uuids.timeBased() makes; a random one needs a uuid column");
    }
  }

  private static @Nullable Object parse(String text, Class<?> target, TypeCodec<Object> codec) {
    if (target == Double.class || target == Float.class) {
      return number(Double.valueOf(text), target);
    } else if (Number.class.isAssignableFrom(target)) {
      return number(new BigDecimal(text), target);
    } else if (target == Instant.class) {
      return instant(text);
    } else if (target == LocalDate.class) {
      return LocalDate.parse(text);
    } else if (target == LocalTime.class) {
      return LocalTime.parse(text);
    } else if (target == InetAddress.class) {
      return InetAddresses.forString(text); // Never asks DNS.
    } else if (target == ByteBuffer.class && !text.startsWith("0x")) {
      return ByteBuffer.wrap(Base64.getDecoder().decode(text));
    }
    Object parsed = codec.parse(text);
    checkArgument(parsed != null);
    return parsed;
  }
}
