package io.widerow.it.support;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.session.Request;
import com.datastax.oss.driver.api.core.type.reflect.GenericType;
import com.datastax.oss.driver.internal.core.session.SessionWrapper;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** A view of a shared session that a test may close, and whose writes it may watch or delay. */
public final class BorrowedSession extends SessionWrapper implements CqlSession {
  private final CqlSession real;
  private volatile Function<Statement<?>, CompletionStage<AsyncResultSet>> server;

  public BorrowedSession(CqlSession real) {
    super(real);
    this.real = real;
    server = real::executeAsync;
  }

  /** Gives every asynchronous statement to {@code server}, which is to send it. */
  public void sendThrough(Function<Statement<?>, CompletionStage<AsyncResultSet>> server) {
    this.server = server;
  }

  @Override
  @SuppressWarnings("unchecked") // The result type has been compared.
  public <R extends Request, T> T execute(R request, GenericType<T> resultType) {
    return resultType.equals(Statement.ASYNC)
        ? (T) server.apply((Statement<?>) request)
        : real.execute(request, resultType);
  }

  @Override
  public CompletionStage<Void> closeAsync() {
    return completedFuture(null);
  }
}
