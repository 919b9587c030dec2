package io.widerow.internal.index;

import io.widerow.internal.entity.TableShape;
import io.widerow.internal.key.CursorKeys;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A table's indexes at one revision of the catalog, oldest first, and how long that view holds. */
public final class IndexSet {
  /** Where operations get their view. */
  public interface Source {
    /** A view whose lease holds now; already complete unless it had to be refreshed. */
    CompletableFuture<IndexSet> current();
  }

  private final TableShape shape;
  private final List<BoundIndex> indexes;
  private final CursorKeys cursorKeys;
  private volatile long validUntilNanos;

  /** A view that no catalog stands behind, so its cursors work with it alone. */
  public IndexSet(TableShape shape, List<BoundIndex> indexes, long validUntilNanos) {
    this(shape, indexes, CursorKeys.of(CursorKeys.randomSecret(), null), validUntilNanos);
  }

  public IndexSet(
      TableShape shape, List<BoundIndex> indexes, CursorKeys cursorKeys, long validUntilNanos) {
    this.cursorKeys = cursorKeys;
    this.shape = shape;
    this.indexes = List.copyOf(indexes);
    this.validUntilNanos = validUntilNanos;
  }

  public TableShape shape() {
    return shape;
  }

  public CursorKeys cursorKeys() {
    return cursorKeys;
  }

  public List<BoundIndex> all() {
    return indexes;
  }

  public @Nullable BoundIndex byId(long id) {
    for (BoundIndex index : indexes) {
      if (index.id() == id) {
        return index;
      }
    }
    return null;
  }

  public boolean isValidAt(long nanoTime) {
    return validUntilNanos - nanoTime > 0;
  }

  public void extendTo(long nanoTime) {
    validUntilNanos = nanoTime;
  }
}
