package io.widerow.internal.store;

import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Column;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads consecutive entities of one partition of the entity table, and retries as a store does. */
public interface TableReader {
  /** A limit on the values of a clustering column. */
  record Bound(ByteBuffer value, boolean isInclusive) {}

  /**
   * The entities whose primary keys start with {@code prefix}, which holds the whole partition key,
   * and whose next column is within the bounds.
   */
  record Range(List<ByteBuffer> prefix, @Nullable Bound low, @Nullable Bound high) {}

  /** The first {@code limit} entities in clustering order, or in its reverse. */
  CompletableFuture<List<Cells>> read(
      Range range, boolean reversed, int limit, Set<Column> columns);

  /** How many entities are expected to fit in {@link Store#READ_BYTES}; at least one. */
  int rowsPerRead(Set<Column> columns);
}
