package io.widerow.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.widerow.internal.entity.Decoders;
import io.widerow.internal.index.Span;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyEncoding;
import io.widerow.internal.key.KeyReader;
import io.widerow.internal.store.TableReader.Bound;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A span of keys as the values that CQL compares a clustering column with. Null is no bound. */
record ClusteringBounds(@Nullable Bound low, @Nullable Bound high, boolean isEmpty) {
  static final ClusteringBounds ALL = new ClusteringBounds(null, null, false);

  private static final int SURROGATES = Character.MAX_SURROGATE - Character.MIN_SURROGATE + 1;

  /** The place just before or after a value; without one, before or after all values. */
  private record Place(@Nullable ByteBuffer value, boolean isAfter) {}

  static ClusteringBounds of(DataType type, Span span) {
    Place low = place(type, span.low());
    Place high = place(type, span.high());
    return new ClusteringBounds(
        low.value == null ? null : new Bound(low.value, !low.isAfter),
        high.value == null ? null : new Bound(high.value, high.isAfter),
        (low.value == null && low.isAfter) || (high.value == null && !high.isAfter));
  }

  private static Place place(DataType type, Span.Cut cut) {
    if (cut.prefix().length() == 0) {
      return new Place(null, cut.isAfter());
    }
    // The key of a text or blob ends with two zeros, which the key of a prefix lacks.
    KeyReader in = new KeyReader(cut.prefix().concat(Bytes.of(0, 0)));
    ByteBuffer value = KeyEncoding.decode(type, in, false);
    if (value == null) {
      return new Place(null, false);
    } else if (!isStorable(type, value)) {
      // All ASCII text that starts as this does, up to its first other character, is below it.
      int ascii = asciiLength(value);
      return afterPrefix(type, value.slice(value.position(), ascii));
    }
    return cut.isAfter() && in.offset() > cut.prefix().length()
        ? afterPrefix(type, value)
        : new Place(value, cut.isAfter());
  }

  /** A query may compare an ascii column with any text, which Cassandra would refuse. */
  static boolean isStorable(DataType type, ByteBuffer value) {
    return !type.equals(DataTypes.ASCII) || asciiLength(value) == value.remaining();
  }

  private static int asciiLength(ByteBuffer text) {
    int length = 0;
    while (length < text.remaining() && text.get(text.position() + length) >= 0) {
      length++;
    }
    return length;
  }

  /** Just before the least value that is above all those that start with {@code prefix}. */
  private static Place afterPrefix(DataType type, ByteBuffer prefix) {
    if (type.equals(DataTypes.BLOB)) {
      Bytes bytes = Bytes.copyOf(prefix);
      Bytes after = bytes.afterPrefix();
      return after.compareTo(bytes) > 0 && bytes.length() > 0
          ? new Place(after.buffer(), false)
          : new Place(null, true);
    }
    int highest = type.equals(DataTypes.ASCII) ? 0x7f : Character.MAX_CODE_POINT;
    int[] points = requireNonNull(Decoders.text(prefix)).codePoints().toArray();
    for (int last = points.length - 1; last >= 0; last--) {
      if (points[last] < highest) {
        points[last] += points[last] + 1 == Character.MIN_SURROGATE ? SURROGATES + 1 : 1;
        return new Place(UTF_8.encode(new String(points, 0, last + 1)), false);
      }
    }
    return new Place(null, true);
  }
}
