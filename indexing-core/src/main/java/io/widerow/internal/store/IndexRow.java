package io.widerow.internal.store;

import io.widerow.internal.key.Bytes;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A row of an index table. {@code confirmed} holds the covered values, if they can be trusted. */
public record IndexRow(Bytes key, long version, @Nullable ByteBuffer confirmed) {
  /** The bytes of its key and covered values. */
  public int size() {
    return key.length() + (confirmed == null ? 0 : confirmed.remaining());
  }
}
