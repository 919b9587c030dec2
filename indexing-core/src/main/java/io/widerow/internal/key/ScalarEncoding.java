package io.widerow.internal.key;

import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.ASCII;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.BIGINT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.BLOB;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.BOOLEAN;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.DATE;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.DECIMAL;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.DOUBLE;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.FLOAT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.INET;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.INT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.SMALLINT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.TIME;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.TIMESTAMP;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.TIMEUUID;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.TINYINT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.UUID;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.VARCHAR;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.VARINT;
import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The bodies of scalar values, each in the order of Cassandra's own comparator. */
final class ScalarEncoding {
  private static final long SIGNED_BYTES = 0x8080808080808080L;

  private ScalarEncoding() {}

  static boolean mergesEqualValues(DataType type) {
    int code = type.getProtocolCode();
    return code == DECIMAL || code == VARINT || code == FLOAT || code == DOUBLE;
  }

  static void write(DataType type, ByteBuffer value, KeyWriter out) {
    int at = value.position();
    int code = type.getProtocolCode();
    switch (code) {
      case VARCHAR, ASCII, BLOB, INET -> {
        out.putEscaped(value);
        out.putFixed(0, 2);
      }
      case BOOLEAN -> out.put(value.get(at) == 0 ? 0 : 1);
      case DATE -> out.putFixed(value.getInt(at), 4);
      case FLOAT -> {
        int bits = Float.floatToIntBits(value.getFloat(at));
        out.putFixed(bits < 0 ? ~bits : bits ^ Integer.MIN_VALUE, 4);
      }
      case DOUBLE -> {
        long bits = Double.doubleToLongBits(value.getDouble(at));
        out.putFixed(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE, 8);
      }
      case UUID, TIMEUUID -> {
        out.putFixed(versionFirst(value.getLong(at)), 8);
        out.putFixed(value.getLong(at + 8) ^ lowMask(code), 8);
      }
      case VARINT ->
          NumberEncoding.write(
              new BigDecimal(TypeCodecs.VARINT.decode(value, ProtocolVersion.DEFAULT)), out);
      case DECIMAL ->
          NumberEncoding.write(
              requireNonNull(TypeCodecs.DECIMAL.decode(value, ProtocolVersion.DEFAULT)), out);
      default -> {
        out.put(value.get(at) ^ 0x80);
        for (int i = 1; i < signedWidth(code); i++) {
          out.put(value.get(at + i));
        }
      }
    }
  }

  static @Nullable ByteBuffer read(DataType type, KeyReader in) {
    int code = type.getProtocolCode();
    return switch (code) {
      case VARCHAR, ASCII, BLOB, INET -> in.nextEscaped();
      case BOOLEAN -> fixed(in.next(), 1);
      case DATE -> fixed(in.nextFixed(4), 4);
      case FLOAT -> {
        int bits = (int) in.nextFixed(4);
        yield fixed(bits < 0 ? bits ^ Integer.MIN_VALUE : ~bits, 4);
      }
      case DOUBLE -> {
        long bits = in.nextFixed(8);
        yield fixed(bits < 0 ? bits ^ Long.MIN_VALUE : ~bits, 8);
      }
      case UUID, TIMEUUID ->
          ByteBuffer.allocate(16)
              .putLong(versionInPlace(in.nextFixed(8)))
              .putLong(in.nextFixed(8) ^ lowMask(code))
              .flip();
      case VARINT ->
          TypeCodecs.VARINT.encode(
              NumberEncoding.read(in).toBigIntegerExact(), ProtocolVersion.DEFAULT);
      case DECIMAL -> TypeCodecs.DECIMAL.encode(NumberEncoding.read(in), ProtocolVersion.DEFAULT);
      default -> {
        int width = signedWidth(code);
        yield fixed(in.nextFixed(width) ^ (1L << (8 * width - 1)), width);
      }
    };
  }

  private static int signedWidth(int code) {
    return switch (code) {
      case TINYINT -> 1;
      case SMALLINT -> 2;
      case INT -> 4;
      case BIGINT, TIMESTAMP, TIME -> 8;
      default -> throw new IllegalArgumentException("No order for the CQL type with code " + code);
    };
  }

  private static ByteBuffer fixed(long value, int width) {
    return ByteBuffer.allocate(8).putLong(value).slice(8 - width, width);
  }

  /** Cassandra compares the low half of a timeuuid as signed bytes, and of a uuid as unsigned. */
  private static long lowMask(int code) {
    return code == TIMEUUID ? SIGNED_BYTES : 0;
  }

  /** The version, then the time of a version 1 UUID or the other bits of any other. */
  private static long versionFirst(long high) {
    long version = (high >>> 12) & 0xf;
    return version == 1
        ? (high << 48) | ((high << 16) & 0xffff00000000L) | (high >>> 32)
        : (version << 60) | ((high >>> 16) << 12) | (high & 0xfff);
  }

  private static long versionInPlace(long sortable) {
    long version = sortable >>> 60;
    return version == 1
        ? (sortable << 32) | ((sortable >>> 16) & 0xffff0000L) | (sortable >>> 48)
        : ((sortable >>> 12) << 16) | (version << 12) | (sortable & 0xfff);
  }
}
