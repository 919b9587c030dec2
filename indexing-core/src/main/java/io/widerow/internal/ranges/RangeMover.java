package io.widerow.internal.ranges;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.widerow.internal.async.Futures;
import io.widerow.internal.catalog.RangeCatalog;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.index.RangeState;
import io.widerow.internal.index.RowId;
import io.widerow.internal.index.Transfer;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.RangeRows;
import io.widerow.internal.store.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Takes the move of one index from whatever phase it is in to its end.
 *
 * <p>Each phase starts by waiting until every client has learnt of it, so clients are never two
 * phases apart. Copied cells keep their write times and TTLs, and therefore merge with concurrent
 * writes as the originals would: the copy needs no lock. Every change of the catalog is conditional
 * on the state that this mover last saw. So any number of movers may work on one move, and one that
 * finds itself overtaken just stops.
 */
public final class RangeMover {
  private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(5);

  private final RangeCatalog catalog;
  private final IndexSet.Source views;
  private final PartitionPager pager;
  private final Store store;
  private final BoundIndex index;
  private final List<Transfer> transfers;
  private RangeState state;
  private boolean overtaken;
  private long rowsCopied;
  private long checkpointedAt;

  /** {@code store} must not route, and {@code index} is from a view that shows the move. */
  public RangeMover(
      RangeCatalog catalog,
      IndexSet.Source views,
      PartitionPager pager,
      Store store,
      BoundIndex index) {
    this.catalog = catalog;
    this.views = views;
    this.pager = pager;
    this.store = store;
    this.index = index;
    transfers = index.ranges().transfers();
    state = index.ranges().state();
  }

  /** Tells whether this mover ended the move; if not, another has taken it further. */
  public CompletableFuture<Boolean> run() {
    return Futures.loop(
            () ->
                overtaken || state.phase() == RangeState.Phase.STABLE
                    ? completedFuture(false)
                    : runPhase().thenCompose(done -> advance(state.next())).thenApply(done -> true))
        .thenApply(done -> !overtaken);
  }

  public long rowsCopied() {
    return rowsCopied;
  }

  private CompletableFuture<Void> runPhase() {
    return switch (state.phase()) {
      case PREPARING, STABLE -> catalog.awaitClients(index.id(), false);
      case COPYING -> catalog.awaitClients(index.id(), false).thenCompose(done -> copyAll());
      case SWITCHED -> catalog.awaitClients(index.id(), true);
      // With a short gc_grace_seconds, the tombstone alone would not stop a late put for long.
      case DELETING -> catalog.awaitClients(index.id(), false).thenCompose(done -> deleteOld());
    };
  }

  private CompletableFuture<Void> advance(RangeState next) {
    return overtaken
        ? Futures.done()
        : catalog
            .advance(index.id(), state, next)
            .thenAccept(
                applied -> {
                  overtaken = !applied;
                  state = next;
                });
  }

  private CompletableFuture<Void> copyAll() {
    checkpointedAt = pager.environment().nanoTime();
    List<Integer> places = new ArrayList<>();
    for (int place = state.copied(); place < transfers.size(); place++) {
      places.add(place);
    }
    return Futures.inTurn(
        places,
        place ->
            overtaken
                ? Futures.done()
                : copy(transfers.get(place)).thenCompose(done -> checkpoint(place + 1)));
  }

  private CompletableFuture<Void> copy(Transfer transfer) {
    return pager.forEachPage(
        index.table(),
        transfer.partition().stored(transfer.from()),
        transfer.keys(),
        page ->
            views
                .current()
                .thenCompose(
                    view -> {
                      // This also ends the copy before a drop removes the index's rows.
                      BoundIndex current = view.byId(index.id());
                      overtaken = current == null || !current.ranges().state().equals(state);
                      return overtaken ? Futures.done() : write(transfer, page.rows());
                    })
                .thenApply(done -> !overtaken));
  }

  private CompletableFuture<Void> write(Transfer transfer, List<RangeRows.LiveRow> rows) {
    List<Mutation> cells = new ArrayList<>();
    for (RangeRows.LiveRow row : rows) {
      RowId target =
          new RowId(index.table(), transfer.partition().stored(transfer.to()), row.key());
      RangeRows.Cell version = row.version();
      if (version != null) {
        cells.add(new Mutation.PutRow(target, version.writtenAt(), version.ttl()));
      }
      // A copy expires later than its original, and a confirmation must not outlive its entity.
      // An empty cell confirms nothing, and may be all that keeps the row.
      RangeRows.Cell confirmed = row.confirmed();
      if (confirmed != null && (confirmed.ttl() == 0 || !confirmed.value().hasRemaining())) {
        cells.add(
            new Mutation.ConfirmRow(
                target, confirmed.writtenAt(), confirmed.value(), confirmed.ttl()));
      }
    }
    rowsCopied += rows.size();
    return cells.isEmpty() ? Futures.done() : store.write(cells);
  }

  private CompletableFuture<Void> checkpoint(int copied) {
    long now = pager.environment().nanoTime();
    if (copied == transfers.size() || now - checkpointedAt < CHECKPOINT_INTERVAL.toNanos()) {
      return Futures.done();
    }
    checkpointedAt = now;
    return advance(state.withCopied(copied));
  }

  private CompletableFuture<Void> deleteOld() {
    return Futures.inTurn(
        transfers,
        transfer ->
            pager
                .rows()
                .delete(
                    index.table(), transfer.partition().stored(transfer.from()), transfer.keys()));
  }
}
