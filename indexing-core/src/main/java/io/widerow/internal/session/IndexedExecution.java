package io.widerow.internal.session;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.servererrors.WriteTimeoutException;
import com.google.common.collect.Iterables;
import io.widerow.error.WiderowException;
import io.widerow.error.WriteFailedException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.engine.Engine;
import io.widerow.internal.engine.WriteSettings;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.WriteResult;
import io.widerow.internal.write.shared.EntityStatement;
import io.widerow.internal.write.shared.Write;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Runs one planned statement as the entity write of the index protocols.
 *
 * <p>The protocols take the changes of one table at one timestamp. So the statement's changes are
 * grouped that way, and each group's entity write is the whole write of the next group. The last
 * one's is the statement itself, which is therefore sent once, after every group has put its rows.
 * Groups nest in one order, and never share a writer, so two statements cannot wait for each other.
 *
 * <p>The commonest write, a prepared one that sets columns of one row, is sent as its change
 * instead.
 */
final class IndexedExecution {
  private record Group(IndexedView view, long timestamp, int writer, List<Change> changes) {}

  private final CqlSession session;
  private final Statement<?> original;
  private final StatementPlan plan;
  private final long timestamp;
  private final boolean conditional;
  private final AtomicReference<CompletableFuture<AsyncResultSet>> sent = new AtomicReference<>();

