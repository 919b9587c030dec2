package io.widerow.internal.read;

import io.widerow.config.WiderowListener;
import io.widerow.error.InvalidCursorException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Store;
import io.widerow.internal.store.TableReader;
import io.widerow.query.Query;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The read path of one table.
 *
 * @param table null if queries are to be served by indexes alone
 */
public record Finder(
    Store store,
    @Nullable TableReader table,
    IndexSet.Source indexes,
    StaleRows staleRows,
    WiderowListener listener) {
  public Finder(
      Store store, IndexSet.Source indexes, StaleRows staleRows, WiderowListener listener) {
    this(store, null, indexes, staleRows, listener);
  }

  /** Plans by the current view of the catalog, and reads no row. */
  public CompletableFuture<Plan> plan(Query query, Selection selection) {
    return indexes.current().thenApply(set -> plan(set, query, selection));
  }

  private Plan plan(IndexSet set, Query query, Selection selection) {
    return Planner.plan(set, table != null, query, selection);
  }

  public CompletableFuture<Scan> scan(Query query, Set<Column> columns, @Nullable String cursor) {
    return scan(query, Selection.of(columns), cursor);
  }

  /** A run that starts at {@code cursor}, and has read nothing yet. */
  public CompletableFuture<Scan> scan(Query query, Selection selection, @Nullable String cursor) {
    return indexes.current().thenApply(set -> scan(set, query, selection, cursor));
  }

  private Scan scan(IndexSet set, Query query, Selection selection, @Nullable String cursor) {
    Cursors cursors = new Cursors(set.cursorKeys(), plan(set, query, selection));
    Cursors.Start start = cursors.read(cursor);
    if (start == null) {
      throw new InvalidCursorException(
          "The cursor is damaged or belongs to another query; start again from the first page");
    }
    return new Scan(this, cursors, start, selection);
  }

  /**
   * Whether an entity other than {@code except} holds {@code key}, going by the entities
   * themselves.
   */
  public CompletableFuture<Boolean> isHeld(BoundIndex index, Bytes key, EntityKey except) {
    Merge rows = RowReader.ofKeys(store).merge(List.of(Source.ofKey(index, key)), false, null);
    AtomicBoolean held = new AtomicBoolean();
    return Futures.loop(
            () ->
                rows.take(Scan.BATCH, true)
                    .thenCompose(
                        batch ->
                            Futures.all(
                                batch.stream()
                                    .map(
                                        hits ->
                                            EntityKey.decode(index.shape(), hits.get(0).position()))
                                    .filter(entity -> !entity.equals(except))
                                    .map(
                                        entity ->
                                            store
                                                .readEntity(entity, index.keyInputs(), false)
                                                .thenAccept(
                                                    state ->
                                                        held.compareAndSet(
                                                            false,
                                                            index
                                                                .keys(state, Lanes.ALL)
                                                                .contains(key))))
                                    .toList()))
                    .thenApply(done -> !held.get() && !rows.isExhausted()))
        .thenApply(done -> held.get());
  }
}
