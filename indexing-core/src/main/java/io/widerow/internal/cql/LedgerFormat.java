package io.widerow.internal.cql;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.Row;
import com.google.common.collect.Lists;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.key.Serialized;
import io.widerow.internal.store.Intent;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Mutation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The ledger's cells. An entry is the index's id, a kind, and for a record its lane and id or for
 * an intent its id. Versions are cell timestamps and not part of the entry, so a trim is a range
 * tombstone over a fixed range, and each one replaces the last.
 */
final class LedgerFormat {
  private static final byte FLOOR = 0;
  private static final byte FORMAT_1_INTENT = 1;
  private static final byte RECORD = 2;
  // Intents sort after the records, so that a trim's range tombstone never covers one.
  private static final byte INTENT = 3;
  // A record's state takes the top two bits of its version, where it decides a tie of timestamps.
  private static final int STATE_SHIFT = Long.SIZE - 2;
  private static final List<LedgerRecord.State> STATES =
      List.of(LedgerRecord.State.WRITTEN, LedgerRecord.State.TENTATIVE, LedgerRecord.State.SETTLED);

  private LedgerFormat() {}

  static ByteBuffer floorEntry(long index) {
    return entry(index, FLOOR);
  }

  static ByteBuffer entry(Intent intent) {
    // Since format 2, only a conditional write opens an intent in one index.
    boolean format1 = intent.index() != Intent.ANY_INDEX && !intent.conditional();
    return entry(intent.index(), format1 ? FORMAT_1_INTENT : INTENT, intent.id());
  }

  static ByteBuffer entry(long index, LedgerRecord record) {
    return entry(index, RECORD, record.lane(), record.id());
  }

  private static ByteBuffer entry(long index, byte kind, long... ids) {
    ByteBuffer entry =
        ByteBuffer.allocate(Long.BYTES + 1 + Long.BYTES * ids.length).putLong(index).put(kind);
    for (long id : ids) {
      entry.putLong(id);
    }
    return entry.flip();
  }

  static KeyRange range(Mutation.Trim trim) {
    long index = trim.index();
    return switch (trim.extent()) {
      case EVERYTHING ->
          new KeyRange(
              Bytes.copyOf(floorEntry(index)), Bytes.copyOf(entry(index, RECORD)).afterPrefix());

      case RECORDS -> KeyRange.startingWith(Bytes.copyOf(entry(index, RECORD)));
      case LANE -> KeyRange.startingWith(Bytes.copyOf(entry(index, RECORD, trim.lane())));
    };
  }

  /** The state and version, the row's expiry, and each key after its length. */
  static ByteBuffer value(LedgerRecord record) {
    ByteBuffer keys = Serialized.joinFields(Lists.transform(record.keys(), Bytes::buffer));
    return ByteBuffer.allocate(2 * Long.BYTES + keys.remaining())
        .putLong((long) STATES.indexOf(record.state()) << STATE_SHIFT | record.version())
        .putLong(record.rowExpiresAt())
        .put(keys)
        .flip();
  }

  /** Reads rows whose columns 1 and 2 are {@code entry} and {@code value}. */
  static Ledger parse(List<Row> rows) {
    Map<Long, Ledger.Section> sections = new HashMap<>();
    for (Row row : rows) {
      ByteBuffer entry = requireNonNull(row.getBytesUnsafe(1)).duplicate();
      ByteBuffer value = requireNonNull(row.getBytesUnsafe(2)).duplicate();
      long index = entry.getLong();
      byte kind = entry.get();
      long number = value.getLong(value.position());
      // The floor, if there is one, is an index's first entry.
      Ledger.Section section =
          sections.computeIfAbsent(
              index,
              id ->
                  new Ledger.Section(
                      new ArrayList<>(2),
                      new ArrayList<>(1),
                      kind == FLOOR ? number : Ledger.NO_FLOOR));
      if (kind == INTENT) {
        section.intents().add(IntentFormat.parse(index, entry.getLong(), value));
      } else if (kind == FORMAT_1_INTENT) {
        section.intents().add(Intent.ofFormat1(index, entry.getLong(), number));
      } else if (kind == RECORD) {
        long rowExpiresAt = value.position(value.position() + Long.BYTES).getLong();
        // An entity written at a negative timestamp has such a version, and the sign hides the
        // state.
        int bits = (int) (number >>> STATE_SHIFT);
        boolean negative = bits == STATES.size();
        long version = negative ? number : number & ~(-1L << STATE_SHIFT);
        LedgerRecord.State state = STATES.get(negative ? 0 : bits);
        List<Bytes> keys =
            List.copyOf(
                Lists.transform(
                    Serialized.splitFields(value), key -> Bytes.copyOf(requireNonNull(key))));
        section
            .records()
            .add(
                new LedgerRecord(
                    entry.getLong(), entry.getLong(), version, keys, rowExpiresAt, state));
      }
    }
    return new Ledger(sections);
  }
}
