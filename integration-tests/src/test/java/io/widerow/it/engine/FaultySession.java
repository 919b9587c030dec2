package io.widerow.it.engine;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.ExecutionInfo;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.session.Request;
import com.datastax.oss.driver.api.core.type.reflect.GenericType;
import com.datastax.oss.driver.internal.core.session.SessionWrapper;
import com.google.common.reflect.Reflection;
import io.widerow.it.support.SentRequest;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** A real session whose asynchronous requests a test can answer in the server's place. */
final class FaultySession extends SessionWrapper implements CqlSession {
  private volatile Function<Statement<?>, CompletionStage<AsyncResultSet>> server;

  FaultySession(CqlSession real) {
    super(real);
    heal();
  }

  void answerWith(Function<Statement<?>, CompletionStage<AsyncResultSet>> server) {
    this.server = server;
  }

  void heal() {
    server = this::forward;
  }

  CompletionStage<AsyncResultSet> forward(Statement<?> statement) {
    return ((CqlSession) getDelegate()).executeAsync(statement);
  }

  @Override
  @SuppressWarnings("unchecked") // The result type has been compared.
  public <R extends Request, T> T execute(R request, GenericType<T> resultType) {
    return resultType.equals(Statement.ASYNC)
        ? (T) server.apply((Statement<?>) request)
        : super.execute(request, resultType);
  }

  static String cql(Statement<?> statement) {
    return new SentRequest(statement, "", new CompletableFuture<>()).toString();
  }

  /** A page with no rows that is not the last. */
  static AsyncResultSet emptyPage(ByteBuffer next) {
    ExecutionInfo info =
        answering(ExecutionInfo.class, Map.of("getPagingState", next, "getWarnings", List.of()));
    return answering(
        AsyncResultSet.class,
        Map.of("getExecutionInfo", info, "currentPage", List.of(), "hasMorePages", true));
  }

  private static <T> T answering(Class<T> type, Map<String, Object> byMethod) {
    return Reflection.newProxy(type, (proxy, method, arguments) -> byMethod.get(method.getName()));
  }
}
