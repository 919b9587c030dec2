package io.widerow.internal.key;

import com.datastax.oss.driver.api.core.type.CustomType;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The order-preserving encoding, format 1, as {@code docs/key-encoding.md} specifies it. Values go
 * in and come out in the CQL protocol's form. No encoding is a prefix of another, so parts can be
 * concatenated, and inverted to descend.
 */
public final class KeyEncoding {
  static final int END = 0x00;
  static final int NULL = 0x01;
  private static final int EMPTY = 0x02;
  private static final int VALUE = 0x03;

  private KeyEncoding() {}

  public static boolean isOrderable(DataType type) {
    return !(type instanceof CustomType)
        && !type.equals(DataTypes.DURATION)
        && !type.equals(DataTypes.COUNTER)
        && Serialized.innerTypes(type).stream().allMatch(KeyEncoding::isOrderable);
  }

  public static boolean isText(DataType type) {
    return type.equals(DataTypes.TEXT) || type.equals(DataTypes.ASCII);
  }

  /** Whether decoding gives back the very bytes, and not just an equal value. */
  public static boolean isLossless(DataType type) {
    return Serialized.innerTypes(type).isEmpty() && !ScalarEncoding.mergesEqualValues(type);
  }

  public static Bytes encode(DataType type, @Nullable ByteBuffer value, boolean descending) {
    KeyWriter out = new KeyWriter();
    write(type, value, out);
    if (descending) {
      out.invertFrom(0);
    }
    return out.toBytes();
  }

  /** What the ascending key of every text or blob that starts with {@code start} starts with. */
  public static Bytes prefix(ByteBuffer start) {
    return prefix(VALUE, start);
  }

  static Bytes prefix(int marker, ByteBuffer start) {
    KeyWriter out = new KeyWriter();
    out.put(marker);
    out.putEscaped(start);
    return out.toBytes();
  }

  public static Bytes nullKey() {
    return Bytes.of(NULL);
  }

  @CanIgnoreReturnValue
  public static @Nullable ByteBuffer decode(DataType type, KeyReader in, boolean descending) {
    in.descending(descending);
    return read(type, in);
  }

  private static void write(DataType type, @Nullable ByteBuffer value, KeyWriter out) {
    if (value == null) {
      out.put(NULL);
      return;
    }
    List<DataType> inner = Serialized.innerTypes(type);
    if (inner.isEmpty()) {
      boolean empty = !value.hasRemaining() && !isText(type) && !type.equals(DataTypes.BLOB);
      out.put(empty ? EMPTY : VALUE);
      if (!empty) {
        ScalarEncoding.write(type, value, out);
      }
      return;
    }
    List<@Nullable ByteBuffer> items = Serialized.split(type, value);
    int count = items.size();
    // Trailing nulls are left out, so that a UDT keeps its key when its type gains a field.
    while (count > 0 && items.get(count - 1) == null) {
      count--;
    }
    out.put(VALUE);
    for (int i = 0; i < count; i++) {
      write(inner.get(i % inner.size()), items.get(i), out);
    }
    out.put(END);
  }

  private static @Nullable ByteBuffer read(DataType type, KeyReader in) {
    int marker = in.next();
    if (marker != VALUE) {
      return marker == NULL ? null : ByteBuffer.allocate(0);
    }
    List<DataType> inner = Serialized.innerTypes(type);
    if (inner.isEmpty()) {
      return ScalarEncoding.read(type, in);
    }
    List<@Nullable ByteBuffer> items = new ArrayList<>();
    while (in.peek() != END) {
      items.add(read(inner.get(items.size() % inner.size()), in));
    }
    in.next();
    return Serialized.join(type, items);
  }
}
