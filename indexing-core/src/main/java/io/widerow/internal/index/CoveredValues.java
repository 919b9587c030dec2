package io.widerow.internal.index;

import io.widerow.internal.key.Serialized;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the covered values of an index row small. CQL limits a read by rows, so only a limit on the
 * size of a row can bound its bytes, whatever the data.
 *
 * <p>The values are laid out as a CQL tuple, where a null has the length -1. A value that is left
 * out has the length {@code -1 - size}: it reads as null, and tells a query how much it is about to
 * fetch from the entity instead.
 */
public final class CoveredValues {
  /** The most that the values of a row may take, apart from the primary key. */
  public static final int MAX_BYTES = 16 * 1024;

  private CoveredValues() {}

  /** Leaves out the largest values until the rest fit. The first {@code kept} always stay. */
  static ByteBuffer pack(List<@Nullable ByteBuffer> values, int kept) {
    long bytes = 0;
    for (int place = kept; place < values.size(); place++) {
      bytes += size(values.get(place));
    }
    if (bytes <= MAX_BYTES) {
      return Serialized.joinFields(values);
    }
    List<@Nullable ByteBuffer> rest = new ArrayList<>(values);
    for (int place :
        IntStream.range(kept, values.size())
            .boxed()
            .sorted(Comparator.comparingInt(place -> -size(values.get(place))))
            .toList()) {
      if (bytes > MAX_BYTES) {
        bytes -= size(rest.set(place, null));
      }
    }
    ByteBuffer packed = Serialized.joinFields(rest);
    int offset = 0;
    for (int place = 0; place < values.size(); place++) {
      if (rest.get(place) == null) {
        packed.putInt(offset, -1 - size(values.get(place)));
      }
      offset += Integer.BYTES + size(rest.get(place));
    }
    return packed;
  }

  /** The total size of the values that were left out of {@code packed}. */
  public static long omittedBytes(ByteBuffer packed) {
    long omitted = 0;
    for (int offset = packed.position(); offset < packed.limit(); ) {
      int length = packed.getInt(offset);
      omitted += Math.max(-1 - length, 0);
      offset += Integer.BYTES + Math.max(length, 0);
    }
    return omitted;
  }

  private static int size(@Nullable ByteBuffer value) {
    return value == null ? 0 : value.remaining();
  }
}
