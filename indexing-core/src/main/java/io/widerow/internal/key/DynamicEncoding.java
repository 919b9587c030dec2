package io.widerow.internal.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Ascending parts that carry their type as a tag, so that one index can hold values of several
 * types: null, then booleans, numbers, text and bytes.
 */
public final class DynamicEncoding {
  private static final int BOOLEAN = 0x10;
  private static final int NUMBER = 0x11;
  private static final int TEXT = 0x12;
  private static final int BINARY = 0x13;

  private DynamicEncoding() {}

  /** Takes null, a Boolean, a BigDecimal, a String or a ByteBuffer. */
  public static Bytes encode(@Nullable Object value) {
    KeyWriter out = new KeyWriter();
    if (value == null) {
      out.put(KeyEncoding.NULL);
    } else if (value instanceof Boolean truth) {
      out.put(BOOLEAN);
      out.put(truth ? 1 : 0);
    } else if (value instanceof BigDecimal number) {
      out.put(NUMBER);
      NumberEncoding.write(number, out);
    } else {
      return prefix(value).concat(Bytes.of(0, 0));
    }
    return out.toBytes();
  }

  /** What the key of every value that starts with this String or ByteBuffer starts with. */
  public static Bytes prefix(Object start) {
    return start instanceof String text
        ? KeyEncoding.prefix(TEXT, ByteBuffer.wrap(text.getBytes(UTF_8)))
        : KeyEncoding.prefix(BINARY, (ByteBuffer) start);
  }

  @CanIgnoreReturnValue
  public static @Nullable Object decode(KeyReader in) {
    in.descending(false);
    return switch (in.next()) {
      case BOOLEAN -> in.next() != 0;
      case NUMBER -> NumberEncoding.read(in);
      case TEXT -> UTF_8.decode(in.nextEscaped()).toString();
      case BINARY -> in.nextEscaped();
      default -> null;
    };
  }
}
