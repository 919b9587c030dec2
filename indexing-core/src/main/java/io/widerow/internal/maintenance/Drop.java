package io.widerow.internal.maintenance;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.error.SchemaException;
import io.widerow.index.IndexState;
import io.widerow.internal.async.Futures;
import io.widerow.internal.catalog.Catalog;
import io.widerow.internal.catalog.IndexEntry;
import io.widerow.internal.catalog.Listing;
import io.widerow.internal.catalog.PendingDrops;
import io.widerow.internal.cql.CatalogScan;
import io.widerow.internal.cql.Ddl;
import io.widerow.internal.cql.HelperTable;
import io.widerow.internal.cql.LedgerCell;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.StoredRow;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.Store;
import io.widerow.maintenance.TokenRange;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Removes the versions of an index that are dropping. Each step can be repeated, and a note that
 * outlives the catalog's entry lets a later call finish what a killed one began.
 */
record Drop(
    Supplier<TableShape> shape,
    Catalog catalog,
    CatalogBarrier barrier,
    Requests requests,
    Ddl ddl,
    Store store) {

  /** Gives false if there was nothing to do. */
  @CanIgnoreReturnValue
  boolean finish(String name, ScanOptions scanOptions) {
    Listing listing = Futures.await(catalog::read);
    List<IndexEntry> dropping =
        listing.named(name).stream().filter(entry -> entry.state() == IndexState.DROPPING).toList();
    if (!dropping.isEmpty()) {
      // Writers keep it right for as long as anyone may query it. Read-only clients store no lease.
      CompletableFuture<Void> readOnlyClients =
          dropping.stream().anyMatch(entry -> entry.outOfUse() == null && !entry.isOutdated())
              ? requests.environment().delay(listing.readOnlyClientWait())
              : Futures.done();
      barrier.awaitWriters(listing.revision());
      Futures.await(() -> readOnlyClients);
      dropping.forEach(catalog.pendingDrops()::note);
      catalog.remove(dropping.stream().map(IndexEntry::id).collect(toImmutableSet()));
    }
    List<PendingDrops.Note> notes =
        catalog.pendingDrops().read().stream().filter(note -> note.name().equals(name)).toList();
    if (notes.isEmpty()) {
      return false;
    }
    barrier.awaitWriters(Futures.await(catalog::read).revision());
    for (int i = 0; i < notes.size(); i++) {
      PendingDrops.Note note = notes.get(i);
      ScanOptions share = scanOptions.within(TokenRange.ALL).step(i, notes.size());
      removeRows(note, share.step(0, 2));
      purgeLedger(note.id(), share.step(1, 2));
      new Checkpoints(requests, shape.get().table(), note.id()).clear();
      catalog.removeRangeMap(note.id());
      catalog.pendingDrops().forget(note);
    }
    return true;
  }

  /**
   * Deletes the rows and ledger cells of the indexes that are out of use, since no writer does any
   * more. Their tables stay, because a new version may take one over at any time.
   */
  void eraseOutOfUse(ScanOptions scanOptions) {
    // Only a stored verdict is final: a change to the schema could still be undone.
    Listing stored = catalog.storeSchemaChanges();
    for (IndexEntry entry : stored.entries()) {
      if (entry.outOfUse() != null) {
        barrier.awaitWriters(stored.revision());
        deleteRows(entry.id(), entry.helperTable(), scanOptions);
        purgeLedger(entry.id(), scanOptions);
      }
    }
  }

  private void removeRows(PendingDrops.Note note, ScanOptions step) {
    HelperTable table = new HelperTable(note.table(), HelperTable.Kind.INDEX);
    if (table.name().equals(shape.get().table())) {
      throw new SchemaException(
          "The catalog is damaged: it says that index "
              + note.name()
              + " is kept in "
              + shape.get()
              + " itself, which is left as it is");
    }
    if (Futures.await(() -> CatalogScan.isInUse(requests, table.name()))) {
      deleteRows(note.id(), table, step);
    } else {
      ddl.drop(table);
    }
  }

  private void deleteRows(long id, HelperTable table, ScanOptions step) {
    if (!ddl.isIntact(table)) {
      return;
    }
    KeyRange owned = KeyRange.startingWith(Bytes.wrap(Longs.toByteArray(id)));
    ParallelScan.over(
        StoredRow.scan(requests, table.name()),
        step,
        rows ->
            write(
                rows.stream()
                    .filter(row -> owned.contains(row.id().partition()))
                    .map(row -> new Mutation.DeleteRow(row.id(), Long.MAX_VALUE))));
  }

  /** An index's id is never used again, so its tombstones can outrank everything. */
  private void purgeLedger(long id, ScanOptions step) {
    if (!ddl.isIntact(HelperTable.ledger(shape.get().table()))) {
      return;
    }
    ParallelScan.over(
        LedgerCell.scan(requests, shape.get()),
        step,
        cells ->
            write(
                cells.stream()
                    .filter(cell -> cell.index() == id)
                    .map(cell -> EntityKey.ofLedger(cell.partition(), cell.row()))
                    .distinct()
                    .map(
                        entity ->
                            new Mutation.Trim(
                                entity, id, Mutation.Extent.EVERYTHING, 0, Long.MAX_VALUE))));
  }

  private CompletableFuture<Void> write(Stream<Mutation> mutations) {
    return store.write(mutations.toList());
  }
}
