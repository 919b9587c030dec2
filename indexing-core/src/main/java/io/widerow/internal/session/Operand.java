package io.widerow.internal.session;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import io.widerow.internal.entity.Containers;
import io.widerow.internal.key.Serialized;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A serialised value in a statement, which may be null, or the reason that there is none. */
record Operand(State state, @Nullable ByteBuffer bytes) {
  static final Operand NULL = new Operand(State.KNOWN, null);
  static final Operand UNSET = new Operand(State.UNSET, null);
  static final Operand UNKNOWN = new Operand(State.UNKNOWN, null);

  /** An UNKNOWN value is one that only Cassandra can work out. */
  enum State {
    KNOWN,
    UNSET,
    UNKNOWN
  }

  @SuppressWarnings("ReferenceEquality") // The driver marks an unset value by this instance.
  static Operand of(@Nullable ByteBuffer bytes) {
    return bytes == ProtocolConstants.UNSET_VALUE ? UNSET : new Operand(State.KNOWN, bytes);
  }

  /** A collection, tuple or UDT of these items. */
  static Operand join(DataType type, List<Operand> items) {
    List<@Nullable ByteBuffer> joined = new ArrayList<>(items.size());
    for (Operand item : items) {
      if (item.isUnknown()) {
        return UNKNOWN;
      }
      joined.add(
          Serialized.isCollection(type) ? item.present("an element of a collection") : item.bytes);
    }
    return of(Containers.join(type, joined));
  }

  boolean isUnset() {
    return state == State.UNSET;
  }

  boolean isUnknown() {
    return state == State.UNKNOWN;
  }

  /** The bytes of a value that Cassandra would refuse as null or unset. */
  ByteBuffer present(String role) {
    if (bytes == null) {
      throw Refusals.invalid("Invalid " + (isUnset() ? "unset" : "null") + " value for " + role);
    }
    return bytes;
  }
}
