package io.widerow.simulation;

import com.google.common.primitives.Longs;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.LedgerRecord;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A cell or a tombstone, and the replicas that have it. */
final class Cell {
  static final long NEVER = Long.MAX_VALUE;

  /** A tombstone covers every cell whose path starts with its own. */
  final Object[] path;

  final long timestamp;

  /** Null in a tombstone. */
  final Object value;

  final int ttl;

  /** In seconds; fixed when the coordinator takes the request. */
  long expiresAt = NEVER;

  /** A bit for each replica. */
  int replicas;

  Cell(long timestamp, Object value, int ttl, Object... path) {
    this.path = path;
    this.timestamp = timestamp;
    this.value = value;
    this.ttl = value == null ? 0 : ttl;
  }

  static Cell tombstone(long timestamp, Object... path) {
    return new Cell(timestamp, null, 0, path);
  }

  /** Cassandra's rule: the timestamp, then a tombstone, then a TTL, the later expiry, the bytes. */
  boolean hides(Cell other) {
    if (this == other || timestamp < other.timestamp || !covers(other)) {
      return false;
    } else if (timestamp > other.timestamp) {
      return true;
    } else if (value == null || other.value == null) {
      return other.value != null;
    } else if (expiresAt != other.expiresAt) {
      return other.expiresAt == NEVER || (expiresAt != NEVER && expiresAt > other.expiresAt);
    }
    return !value.equals(other.value) && bytes().compareTo(other.bytes()) > 0;
  }

  boolean covers(Cell other) {
    return path.length <= other.path.length
        && Arrays.equals(path, 0, path.length, other.path, 0, path.length);
  }

  private Bytes bytes() {
    if (value instanceof LedgerRecord record) {
      return record.keys().stream()
          .reduce(
              Bytes.of(record.state().compareTo(LedgerRecord.State.WRITTEN))
                  .concat(Bytes.wrap(Longs.toByteArray(record.rowExpiresAt()))),
              Bytes::concat);
    }
    return value instanceof ByteBuffer buffer ? Bytes.copyOf(buffer) : Bytes.EMPTY;
  }
}
