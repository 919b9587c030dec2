package io.widerow.internal.session;

import com.datastax.dse.driver.internal.core.cql.reactive.CqlRequestReactiveProcessor;
import com.datastax.dse.driver.internal.core.cql.reactive.DefaultReactiveResultSet;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.session.Request;
import com.datastax.oss.driver.api.core.type.reflect.GenericType;
import com.datastax.oss.driver.internal.core.cql.ResultSets;
import com.datastax.oss.driver.internal.core.session.SessionWrapper;
import com.datastax.oss.driver.internal.core.util.concurrent.BlockingOperation;
import com.datastax.oss.driver.internal.core.util.concurrent.CompletableFutures;
import com.google.common.base.Suppliers;
import io.widerow.config.Options;
import io.widerow.internal.async.Futures;
import io.widerow.internal.engine.Engine;
import io.widerow.internal.engine.KeyspaceOpener;
import io.widerow.internal.entity.TableShape;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The session that {@code Widerow.session} returns. Every way to execute ends in {@link #execute}.
 */
public final class IndexingSession extends SessionWrapper implements CqlSession {
  private final CqlSession session;
  private final Map<String, WatchedKeyspace> keyspaces = new LinkedHashMap<>();
  private final Options options;
  private final LongSupplier timestamps;
  private final StatementTexts texts;
  private final StatementRouter router;
  private final Supplier<CompletableFuture<Void>> closing = Suppliers.memoize(this::closeAll);
  private volatile boolean closed;

  /** Blocks. If {@code given} is such a session already, this one keeps its keyspaces too. */
  public IndexingSession(
      CqlSession given, Options options, LongSupplier timestamps, String keyspace) {
    super(unwrap(given));
    session = unwrap(given);
    this.options = options;
    this.timestamps = timestamps;
    if (given instanceof IndexingSession other) {
      keyspaces.putAll(other.keyspaces);
    }
    KeyspaceOpener opener = new KeyspaceOpener(session, options, timestamps, keyspace);
    keyspaces.putIfAbsent(opener.keyspace(), new WatchedKeyspace(opener));
    texts = new StatementTexts(session, keyspaces);
    router = new StatementRouter(session, timestamps);
  }

  /** The session for the library's own statements, which must not be indexed a second time. */
  public static CqlSession unwrap(CqlSession session) {
    return session instanceof IndexingSession wrapper ? wrapper.session : session;
  }

  public Options options() {
    return options;
  }

  public LongSupplier timestamps() {
    return timestamps;
  }

  /** A handle on the engine that keeps this table's indexes, if there is one with these options. */
  public @Nullable Engine lend(TableShape table, Options wanted) {
    WatchedKeyspace keyspace = closed ? null : keyspaces.get(table.keyspace());
    return keyspace == null ? null : keyspace.lend(table.table(), wanted);
  }

  @Override
  @SuppressWarnings("unchecked") // Each branch tests resultType.
  public <RequestT extends Request, ResultT> @Nullable ResultT execute(
      RequestT request, GenericType<ResultT> resultType) {
    if (!(request instanceof Statement<?> statement)) {
      return session.execute(request, resultType);
    }
    List<StatementText> children = texts.of(statement);
    List<WatchedTable> tables =
        children.size() == 1
            ? children.get(0).tables()
            : children.stream().flatMap(text -> text.tables().stream()).distinct().toList();
    if (tables.isEmpty()) {
      return session.execute(request, resultType);
    } else if (resultType.equals(Statement.ASYNC)) {
      return (ResultT) write(statement, children, tables);
    } else if (resultType.equals(Statement.SYNC)) {
      BlockingOperation.checkNotDriverThread();
      return (ResultT)
          ResultSets.newInstance(
              CompletableFutures.getUninterruptibly(write(statement, children, tables)));
    } else if (resultType.equals(CqlRequestReactiveProcessor.REACTIVE_RESULT_SET)) {
      return (ResultT) new DefaultReactiveResultSet(() -> write(statement, children, tables));
    }
    throw Refusals.cannotFollow(
        tables.get(0).toString(),
        "it is executed as a " + resultType + "; use execute, executeAsync or executeReactive");
  }

  private CompletionStage<AsyncResultSet> write(
      Statement<?> statement, List<StatementText> children, List<WatchedTable> tables) {
    return closed || session.isClosed()
        ? CompletableFuture.failedFuture(new IllegalStateException("Session is closed"))
        : Futures.call(() -> router.execute(statement, children, tables));
  }

  @Override
  public CompletionStage<Void> closeAsync() {
    return closing.get();
  }

  /** The writes under way need the session until their clean-up has ended. */
  private CompletableFuture<Void> closeAll() {
    closed = true;
    return router
        .whenAnswered()
        .thenRunAsync(() -> keyspaces.values().forEach(WatchedKeyspace::close), Futures.THREADS)
        .handle((done, failure) -> session.closeAsync())
        .thenCompose(stage -> stage);
  }
}
