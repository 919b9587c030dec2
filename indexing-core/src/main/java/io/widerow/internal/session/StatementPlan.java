package io.widerow.internal.session;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Column;
import io.widerow.internal.session.parser.ParsedBatch;
import io.widerow.internal.session.parser.ParsedWrite;
import io.widerow.internal.session.parser.SyntaxException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a statement or batch does to indexed tables, and the form in which it has to be sent. */
final class StatementPlan {
  private final CqlSession session;
  private final Statement<?> statement;
  private final Map<WatchedTable, IndexedView> views;
  // In the statement's order. A child of a batch that writes no indexed table is kept as it is.
  private final List<Supplier<List<CompletableFuture<BatchableStatement<?>>>>> parts =
      new ArrayList<>();
  private final List<PlannedWrite> writes = new ArrayList<>(1);
  private @Nullable BatchType batchType;
  private long timestamp;

  private StatementPlan(
      CqlSession session, Statement<?> statement, Map<WatchedTable, IndexedView> views) {
    this.session = session;
    this.statement = statement;
    this.views = views;
    batchType = statement instanceof BatchStatement batch ? batch.getBatchType() : null;
    timestamp = statement.getQueryTimestamp();
  }

  /** Fails, having written nothing, if a write to one of {@code views} cannot be followed. */
  static CompletableFuture<StatementPlan> of(
      CqlSession session,
      Statement<?> statement,
      List<StatementText> texts,
      Map<WatchedTable, IndexedView> views) {
    StatementPlan plan = new StatementPlan(session, statement, views);
    if (!(statement instanceof BatchStatement batch)) {
      return plan.add(statement, texts.get(0)).thenApply(done -> plan);
    }
    Iterator<StatementText> text = texts.iterator();
    return Futures.inTurn(batch, child -> plan.add(child, text.next())).thenApply(done -> plan);
  }

  private CompletableFuture<Void> add(Statement<?> child, StatementText text) {
    WatchedTable indexed = Iterables.find(text.tables(), views::containsKey, null);
    if (indexed == null) {
      parts.add(() -> List.of(completedFuture((BatchableStatement<?>) child)));
      return Futures.done();
    }
    return Futures.call(
            () -> text.valuesIn(child, session).thenCompose(values -> add(child, text, values)))
        .exceptionallyCompose(failure -> explain(Futures.cause(failure), indexed, child, text));
  }

  private CompletableFuture<Void> add(
      Statement<?> child, StatementText text, List<@Nullable ByteBuffer> values) {
    ParsedBatch batch = text.batch();
    if (batch != null) {
      if (batchType != null) {
        throw Refusals.invalid("Invalid statement in batch: a batch cannot hold another");
      }
      batchType = batch.logged() ? BatchType.LOGGED : BatchType.UNLOGGED;
      Long own =
          new SourceWrite(child, text.text(), text.writes().get(0), values)
              .setting(batch.timestamp(), DataTypes.BIGINT, "timestamp");
      timestamp = own == null ? timestamp : own;
    }
    boolean timed = batch != null && batch.timestamp() != null;
    return Futures.inTurn(
        text.writes(), write -> add(new SourceWrite(child, text.text(), write, values), timed));
  }

  private CompletableFuture<Void> add(SourceWrite source, boolean batchHasTimestamp) {
    IndexedView view = views.get(source.write().table());
    if (view == null) {
      parts.add(() -> List.of(source.alone(session, Map.of())));
      return Futures.done();
    }
    return WritePlanner.plan(source, view)
        .thenAccept(
            write -> {
              if (batchType != null && write.truncates()) {
                throw Refusals.invalid("Invalid statement in batch: TRUNCATE");
              } else if (batchHasTimestamp
                  && (write.parsed().using().timestamp() != null || write.parsed().conditional())) {
                throw Refusals.invalid(
                    "A batch with a timestamp cannot hold another timestamp, or a condition");
              }
              int position = writes.size();
              writes.add(write);
              parts.add(() -> statementsFor(writes.get(position)));
            });
  }

  private CompletableFuture<Void> explain(
      Throwable failure, WatchedTable table, Statement<?> child, StatementText text) {
    if (!(failure instanceof SyntaxException || failure instanceof InvalidInputException)) {
      return failedFuture(failure);
    }
    InvalidInputException refusal =
        Refusals.cannotFollow(table.toString(), String.valueOf(failure.getMessage()));
    return failure instanceof SyntaxException && child instanceof SimpleStatement
        ? Refusals.ofSyntax(
                session,
                SimpleStatement.newInstance(text.text()).setKeyspace(child.getKeyspace()),
                refusal)
            .thenCompose(CompletableFuture::failedFuture)
        : failedFuture(refusal);
  }

  List<PlannedWrite> writes() {
    return writes;
  }

  /** Whether Cassandra has accepted the text, and its one change says all that it does. */
  boolean isOneKnownChange() {
    PlannedWrite write = writes.get(0);
    // Setting a collection to null, unlike deleting it, spares the elements of the same timestamp.
    boolean deletes = write.parsed().kind() == ParsedWrite.Kind.DELETE;
    return !isBatch()
        && write.source().isPrepared()
        && write.changes().size() == 1
        && write.parsed().onlyBindsValues()
        && write.changes().get(0).edits().stream()
            .noneMatch(
                edit ->
                    edit.column().kind() == Column.Kind.STATIC
                        || (deletes && edit.column().isMultiCell()));
  }

  boolean hasRange() {
    return Iterables.any(writes, write -> write.range() != null);
  }

  boolean isBatch() {
    return batchType != null;
  }

  /** The application's timestamp for the writes that have none of their own, if it gave one. */
  OptionalLong timestamp() {
    return timestamp == Statement.NO_DEFAULT_TIMESTAMP
        ? OptionalLong.empty()
        : OptionalLong.of(timestamp);
  }

  /**
   * The statement to send. It is the application's own unless it has computed keys or range
   * deletes, whose rows are listed here.
   */
  CompletableFuture<Statement<?>> finish() {
    boolean unchanged = true;
    for (PlannedWrite write : writes) {
      unchanged &= write.range() == null && write.computed().isEmpty();
    }
    if (unchanged) {
      return completedFuture(statement);
    }
    List<PlannedWrite> given = List.copyOf(writes);
    return Futures.inTurn(
            IntStream.range(0, given.size())
                .filter(i -> given.get(i).range() != null)
                .boxed()
                .toList(),
            i ->
                RangeDeletes.listed(given.get(i), given)
                    .thenAccept(listed -> writes.set(i, listed)))
        .thenCompose(done -> rewrite());
  }

  private List<CompletableFuture<BatchableStatement<?>>> statementsFor(PlannedWrite write) {
    return write.range() != null
        ? RangeDeletes.statements(session, write)
        : List.of(write.source().alone(session, write.computed()));
  }

  private CompletableFuture<Statement<?>> rewrite() {
    List<CompletableFuture<BatchableStatement<?>>> children =
        parts.stream().flatMap(part -> part.get().stream()).toList();
    return Futures.all(children)
        .thenApply(
            done ->
                Statements.withOptionsOf(
                    statement,
                    batchType == null
                        ? children.get(0).join()
                        : BatchStatement.newInstance(
                                batchType, Lists.transform(children, CompletableFuture::join))
                            .setKeyspace(statement.getKeyspace())));
  }
}
