package io.widerow.internal.session;

import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import io.widerow.error.WriteFailedException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.InFlightTracker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends a write straight on if its tables have no indexes, and through the index protocols
 * otherwise.
 */
final class StatementRouter {
  private static final Logger LOG = LoggerFactory.getLogger(StatementRouter.class);

  private final CqlSession session;
  private final LongSupplier timestamps;
  private final InFlightTracker unanswered = new InFlightTracker();
  // The writes that could not be planned during their calls, and so reach their engines late.
  private volatile CompletableFuture<?> delayed = Futures.done();

  StatementRouter(CqlSession session, LongSupplier timestamps) {
    this.session = session;
    this.timestamps = timestamps;
  }

  /** {@code tables} are the watched tables that {@code texts} write. */
  CompletableFuture<AsyncResultSet> execute(
      Statement<?> given, List<StatementText> texts, List<WatchedTable> tables) {
    CompletableFuture<AsyncResultSet> answer = new CompletableFuture<>();
    if (areUnindexed(tables)) {
      answer(session.executeAsync(given).toCompletableFuture(), given, texts, tables, answer);
      return answer;
    }
    Statement<?> statement = Statements.withValuesEncoded(given, session.getContext());
    unanswered.add(answer);
    // Both are taken before any wait, so that writes keep the order of their calls.
    long ours = timestamps.getAsLong();
    long drivers = session.getContext().getTimestampGenerator().next();
    CompletableFuture<?> earlier = delayed;
    AtomicBoolean planned = new AtomicBoolean();
    Function<StatementPlan, CompletableFuture<AsyncResultSet>> run =
        plan -> {
          planned.set(true);
          // A batch may write other tables too, whose earlier writes had the driver's timestamps.
          long now = plan.isBatch() ? Math.max(ours, drivers) : ours;
          // A range delete lists its rows, and must find those of earlier calls.
          return (plan.hasRange() ? earlier : Futures.done())
              .thenCompose(done -> new IndexedExecution(session, statement, plan, now).run());
        };
    Futures.onDone(
        viewsOf(tables),
        (views, failure) -> {
          if (failure != null) {
            answer.completeExceptionally(Refusals.unwrapped(failure));
            return;
          }
          List<WatchedTable> unindexed =
              views.size() == tables.size()
                  ? List.of()
                  : tables.stream().filter(table -> !views.containsKey(table)).toList();
          answer(
              Futures.call(
                  () ->
                      views.isEmpty()
                          ? sendAt(statement, drivers)
                          : plan(statement, texts, views).thenCompose(run)),
              statement,
              texts,
              unindexed,
              answer);
        });
    if (!planned.get() && !texts.stream().allMatch(StatementText::onlyDeletes)) {
      noteDelayed(answer);
    }
    return answer;
  }

  private synchronized void noteDelayed(CompletableFuture<?> answer) {
    delayed = CompletableFuture.allOf(delayed, answer.handle((result, failure) -> true));
  }

  /** Completes when the writes so far have been answered, other than those sent straight on. */
  CompletableFuture<Void> whenAnswered() {
    return unanswered.whenFinished();
  }

  private CompletableFuture<AsyncResultSet> sendAt(Statement<?> statement, long timestamp) {
    boolean timed = statement.getQueryTimestamp() != Statement.NO_DEFAULT_TIMESTAMP;
    return session
        .executeAsync(timed ? statement : statement.setQueryTimestamp(timestamp))
        .toCompletableFuture();
  }

  private CompletableFuture<StatementPlan> plan(
      Statement<?> statement, List<StatementText> texts, Map<WatchedTable, IndexedView> views) {
    return StatementPlan.of(session, statement, texts, views)
        .exceptionallyCompose(failure -> failedFuture(Refusals.unwrapped(failure)));
  }

  private static boolean areUnindexed(List<WatchedTable> tables) {
    for (WatchedTable table : tables) {
      if (!table.isUnindexed()) {
        return false;
      }
    }
    return true;
  }

  private static CompletableFuture<Map<WatchedTable, IndexedView>> viewsOf(
      List<WatchedTable> tables) {
    Map<WatchedTable, IndexedView> views = new HashMap<>(4);
    return Futures.inTurn(
            tables,
            table ->
                table
                    .indexes()
                    .thenAccept(view -> view.ifPresent(found -> views.put(table, found))))
        .thenApply(done -> views);
  }

  /**
   * A write that outlived the lease on an unindexed table may have been missed by a new index's
   * build.
   */
  private void answer(
      CompletableFuture<AsyncResultSet> sent,
      Statement<?> statement,
      List<StatementText> texts,
      List<WatchedTable> unindexed,
      CompletableFuture<AsyncResultSet> answer) {
    Futures.onDone(
        sent,
        (result, failure) -> {
          if (failure instanceof QueryValidationException || areUnindexed(unindexed)) {
            Futures.forward(sent, answer);
            return;
          }
          Futures.onDone(
              viewsOf(unindexed)
                  .thenCompose(
                      views -> views.isEmpty() ? Futures.done() : catchUp(statement, texts, views)),
              (done, late) -> {
                if (late != null && failure == null) {
                  answer.completeExceptionally(
                      new WriteFailedException(true, statement.getQueryTimestamp(), late));
                } else {
                  Futures.forward(sent, answer);
                }
              });
        });
  }

  private CompletableFuture<Void> catchUp(
      Statement<?> statement, List<StatementText> texts, Map<WatchedTable, IndexedView> views) {
    return plan(statement, texts, views)
        .thenCompose(plan -> Futures.inTurn(plan.writes(), this::reindex));
  }

  private CompletableFuture<Void> reindex(PlannedWrite write) {
    if (write.range() != null || write.truncates() || !write.computed().isEmpty()) {
      LOG.warn(
          "{} got its first index while a write was under way whose rows are not known; repair it after the build",
          write.view().table());
    }
    return Futures.inTurn(
        write.changes(), change -> write.view().engine().maintenance().reindexEntity(change.key()));
  }
}
