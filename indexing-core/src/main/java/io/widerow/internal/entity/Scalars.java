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
import java.util.Base64;
import java.util.Date;
import org.jspecify.annotations.Nullable;

/** Conversions that lose nothing: between numbers, and from the text that JSON and shells carry. */
final class Scalars {
  private static final int MAX_DIGITS = 10_000;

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
          ? Instant.ofEpochMilli(decimal(number).longValueExact())
          : number(number, target);
    } else if (target == Instant.class && value instanceof Date date) {
      return instant(date);
    } else if (target == Instant.class
        && value instanceof java.time.temporal.TemporalAccessor time) {
      return Instant.from(time);
    }
    throw new IllegalArgumentException();
  }

  /** Of the JDBC subclasses, only a timestamp can give an instant itself. */
  @SuppressWarnings("JavaUtilDate") // Callers may still have them.
  static Instant instant(Date date) {
    return date instanceof java.sql.Date || date instanceof java.sql.Time
        ? Instant.ofEpochMilli(date.getTime())
        : date.toInstant();
  }

  static Object number(Number number, Class<?> target) {
    if (target == Double.class) {
      return number instanceof Float ? Double.parseDouble(number.toString()) : number.doubleValue();
    } else if (target == Float.class) {
      if (Float.isInfinite(number.floatValue()) && Double.isFinite(number.doubleValue())) {
        throw new Values.Misfit("it is out of range");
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
      throw new Values.Misfit("it is out of range or not a whole number");
    }
    throw new IllegalArgumentException();
  }

  static BigDecimal decimal(Number number) {
    return number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString());
  }

  private static @Nullable Object parse(String text, Class<?> target, TypeCodec<Object> codec) {
    if (target == Double.class || target == Float.class) {
      return number(Double.valueOf(text), target);
    } else if (Number.class.isAssignableFrom(target)) {
      return number(new BigDecimal(text), target);
    } else if (target == Instant.class) {
      return OffsetDateTime.parse(text).toInstant();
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
