package io.widerow.internal.write;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.widerow.config.WiderowListener;
import io.widerow.error.WriteFailedException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.entity.WriteResult;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.blind.BlindWrite;
import io.widerow.internal.write.repair.IndexRepairer;
import io.widerow.internal.write.shared.Background;
import io.widerow.internal.write.shared.IndexUpdate;
import io.widerow.internal.write.shared.LedgerAccess;
import io.widerow.internal.write.shared.Lifetimes;
import io.widerow.internal.write.shared.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/**
 * Runs a write through the index protocols, without regard to unique values: it takes the entities'
 * turns, makes a {@link WriteAttempt}, starts the clean-up, and answers.
 */
final class IndexedWriter {
  private final Store store;
  private final Lifetimes lifetimes;
  private final IndexSet.Source views;
  private final LedgerAccess ledgers;
  private final Protocols protocols;
  private final IndexRepairer repairer;
  private final WiderowListener listener;

  IndexedWriter(
      Store store,
      Lifetimes lifetimes,
      IndexSet.Source views,
      LedgerAccess ledgers,
      Protocols protocols,
      IndexRepairer repairer,
      WiderowListener listener) {
    this.store = store;
    this.lifetimes = lifetimes;
    this.views = views;
    this.ledgers = ledgers;
    this.protocols = protocols;
    this.repairer = repairer;
    this.listener = listener;
  }

  /**
   * Gives the answer, or nothing if the write must start again. Once the entity write may have been
   * applied, and only then, a failure is a {@link WriteFailedException}.
   *
   * @param cleanUps takes the work that goes on after the answer
   */
  CompletableFuture<Optional<WriteResult>> attempt(
      IndexSet view, Write write, boolean mayBackOff, Queue<CompletableFuture<Void>> cleanUps) {
    List<EntityKey> announced = Protocols.announcedEntities(view, write);
    CompletableFuture<Void> turnsEnd = new CompletableFuture<>();
    if (announced.isEmpty()) {
      return run(view, write, protocols.updatesFor(view, write, mayBackOff), cleanUps, turnsEnd);
    }
    return ledgers
        .takeTurns(announced, turnsEnd)
        .thenApply(begun -> protocols.updatesFor(view, write, mayBackOff))
        .whenComplete(
            (updates, refusal) -> {
              if (refusal != null) {
                turnsEnd.complete(null);
              }
            })
        .thenCompose(updates -> run(view, write, updates, cleanUps, turnsEnd));
  }

  private CompletableFuture<Optional<WriteResult>> run(
      IndexSet view,
      Write write,
      List<IndexUpdate> updates,
      Queue<CompletableFuture<Void>> cleanUps,
      CompletableFuture<Void> turnsEnd) {
    WriteAttempt attempt = new WriteAttempt(store, lifetimes, view, write, updates);
    CompletableFuture<Optional<WriteResult>> answer = new CompletableFuture<>();
    Futures.onDone(
        Futures.call(attempt::run),
        (result, failure) -> {
          IndexUpdate.Outcome outcome = attempt.outcome();
          cleanUp(view.shape(), updates, outcome, failure != null, cleanUps, turnsEnd);
          boolean sent = outcome != IndexUpdate.Outcome.NOT_APPLIED;
          Futures.onDone(
              sent ? catchUp(view, write) : Futures.done(),
              (done, lateFailure) -> {
                Throwable cause = failure != null ? failure : lateFailure;
                if (cause == null) {
                  answer.complete(result);
                } else {
                  answer.completeExceptionally(
                      sent ? new WriteFailedException(true, write.timestamp(), cause) : cause);
                }
              });
        });
    return answer;
  }

  private void cleanUp(
      TableShape shape,
      List<IndexUpdate> updates,
      IndexUpdate.Outcome outcome,
      boolean failed,
      Queue<CompletableFuture<Void>> cleanUps,
      CompletableFuture<Void> turnsEnd) {
    if (failed || outcome == IndexUpdate.Outcome.MAY_LAND_AGAIN) {
      ledgers.retireId();
    }
    List<CompletableFuture<Void>> inTurn = new ArrayList<>(updates.size());
    for (IndexUpdate update : updates) {
      CompletableFuture<Void> finished = Futures.call(() -> update.finish(outcome));
      // A sweep uses no id of this client's, so the next write need not wait for it.
      if (!(update instanceof BlindWrite)) {
        finished = Background.reporting(listener, shape, ledgers.retiringIdOnFailure(finished));
        inTurn.add(finished);
      }
      cleanUps.add(finished);
    }
    Futures.forward(Futures.all(inTurn), turnsEnd);
  }

  /** A write that outlived its lease may have been missed by the build of a new index. */
  private CompletableFuture<Void> catchUp(IndexSet used, Write write) {
    if (used.isValidAt(lifetimes.environment().nanoTime())) {
      return Futures.done();
    }
    return views
        .current()
        .thenCompose(
            latest ->
                Futures.inTurn(
                    write.changes(),
                    change ->
                        repairer.repair(
                            change.key(),
                            Maps.toMap(
                                Iterables.filter(
                                    latest.all(),
                                    index ->
                                        used.byId(index.id()) == null && index.isTouchedBy(change)),
                                index -> List.of()))));
  }
}
