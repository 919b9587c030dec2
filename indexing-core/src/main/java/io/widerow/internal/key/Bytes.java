package io.widerow.internal.key;

import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An immutable byte string, ordered as Cassandra orders blobs. */
public final class Bytes implements Comparable<Bytes> {
  public static final Bytes EMPTY = new Bytes(new byte[0]);

  private final byte[] array;

  private Bytes(byte[] array) {
    this.array = array;
  }

  /** The caller gives up {@code array}. */
  public static Bytes wrap(byte[] array) {
    return new Bytes(array);
  }

  public static Bytes of(int... unsignedBytes) {
    byte[] array = new byte[unsignedBytes.length];
    for (int i = 0; i < array.length; i++) {
      array[i] = (byte) unsignedBytes[i];
    }
    return new Bytes(array);
  }

  public static Bytes copyOf(ByteBuffer buffer) {
    byte[] array = new byte[buffer.remaining()];
    buffer.get(buffer.position(), array);
    return new Bytes(array);
  }

  public int length() {
    return array.length;
  }

  /** The byte at {@code index}, from 0 to 255. */
  public int at(int index) {
    return array[index] & 0xff;
  }

  public Bytes slice(int from, int to) {
    return from == 0 && to == array.length ? this : new Bytes(Arrays.copyOfRange(array, from, to));
  }

  public Bytes from(int offset) {
    return slice(offset, array.length);
  }

  public Bytes concat(Bytes tail) {
    if (array.length == 0 || tail.array.length == 0) {
      return array.length == 0 ? tail : this;
    }
    byte[] joined = Arrays.copyOf(array, array.length + tail.array.length);
    System.arraycopy(tail.array, 0, joined, array.length, tail.array.length);
    return new Bytes(joined);
  }

  public Bytes inverted() {
    byte[] inverse = new byte[array.length];
    for (int i = 0; i < inverse.length; i++) {
      inverse[i] = (byte) ~array[i];
    }
    return new Bytes(inverse);
  }

  /** The least string above this one. */
  public Bytes next() {
    return new Bytes(Arrays.copyOf(array, array.length + 1));
  }

  /** The least string above all that start with this one. No key starts with 0xFF, the top. */
  public Bytes afterPrefix() {
    int length = array.length;
    while (length > 0 && array[length - 1] == (byte) 0xff) {
      length--;
    }
    if (length == 0) {
      return of(0xff);
    }
    byte[] after = Arrays.copyOf(array, length);
    after[length - 1]++;
    return new Bytes(after);
  }

  /** Part of the stored format: it places rows in partitions. */
  public long fingerprint() {
    return Hashing.murmur3_128().hashBytes(array).asLong();
  }

  /** A view that must not be written to. */
  public ByteBuffer buffer() {
    return ByteBuffer.wrap(array);
  }

  public byte[] toArray() {
    return array.clone();
  }

  @Override
  public int compareTo(Bytes other) {
    return Arrays.compareUnsigned(array, other.array);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bytes bytes && Arrays.equals(array, bytes.array);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(array);
  }

  @Override
  public String toString() {
    return BaseEncoding.base16().lowerCase().encode(array);
  }
}
