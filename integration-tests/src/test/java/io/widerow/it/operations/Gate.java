package io.widerow.it.operations;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Statement;
import io.widerow.it.support.Eventually;
import io.widerow.it.support.SentRequest;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/**
 * A real session whose chosen requests wait until the gate opens, as in a long pause of a client.
 */
final class Gate implements AutoCloseable {
  private final CompletableFuture<Void> open = new CompletableFuture<>();
  private final AtomicInteger held = new AtomicInteger();
  private final CqlSession real;
  private volatile Predicate<String> holds = cql -> false;

  Gate(CqlSession real) {
    this.real = real;
  }

  CqlSession session() {
    return (CqlSession)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {CqlSession.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("executeAsync")
                  && arguments[0] instanceof Statement<?> statement
                  && holds.test(new SentRequest(statement, "", null).toString())) {
                held.incrementAndGet();
                return open.thenCompose(opened -> real.executeAsync(statement));
              }
              try {
                return method.invoke(real, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  void hold(Predicate<String> cql) {
    holds = cql;
  }

  void awaitHeld(int requests) {
    Eventually.holds("a request at the gate", () -> held.get() >= requests);
  }

  void open() {
    open.complete(null);
  }

  /** Close it before any table on its session, which would wait for the held requests. */
  @Override
  public void close() {
    open();
  }
}
