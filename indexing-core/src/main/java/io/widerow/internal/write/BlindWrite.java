package io.widerow.internal.write;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.widerow.error.RequestFailedException;
import io.widerow.error.WiderowException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Change;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.RetryingStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * The blind protocol, for indexes with one single-cell input and nothing covered:
 *
 * <ol>
 *   <li>put the index rows at the write's timestamp;
 *   <li>write the entity and a record of those rows, and answer;
 *   <li>{@link Sweep} the older rows away in the background.
 * </ol>
 *
 * <p>It is also the only sender of entity writes: the announced protocol adds its own statements to
 * steps 1 and 2, and a write that touches no index is step 2 alone.
 */
final class BlindWrite {
  /** The view of the catalog lapsed before the entity was written, so the write starts again. */
  static final class ViewLapsed extends WiderowException {
    private static final long serialVersionUID = 1;

    ViewLapsed() {
      super("the write took longer than the lease on the catalog");
    }
  }

  /** The write's TTL ran out while it waited for its unique values. */
  static final class Overdue extends WiderowException {
    private static final long serialVersionUID = 1;

    Overdue() {
      super("the write took longer than its TTL");
    }
  }

  private enum Stage {
    UNSENT,
    SENT,
    LANDED
  }

  private final WriteContext context;
  private final Sweeper sweeper;
  private final IndexSet view;
  private final TimedChange write;
  private final Change change;
  private final long timestamp;
  private final Map<BoundIndex, LedgerRecord> records = new LinkedHashMap<>();
  private volatile Stage stage = Stage.UNSENT;
  private volatile CompletableFuture<Void> swept = Futures.done();

  BlindWrite(
      WriteContext context,
      Sweeper sweeper,
      IndexSet view,
      TimedChange write,
      Map<BoundIndex, Set<Bytes>> keys) {
    this.context = context;
    this.sweeper = sweeper;
    this.view = view;
    this.write = write;
    change = write.change();
    timestamp = write.timestamp();
    keys.forEach(
        (index, ofIndex) -> records.put(index, LedgerRecord.ofKeys(0, timestamp, ofIndex)));
  }

  CompletableFuture<Void> run() {
    return putRows(List.of()).thenCompose(done -> writeEntity(List.of()));
  }

  CompletableFuture<Void> putRows(List<Mutation> alongside) {
    List<Mutation> puts = new ArrayList<>(alongside);
    records.forEach(
        (index, record) ->
            puts.addAll(
                context.putRows(index, change.key().encoded(), record.keys(), timestamp, 0)));
    return context
        .store()
        .write(puts)
        .whenComplete(
            (done, failure) -> {
              if (failure != null) {
                sweep(false);
              }
            });
  }

  CompletableFuture<Void> writeEntity(List<Mutation> alongside) {
    List<Mutation> mutations = new ArrayList<>();
    mutations.add(new Mutation.WriteEntity(write.asOf(context.nowSeconds()), timestamp));
    mutations.addAll(alongside);
    records.forEach(
        (index, record) -> mutations.add(Sweep.put(context, index, change.key(), record)));
    return send(mutations)
        .whenComplete(
            (done, failure) -> {
              if (failure == null) {
                stage = Stage.LANDED;
              } else if (RetryingStore.has(failure, RequestFailedException.Reason.UNAVAILABLE)
                  || RetryingStore.has(failure, RequestFailedException.Reason.REJECTED)) {
                stage = Stage.UNSENT;
              }
              sweep(failure == null);
            });
  }

  private CompletableFuture<Void> send(List<Mutation> mutations) {
    if (!view.isValidAt(context.environment().nanoTime())) {
      return failedFuture(new ViewLapsed());
    } else if (write.isOverdue(context)) {
      return failedFuture(new Overdue());
    }
    stage = Stage.SENT;
    return context.store().write(mutations);
  }

  private void sweep(boolean landed) {
    if (!records.isEmpty()) {
      swept =
          sweeper.add(
              change.key(),
              sweep ->
                  records.forEach(
                      (index, record) -> {
                        if (landed) {
                          sweep.landed(index, record, change.ttl());
                        } else {
                          sweep.failed(index, record);
                        }
                      }));
    }
  }

  Change change() {
    return change;
  }

  long timestamp() {
    return timestamp;
  }

  boolean mayHaveApplied() {
    return stage != Stage.UNSENT;
  }

  /** Whether the entity write was sent and never acknowledged, so that it may land at any time. */
  boolean mayStillLand() {
    return stage == Stage.SENT;
  }

  CompletableFuture<Void> swept() {
    return swept;
  }
}
