package io.widerow.internal.entity;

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
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.LIST;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.MAP;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.SET;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.SMALLINT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.TIME;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.TIMESTAMP;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.TIMEUUID;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.TINYINT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.TUPLE;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.UDT;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.UUID;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.VARCHAR;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.VARINT;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.codec.CodecNotFoundException;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.key.Serialized;
import java.time.DateTimeException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Why a value does not fit a type. It quotes no value, so it may be shown and logged. */
final class ValueMismatch extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  // Null until the failure has been traced to one value, which may be deep in a container.
  private final @Nullable String valueType;

  ValueMismatch(String reason) {
    this(null, reason);
  }

  private ValueMismatch(@Nullable String valueType, String reason) {
    super(reason);
    this.valueType = valueType;
  }

  /**
   * Runs a conversion. A failure names the type of this value, or of the item in it that failed.
   */
  static <T extends @Nullable Object> T converting(
      DataType type, Object value, Supplier<T> conversion) {
    try {
      return conversion.get();
    } catch (IllegalArgumentException
        | ArithmeticException
        | DateTimeException
        | ClassCastException
        | CodecNotFoundException e) {
      if (e instanceof ValueMismatch known && known.valueType != null) {
        throw known;
      }
      throw new ValueMismatch(
          kindOf(value),
          e instanceof ValueMismatch ? String.valueOf(e.getMessage()) : advice(type, value));
    }
  }

  InvalidInputException in(String field, DataType type) {
    return new InvalidInputException(
        field
            + " is "
            + type.asCql(false, true)
            + ", and the "
            + valueType
            + " given does not fit: "
            + getMessage());
  }

  private static String kindOf(Object value) {
    if (value instanceof Set) {
      return "Set";
    } else if (value instanceof List) {
      return "List";
    }
    return value instanceof Map ? "Map" : value.getClass().getSimpleName();
  }

  private static String advice(DataType type, Object value) {
    if (value instanceof Collection && Serialized.innerTypes(type).isEmpty()) {
      return "one value is needed; to give several, pass them one by one or by toArray()";
    } else if (value instanceof String && type.getProtocolCode() == VARCHAR) {
      return "it holds half of a surrogate pair, so it may have been cut within a character";
    }
    return "give " + expected(type);
  }

  /** What to give for a type, in words. */
  private static String expected(DataType type) {
    return switch (type.getProtocolCode()) {
      case TINYINT, SMALLINT, INT, BIGINT, VARINT, DECIMAL, FLOAT, DOUBLE -> "a number";
      case TIMESTAMP -> "an Instant, or text with an offset such as 2024-01-31T09:00:00Z";
      case UUID -> "a UUID";
      case VARCHAR -> "a String";
      case ASCII -> "a String of ASCII characters";
      case BOOLEAN -> "true or false";
      case BLOB -> "a byte[] or a ByteBuffer";
      case DATE -> "a LocalDate, or text such as 2024-01-31";
      case TIME -> "a LocalTime, or text such as 09:00:00";
      case INET -> "an InetAddress, or the text of an IP address";
      case TIMEUUID -> "a version 1 UUID; the driver's Uuids.startOf turns a time into a bound";
      case LIST, SET -> "a Collection";
      case MAP -> "a Map";
      case TUPLE -> "a List or a record";
      case UDT -> "a record or a Map";
      default -> "a value that the session has a codec for";
    };
  }
}
