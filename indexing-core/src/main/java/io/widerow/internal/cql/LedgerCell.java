package io.widerow.internal.cql;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyEncoding;
import io.widerow.internal.key.KeyReader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A cell of the ledger table as a scan meets it: whose it is, and whether it will expire. */
public record LedgerCell(Bytes partition, Bytes row, long index, boolean expires) {

  public static TokenScan<LedgerCell> scan(Requests requests, TableShape shape) {
    String table = HelperTable.ledger(shape.table()).name();
    return new TokenScan<>(
        requests,
        table,
        "SELECT entity_partition, entity_row, entry, TTL(value) FROM " + requests.qualified(table),
        row ->
            new LedgerCell(
                Call.bytes(row, 0),
                Call.bytes(row, 1),
                Longs.fromByteArray(Arrays.copyOf(Call.bytes(row, 2).toArray(), Long.BYTES)),
                !row.isNull(3)));
  }

  /** The reverse of {@link EntityKey#partition} and {@link EntityKey#row}. */
  public EntityKey entity(TableShape shape) {
    List<ByteBuffer> values = new ArrayList<>();
    ByteBuffer rest = partition.buffer();
    if (shape.partitionKey().size() == 1) {
      values.add(rest);
    }
    while (values.size() < shape.partitionKey().size()) {
      int length = Short.toUnsignedInt(rest.getShort());
      values.add(rest.slice(rest.position(), length));
      rest.position(rest.position() + length + 1);
    }
    KeyReader in = new KeyReader(row);
    shape
        .clustering()
        .forEach(
            column -> values.add(requireNonNull(KeyEncoding.decode(column.type(), in, false))));
    return EntityKey.of(shape, values);
  }
}
