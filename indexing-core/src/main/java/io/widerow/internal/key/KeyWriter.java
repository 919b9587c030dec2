package io.widerow.internal.key;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Builds an ascending key. */
final class KeyWriter {
  private byte[] array = new byte[32];
  private int length;

  int length() {
    return length;
  }

  void put(int unsignedByte) {
    if (length == array.length) {
      array = Arrays.copyOf(array, 2 * length);
    }
    array[length++] = (byte) unsignedByte;
  }

  /** The low {@code width} bytes of {@code value}, most significant first. */
  void putFixed(long value, int width) {
    for (int i = width - 1; i >= 0; i--) {
      put((int) (value >>> (8 * i)));
    }
  }

  /** Escapes 00 as 00 FF, which frees 00 00 to end the string. */
  void putEscaped(ByteBuffer bytes) {
    int size = bytes.remaining();
    if (length + size > array.length) {
      array = Arrays.copyOf(array, Math.max(2 * array.length, length + size + Long.BYTES));
    }
    // Most values have no zero, and one copy is several times as fast as a copy of each byte.
    bytes.get(bytes.position(), array, length, size);
    int plain = 0;
    while (plain < size && array[length + plain] != 0) {
      plain++;
    }
    length += plain;
    for (int i = bytes.position() + plain; i < bytes.limit(); i++) {
      byte next = bytes.get(i);
      put(next);
      if (next == 0) {
        put(0xff);
      }
    }
  }

  void invertFrom(int offset) {
    for (int i = offset; i < length; i++) {
      array[i] = (byte) ~array[i];
    }
  }

  Bytes toBytes() {
    return Bytes.wrap(Arrays.copyOf(array, length));
  }
}