  /** {@code now} is the timestamp of the writes to which the application gave none. */
  IndexedExecution(CqlSession session, Statement<?> original, StatementPlan plan, long now) {
    this.session = session;
    this.original = original;
    this.plan = plan;
    conditional = plan.writes().stream().anyMatch(write -> write.parsed().conditional());
    timestamp = conditional ? now : plan.timestamp().orElse(now);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The last step unwraps it.
  CompletableFuture<AsyncResultSet> run() {
    if (original.getNowInSeconds() != Statement.NO_NOW_IN_SECONDS) {
      throw Refusals.cannotFollow(
          firstView().table().toString(), "it sets the server's clock with setNowInSeconds");
    }
    PlannedWrite first = plan.writes().get(0);
    if (first.truncates()) {
      return CompletableFuture.runAsync(
              first.view().engine().maintenance()::truncate, Futures.THREADS)
          .exceptionallyCompose(failure -> failedFuture(Refusals.unwrapped(failure)))
          .thenCompose(done -> emptyResult());
    } else if (first.range() != null && !plan.isBatch()) {
      return RangeDeletes.run(first, timestampOf(first)).thenCompose(done -> emptyResult());
    }
    return (canShareRequests()
            ? writeChange(first)
            : plan.finish().thenCompose(statement -> write(groups(), 0, prepared(statement))))
        .handle((result, failure) -> answer(failure))
        .thenCompose(answer -> answer);
  }

  private boolean canShareRequests() {
    return plan.isOneKnownChange()
        && !Statements.hasOwnOptions(original)
        && level().equals(firstView().engine().requests().levels().write());
  }

  /** As IndexedTable writes: in one mutation with its record, and in a request with others. */
  private CompletableFuture<WriteResult> writeChange(PlannedWrite write) {
    Engine engine = write.view().engine();
    // If the write fails, the receiver is kept as long as the key is, so it must not refer to this.
    AtomicReference<CompletableFuture<AsyncResultSet>> received = sent;
    engine
        .requests()
        .entityResults()
        .expect(write.changes().get(0).key(), result -> received.set(completedFuture(result)));
    return engine.write(Write.of(write.changes(), timestampOf(write)));
  }

  private IndexedView firstView() {
    return plan.writes().get(0).view();
  }

  /** An empty batch has the result that the statement would have had. */
  private CompletableFuture<AsyncResultSet> emptyResult() {
    return session
        .executeAsync(
            Statements.withOptionsOf(original, BatchStatement.newInstance(BatchType.UNLOGGED)))
        .toCompletableFuture();
  }

  private long timestampOf(PlannedWrite write) {
    if (conditional || (write.timestamp() == null && plan.timestamp().isEmpty())) {
      return timestamp;
    }
    return write
        .view()
        .engine()
        .timestampFor(
            WriteSettings.DEFAULTS.withTimestamp(requireNonNullElse(write.timestamp(), timestamp)));
  }

  private List<Group> groups() {
    List<PlannedWrite> writes = new ArrayList<>(plan.writes());
    writes.removeIf(write -> write.changes().isEmpty());
    writes.sort(
        Comparator.comparing((PlannedWrite write) -> write.view().table().toString())
            .thenComparingLong(this::timestampOf));
    List<Group> groups = new ArrayList<>(1);
    int rows = 0;
    for (PlannedWrite write : writes) {
      Group last = Iterables.getLast(groups, null);
      boolean sameTable = last != null && last.view.equals(write.view());
      long at = timestampOf(write);
      if (last == null || !sameTable || last.timestamp != at) {
        last =
            new Group(
                write.view(),
                at,
                last != null && sameTable ? last.writer + 1 : 0,
                new ArrayList<>());
        groups.add(last);
      }
      last.changes.addAll(write.changes());
      rows += write.changes().size();
      if (rows > KeySelection.MAX_ROWS || last.writer >= WatchedTable.MAX_WRITERS) {
        throw Refusals.cannotFollow(
            write.view().table().toString(),
            "a batch may change "
                + KeySelection.MAX_ROWS
                + " rows, and give a table "
                + WatchedTable.MAX_WRITERS
                + " timestamps, at most; split it");
      }
    }
    return groups;
  }

  private Statement<?> prepared(Statement<?> statement) {
    Statement<?> atLevel = statement.setConsistencyLevel(level());
    // A serial read decides a conditional write only if both have the same serial level.
    return conditional
        ? atLevel.setSerialConsistencyLevel(firstView().engine().requests().levels().serial())
        : atLevel.setQueryTimestamp(timestamp);
  }

  private ConsistencyLevel level() {
    ConsistencyLevel level = Statements.levelOf(original, session.getContext());
    for (PlannedWrite write : plan.writes()) {
      level = Statements.satisfying(level, write.view().engine().requests());
    }
    return level;
  }

  private CompletableFuture<WriteResult> write(
      List<Group> groups, int next, Statement<?> statement) {
    if (next == groups.size()) {
      CompletableFuture<AsyncResultSet> answered =
          firstView().engine().requests().writeAsGiven(statement);
      sent.set(answered);
      return answered.thenApply(
          result ->
              !conditional || result.wasApplied()
                  ? WriteResult.APPLIED
                  : new WriteResult(false, null));
    }
    Group group = groups.get(next);
    Write write =
        new Write(
            group.changes,
            group.timestamp,
            conditional,
            new EntityStatement() {
              @Override
              public CompletableFuture<WriteResult> send(Write own) {
                return write(groups, next + 1, statement);
              }

              @Override
              public boolean isReplayable() {
                return plan.isOneKnownChange();
              }
            },
            0);
    return group.view.table().engine(group.writer).thenCompose(engine -> engine.write(write));
  }

  private CompletableFuture<AsyncResultSet> answer(@Nullable Throwable failure) {
    CompletableFuture<AsyncResultSet> answered = sent.get();
    if (answered != null && (failure == null || answered.isCompletedExceptionally())) {
      return answered.exceptionallyCompose(own -> failedFuture(Refusals.unwrapped(own)));
    } else if (failure != null
        && ((answered == null && !mayHaveApplied(failure)) || leavesOutcomeOpen(failure))) {
      return failedFuture(Refusals.unwrapped(failure));
    }
    // A driver's exception from another request could say that nothing was written.
    return failedFuture(
        new WriteFailedException(
            true,
            timestamp,
            failure != null
                ? Refusals.unwrapped(failure)
                : new WiderowException(
                    "its TTL ran out while its unique values were being claimed")));
  }

  private static boolean leavesOutcomeOpen(Throwable failure) {
    Throwable cause = Refusals.unwrapped(failure);
    return cause instanceof WriteTimeoutException || cause instanceof DriverTimeoutException;
  }

  private static boolean mayHaveApplied(Throwable failure) {
    return Futures.cause(failure) instanceof WriteFailedException failed && failed.mayHaveApplied();
  }
}
