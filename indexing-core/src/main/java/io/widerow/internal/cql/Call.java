package io.widerow.internal.cql;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.Serialized;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A statement and its serialised values. {@code partition} routes it, unless it is empty or there
 * is a {@code coordinator}.
 */
record Call(
    CompletableFuture<PreparedStatement> statement,
    Bytes partition,
    List<@Nullable ByteBuffer> values,
    @Nullable Node coordinator) {
  Call(
      CompletableFuture<PreparedStatement> statement,
      Bytes partition,
      List<@Nullable ByteBuffer> values) {
    this(statement, partition, values, null);
  }

  Call via(@Nullable Node node) {
    return node == null ? this : new Call(statement, partition, values, node);
  }

  static Call of(
      CompletableFuture<PreparedStatement> statement,
      Bytes partition,
      @Nullable ByteBuffer... values) {
    return new Call(statement, partition, Arrays.asList(values));
  }

  static ByteBuffer bigint(long value) {
    return ByteBuffer.allocate(Long.BYTES).putLong(0, value);
  }

  static ByteBuffer integer(int value) {
    return ByteBuffer.allocate(Integer.BYTES).putInt(0, value);
  }

  /** The value of an {@code IN ?}. */
  static ByteBuffer list(Collection<Bytes> keys) {
    return Serialized.join(
        DataTypes.listOf(DataTypes.BLOB), keys.stream().map(Bytes::buffer).toList());
  }

  static Bytes bytes(Row row, int column) {
    return Bytes.copyOf(requireNonNull(row.getBytesUnsafe(column)));
  }
}
