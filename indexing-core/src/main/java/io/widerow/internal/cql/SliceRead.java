package io.widerow.internal.cql;

import com.datastax.oss.driver.api.core.cql.Row;
import io.widerow.config.WiderowListener;
import io.widerow.internal.entity.Names;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.store.IndexRow;
import io.widerow.internal.store.Slice;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link Slice} without its partition: the CQL, and how to read its rows. */
record SliceRead(
    String keyspace,
    String table,
    KeyRange range,
    boolean reversed,
    int limit,
    Slice.Content content)
    implements PartitionReads.Form {
  // A replica reads the partitions of one request in turn, so longer slices are better sent apart.
  private static final int MAX_SHORT_ROWS = 8;
  private static final ByteBuffer MINIMUM_TOKEN = Call.bigint(Long.MIN_VALUE);
  private static final ByteBuffer NO_VALUES = ByteBuffer.allocate(0);

  static SliceRead of(String keyspace, Slice slice) {
    return new SliceRead(
        keyspace, slice.table(), slice.range(), slice.reversed(), slice.limit(), slice.content());
  }

  @Override
  public WiderowListener.Request kind() {
    return WiderowListener.Request.READ_INDEX;
  }

  @Override
  public Object statement() {
    return List.of(table, isBounded(), reversed, content);
  }

  @Override
  public String cql(String partitionTest, boolean several) {
    return "SELECT "
        + (several ? "partition, " : "")
        + switch (content) {
          case KEYS -> "key, version";
          case CONFIRMATIONS -> "key, version, token(confirmed)";
          case VALUES -> "key, version, confirmed";
          case COUNT -> throw new IllegalStateException("SliceCount reads a count");
        }
        + " FROM "
        + Names.qualified(keyspace, table)
        + " WHERE partition"
        + partitionTest
        + (isBounded() ? " AND key >= ? AND key < ?" : "")
        + (reversed ? " ORDER BY key DESC" : "")
        + (several ? " PER PARTITION LIMIT ?" : " LIMIT ?");
  }

  @Override
  public List<ByteBuffer> values() {
    return isBounded()
        ? List.of(range.from().buffer(), range.to().buffer(), Call.integer(limit))
        : List.of(Call.integer(limit));
  }

  @Override
  public boolean isShort() {
    return limit <= MAX_SHORT_ROWS && !isBounded();
  }

  private boolean isBounded() {
    return !range.equals(KeyRange.ALL);
  }

  List<IndexRow> parse(List<Row> rows) {
    List<IndexRow> parsed = new ArrayList<>(rows.size());
    for (Row row : rows) {
      int key = row.size() - (content == Slice.Content.KEYS ? 2 : 3);
      ByteBuffer version = row.getBytesUnsafe(key + 1);
      parsed.add(
          new IndexRow(
              Call.bytes(row, key),
              version == null ? 0 : version.getLong(version.position()),
              switch (content) {
                case KEYS, COUNT -> null;
                case CONFIRMATIONS ->
                    isTokenOfValues(row.getBytesUnsafe(key + 2)) ? NO_VALUES : null;
                case VALUES -> confirmation(row.getBytesUnsafe(key + 2));
              }));
    }
    return parsed;
  }

  /** An empty cell, like a missing one, means that the row is not confirmed. */
  static @Nullable ByteBuffer confirmation(@Nullable ByteBuffer cell) {
    return cell == null || !cell.hasRemaining() ? null : cell;
  }

  /**
   * CQL has no function for a blob's length, but only an empty blob has the minimum token. That is
   * {@code Long.MIN_VALUE} with Murmur3Partitioner, and at most one byte with the others.
   */
  private static boolean isTokenOfValues(@Nullable ByteBuffer token) {
    return token != null && token.remaining() > 1 && !token.equals(MINIMUM_TOKEN);
  }
}
