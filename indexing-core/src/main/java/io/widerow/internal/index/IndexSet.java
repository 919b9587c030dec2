package io.widerow.internal.index;

import com.google.common.base.Suppliers;
import io.widerow.error.WiderowException;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.CursorKeys;
import io.widerow.query.Query;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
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
  private final List<UnusableIndex> unusable;
  private final CursorKeys cursorKeys;
  private final Supplier<List<BoundIndex>> withTable = Suppliers.memoize(this::addTable);
  private volatile long validUntilNanos;

  /** A view that no catalog stands behind, so its cursors work with it alone. */
  public IndexSet(TableShape shape, List<BoundIndex> indexes, long validUntilNanos) {
    this(shape, indexes, CursorKeys.of(CursorKeys.randomSecret(), null), validUntilNanos);
  }

  public IndexSet(
      TableShape shape, List<BoundIndex> indexes, CursorKeys cursorKeys, long validUntilNanos) {
    this(shape, indexes, List.of(), cursorKeys, validUntilNanos);
  }

  public IndexSet(
      TableShape shape,
      List<BoundIndex> indexes,
      List<UnusableIndex> unusable,
      CursorKeys cursorKeys,
      long validUntilNanos) {
    this.unusable = unusable;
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

  /** The indexes that writers keep, in every state. */
  public List<BoundIndex> all() {
    return indexes;
  }

  /** Those of {@link #all}, and then the {@link PrimaryIndex} if the table can serve queries. */
  public List<BoundIndex> allAndTable() {
    return withTable.get();
  }

  private List<BoundIndex> addTable() {
    return Stream.concat(indexes.stream(), Stream.ofNullable(PrimaryIndex.of(shape))).toList();
  }

  public List<UnusableIndex> unusable() {
    return unusable;
  }

  /** The reason of an index that is out of use, if the query lacks that; else {@code refusal}. */
  public WiderowException explain(Query query, WiderowException refusal) {
    for (UnusableIndex index : unusable) {
      if (index.mightServe(query)) {
        WiderowException explained = index.refusal(shape);
        explained.addSuppressed(refusal);
        return explained;
      }
    }
    return refusal;
  }

  /** Refuses a query that would compare text in another way without an index that is out of use. */
  public void checkMeaningKept(Query query) {
    for (UnusableIndex index : unusable) {
      if (index.foldsFor(query)) {
        throw index.refusal(shape);
      }
    }
  }

  /** Refuses a write whose unique value cannot be checked, because its index is out of use. */
  public void checkWritable(Change change) {
    for (UnusableIndex index : unusable) {
      index.checkWrite(shape, change);
    }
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

  /** The ranges of the index that {@code partition} belongs to. */
  public RangeView rangesOf(Bytes partition) {
    BoundIndex index = byId(LogicalPartition.indexOf(partition));
    return index == null ? RangeView.INITIAL : index.ranges();
  }
}
