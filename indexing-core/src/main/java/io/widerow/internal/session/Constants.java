package io.widerow.internal.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import io.widerow.internal.key.KeyEncoding;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Serialises the constants whose meaning is plain. It only saves a request: Cassandra is asked for
 * any other, and refuses those that are wrong.
 */
final class Constants {
  // Longer numbers take quadratic time to parse.
  private static final int MAX_NUMBER_LENGTH = 1000;
  private static final Pattern ZONED_TIME =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)[T ](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{3})?)?)(Z|[+-]\\d\\d:?\\d\\d)");
  private static final Set<DataType> QUOTED =
      Set.of(
          DataTypes.TEXT,
          DataTypes.ASCII,
          DataTypes.TIMESTAMP,
          DataTypes.DATE,
          DataTypes.TIME,
          DataTypes.INET);
  private static final Map<DataType, Function<String, @Nullable Object>> PARSERS =
      Map.ofEntries(
          entry(DataTypes.TINYINT, Byte::valueOf),
          entry(DataTypes.SMALLINT, Short::valueOf),
          entry(DataTypes.INT, Integer::valueOf),
          entry(DataTypes.BIGINT, Long::valueOf),
          entry(DataTypes.VARINT, BigInteger::new),
          entry(DataTypes.DECIMAL, BigDecimal::new),
          entry(DataTypes.FLOAT, Float::valueOf),
          entry(DataTypes.DOUBLE, Double::valueOf),
          entry(DataTypes.BOOLEAN, TypeCodecs.BOOLEAN::parse),
          entry(DataTypes.UUID, Constants::uuid),
          entry(DataTypes.TIMEUUID, Constants::uuid),
          entry(DataTypes.TIMESTAMP, Constants::instant),
          entry(DataTypes.DATE, text -> text.length() == 10 ? LocalDate.parse(text) : null));

  private Constants() {}

  /** Whether a statement may write a constant of {@code type} with quotes, or else without. */
  static boolean fits(DataType type, boolean quoted) {
    return QUOTED.contains(type) == quoted || type.equals(DataTypes.TIMESTAMP);
  }

  /** Null if Cassandra has to be asked. */
  static @Nullable ByteBuffer serialize(DataType type, String text) {
    try {
      if (KeyEncoding.isText(type)) {
        return ByteBuffer.wrap(text.getBytes(UTF_8));
      } else if (type.equals(DataTypes.BLOB) && text.startsWith("0x")) {
        return ByteBuffer.wrap(HexFormat.of().parseHex(text, 2, text.length()));
      }
      Function<String, @Nullable Object> parser = PARSERS.get(type);
      Object value =
          parser == null || text.length() > MAX_NUMBER_LENGTH ? null : parser.apply(text);
      return value == null
          ? null
          : CodecRegistry.DEFAULT.codecFor(type).encode(value, ProtocolVersion.DEFAULT);
    } catch (IllegalArgumentException | DateTimeException e) {
      return null;
    }
  }

  private static @Nullable UUID uuid(String text) {
    return text.length() == 36 ? UUID.fromString(text) : null;
  }

  /** A time without a zone is in the server's. */
  private static Instant instant(String text) {
    Matcher time = ZONED_TIME.matcher(text);
    return time.matches()
        ? LocalDateTime.parse(time.group(1) + "T" + time.group(2))
            .toInstant(ZoneOffset.of(time.group(3)))
        : Instant.ofEpochMilli(Long.parseLong(text));
  }
}
