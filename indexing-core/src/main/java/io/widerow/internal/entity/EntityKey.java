package io.widerow.internal.entity;

import com.datastax.oss.driver.api.core.type.DataTypes;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyEncoding;
import io.widerow.internal.key.KeyReader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The primary key of one entity. Equal keys name the same row. */
public final class EntityKey {
  /** Cassandra's limit on a partition key, and on a whole clustering. */
  public static final int MAX_BYTES = 65_535;

  private final List<ByteBuffer> values;
  private final Bytes partition;
  private final Bytes row;
  private final Bytes encoded;

  private EntityKey(List<ByteBuffer> values, Bytes partition, Bytes row, Bytes encoded) {
    this.values = values;
    this.partition = partition;
    this.row = row;
    this.encoded = encoded;
  }

  public static EntityKey of(TableShape shape, List<ByteBuffer> values) {
    Bytes ordered = Bytes.EMPTY;
    Bytes exact = Bytes.EMPTY;
    for (Column column : shape.partitionKey()) {
      ByteBuffer value = values.get(column.position());
      ordered = ordered.concat(KeyEncoding.encode(column.type(), value, false));
      // 10 and 10.0 sort as one but are two partitions, so such a value is also kept as it is.
      if (!KeyEncoding.isLossless(column.type())) {
        exact = exact.concat(KeyEncoding.encode(DataTypes.BLOB, value, false));
      }
    }
    Bytes row = Bytes.EMPTY;
    for (Column column : shape.clustering()) {
      row = row.concat(KeyEncoding.encode(column.type(), values.get(column.position()), false));
    }
    Bytes partition = routingKey(values.subList(0, shape.partitionKey().size()));
    if (partition.length() == 0 || Math.max(partition.length(), row.length()) > MAX_BYTES) {
      throw new InvalidInputException(
          "A primary key of "
              + shape
              + " must not be empty, nor longer than "
              + MAX_BYTES
              + " bytes");
    }
    return new EntityKey(values, partition, row, ordered.concat(row).concat(exact));
  }

  /**
   * A key without values, which only addresses a ledger. The ledger may be that of an entity of an
   * earlier table, whose primary key had other columns.
   */
  public static EntityKey ofLedger(Bytes partition, Bytes row) {
    Bytes both = KeyEncoding.encode(DataTypes.BLOB, partition.buffer(), false).concat(row);
    return new EntityKey(List.of(), partition, row, both);
  }

  /** Reads what {@link #encoded} wrote. */
  public static EntityKey decode(TableShape shape, Bytes encoded) {
    KeyReader in = new KeyReader(encoded);
    List<ByteBuffer> values = new ArrayList<>();
    for (Column column : shape.primaryKey()) {
      values.add(required(column, KeyEncoding.decode(column.type(), in, false)));
    }
    for (Column column : shape.partitionKey()) {
      if (!KeyEncoding.isLossless(column.type())) {
        values.set(
            column.position(), required(column, KeyEncoding.decode(DataTypes.BLOB, in, false)));
      }
    }
    return of(shape, values);
  }

  static ByteBuffer required(Column column, @Nullable ByteBuffer value) {
    if (value == null) {
      throw new InvalidInputException(
          "Primary key column " + column.name() + " is null or missing");
    }
    return value;
  }

  /** The bytes that Cassandra hashes for a partition key with these values. */
  public static Bytes routingKey(List<ByteBuffer> values) {
    if (values.size() == 1) {
      return Bytes.copyOf(values.get(0));
    }
    ByteBuffer composite =
        ByteBuffer.allocate(values.stream().mapToInt(v -> v.remaining() + 3).sum());
    values.forEach(v -> composite.putShort((short) v.remaining()).put(v.duplicate()).put((byte) 0));
    return Bytes.copyOf(composite.flip());
  }

  /** The serialised values of the primary key's columns. */
  public List<ByteBuffer> values() {
    return values;
  }

  public Bytes partition() {
    return partition;
  }

  /** The encoded clustering; empty if the table has none. */
  public Bytes row() {
    return row;
  }

  /** The whole key in primary-key order: the tail of every index row's key. */
  public Bytes encoded() {
    return encoded;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof EntityKey key && encoded.equals(key.encoded);
  }

  @Override
  public int hashCode() {
    return encoded.hashCode();
  }
}
