package io.widerow.internal.cql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.widerow.internal.entity.Change;
import io.widerow.internal.key.Serialized;
import io.widerow.internal.store.Intent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The value of an intent's cell, as fields: a head of the write's timestamp, the time at which the
 * intent was opened, its kind and its flags; then for each edit a head of its operation, whether it
 * has a value and its column's name, and that value.
 */
final class IntentFormat {
  private static final List<Change.Kind> KINDS =
      List.of(Change.Kind.SAVE, Change.Kind.UPDATE, Change.Kind.DELETE);
  private static final List<Change.Operation> OPERATIONS =
      List.of(
          Change.Operation.SET,
          Change.Operation.ADD,
          Change.Operation.REMOVE,
          Change.Operation.OPAQUE);
  private static final int CONDITIONAL = 1;
  private static final int EXPIRES = 2;

  private IntentFormat() {}

  static ByteBuffer value(Intent intent) {
    List<@Nullable ByteBuffer> fields = new ArrayList<>(1 + 2 * intent.edits().size());
    fields.add(
        ByteBuffer.allocate(2 * Long.BYTES + 2)
            .putLong(intent.timestamp())
            .putLong(intent.openedAt())
            .put((byte) KINDS.indexOf(intent.kind()))
            .put(
                (byte)
                    ((intent.conditional() ? CONDITIONAL : 0) | (intent.expires() ? EXPIRES : 0)))
            .flip());
    for (Intent.Edit edit : intent.edits()) {
      byte[] name = edit.column().getBytes(UTF_8);
      fields.add(
          ByteBuffer.allocate(2 + name.length)
              .put((byte) OPERATIONS.indexOf(edit.operation()))
              .put((byte) (edit.hasValue() ? 1 : 0))
              .put(name)
              .flip());
      fields.add(edit.value());
    }
    return Serialized.joinFields(fields);
  }

  static Intent parse(long index, long id, ByteBuffer value) {
    List<@Nullable ByteBuffer> fields = Serialized.splitFields(value);
    List<Intent.Edit> edits = new ArrayList<>();
    for (int i = 1; i < fields.size(); i += 2) {
      ByteBuffer edit = requireNonNull(fields.get(i));
      Change.Operation operation = OPERATIONS.get(edit.get());
      boolean hasValue = edit.get() == 1;
      edits.add(
          new Intent.Edit(UTF_8.decode(edit).toString(), operation, hasValue, fields.get(i + 1)));
    }
    ByteBuffer head = requireNonNull(fields.get(0));
    long timestamp = head.getLong();
    long openedAt = head.getLong();
    Change.Kind kind = KINDS.get(head.get());
    int flags = head.get();
    return new Intent(
        index,
        id,
        openedAt,
        timestamp,
        (flags & CONDITIONAL) != 0,
        kind,
        (flags & EXPIRES) != 0,
        edits);
  }
}
