package io.widerow.internal.key;

import java.nio.ByteBuffer;

/** Reads the parts of a key in turn. */
public final class KeyReader {
  private final Bytes key;
  private int offset;
  private int mask;

  public KeyReader(Bytes key) {
    this.key = key;
  }

  /** The number of bytes read so far. */
  public int offset() {
    return offset;
  }

  void descending(boolean descending) {
    mask = descending ? 0xff : 0;
  }

  void flip() {
    mask ^= 0xff;
  }

  int peek() {
    return key.at(offset) ^ mask;
  }

  int next() {
    return key.at(offset++) ^ mask;
  }

  long nextFixed(int width) {
    long value = 0;
    for (int i = 0; i < width; i++) {
      value = value << 8 | next();
    }
    return value;
  }

  ByteBuffer nextEscaped() {
    KeyWriter plain = new KeyWriter();
    for (int next = next(); next != 0 || next() != 0; next = next()) {
      plain.put(next);
    }
    return plain.toBytes().buffer();
  }
}
