package io.widerow.internal.index;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.google.common.primitives.Longs;
import io.widerow.error.InvalidInputException;
import io.widerow.index.Layout;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyEncoding;
import io.widerow.internal.key.KeyRange;
import java.time.Duration;

/**
 * Cuts keys into buckets by their bytes alone, so that it also works on the end of a range. A
 * bucket is named by the least key that it can hold.
 */
final class Buckets {
  private static final int VALUE_MARKER = 0x03;

  private final boolean byPrefix;
  private final int mask;
  private final long size;
  private final int width;

  Buckets(Layout layout, Field field) {
    DataType type = field.valueType();
    byPrefix = layout.kind() == Layout.Kind.BUCKETED_BY_PREFIX;
    mask = field.part().isDescending() ? 0xff : 0;
    width = type.equals(DataTypes.DATE) ? 4 : 8;
    if (byPrefix ? KeyEncoding.isText(type) : type.equals(DataTypes.TIMESTAMP)) {
      size = layout.size();
    } else if (!byPrefix && type.equals(DataTypes.TIMEUUID)) {
      size = com.google.common.math.LongMath.saturatedMultiply(layout.size(), 10_000);
    } else if (!byPrefix && type.equals(DataTypes.DATE)) {
      size = Math.max(1, Duration.ofMillis(layout.size()).toDays());
    } else {
      throw new InvalidInputException(
          field.part().path()
              + " must be "
              + (byPrefix ? "text" : "a timestamp, date or timeuuid")
              + " to be bucketed so");
    }
  }

  /** The bucket of {@code key}, whose bucketed part starts at {@code offset}. */
  Bytes of(Bytes key, int offset) {
    if (!hasValue(key, offset)) {
      return key.slice(0, Math.min(key.length(), offset + 1));
    }
    int end = offset + 1;
    if (!byPrefix) {
      long time = time(key, end);
      return withTime(key.slice(0, end), time - Long.remainderUnsigned(time, size));
    }
    for (long characters = 0; characters < size && end < key.length(); characters++) {
      int lead = key.at(end) ^ mask;
      end += lead < 0xc0 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
      if (lead == 0) {
        break;
      }
    }
    return key.slice(0, Math.min(end, key.length()));
  }

  KeyRange range(Bytes bucket, int offset) {
    if (byPrefix || !hasValue(bucket, offset)) {
      return KeyRange.startingWith(bucket);
    }
    Bytes head = bucket.slice(0, offset + 1);
    long start = time(bucket, offset + 1);
    boolean last = Long.compareUnsigned((-1L >>> (64 - 8 * width)) - start, size) < 0;
    return new KeyRange(bucket, last ? head.afterPrefix() : withTime(head, start + size));
  }

  private boolean hasValue(Bytes key, int offset) {
    return offset < key.length() && (key.at(offset) ^ mask) == VALUE_MARKER;
  }

  private long time(Bytes key, int offset) {
    long time = 0;
    for (int i = offset; i < offset + width; i++) {
      time = time << 8 | (i < key.length() ? key.at(i) : 0);
    }
    return time;
  }

  private Bytes withTime(Bytes head, long time) {
    return head.concat(Bytes.wrap(Longs.toByteArray(time)).from(8 - width));
  }
}
