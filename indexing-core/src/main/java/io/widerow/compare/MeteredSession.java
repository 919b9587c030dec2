package io.widerow.compare;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.QueryTrace;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.session.Request;
import com.datastax.oss.driver.api.core.type.reflect.GenericType;
import com.datastax.oss.driver.internal.core.session.SessionWrapper;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.widerow.error.WiderowException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.HelperTable;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A view of the session that counts one contender's requests, and can trace them. */
public final class MeteredSession extends SessionWrapper implements CqlSession {
  private static final int MAX_TRACES = 64;
  private static final int TRACE_ATTEMPTS = 10;
  private static final int PAGE_SIZE = 5000;

  private final ConsistencyLevel consistency;
  private final LongAdder requests = new LongAdder();
  private volatile @Nullable Queue<CompletionStage<?>> traced;

  /**
   * Starts a count at zero.
   *
   * @param scratch gives the session and the consistency level
   */
  public MeteredSession(ScratchKeyspace scratch) {
    super(scratch.session());
    consistency = scratch.consistency();
  }

  @Override
  public <R extends Request, T> @Nullable T execute(R request, GenericType<T> resultType) {
    if (!(request instanceof Statement<?> statement) || isLease(statement)) {
      return super.execute(request, resultType);
    }
    requests.increment();
    Queue<CompletionStage<?>> traces = traced;
    if (traces == null) {
      return super.execute(request, resultType);
    }
    T result = super.execute(statement.setTracing(true), resultType);
    if (result instanceof CompletionStage<?> stage) {
      traces.add(stage);
    }
    return result;
  }

  /** Renewing a lease is the work of no operation. */
  private static boolean isLease(Statement<?> statement) {
    String query =
        statement instanceof BoundStatement bound ? bound.getPreparedStatement().getQuery() : "";
    return query.contains(HelperTable.STATE.name()) || query.contains(HelperTable.CATALOG.name());
  }

  /**
   * Prepares a statement with the consistency level that Widerow uses, and a timeout of a minute.
   *
   * @param cql the statement
   * @return the prepared statement
   */
  public PreparedStatement statement(String cql) {
    return prepare(
        SimpleStatement.newInstance(cql)
            .setConsistencyLevel(consistency)
            .setPageSize(PAGE_SIZE)
            .setTimeout(ScratchKeyspace.TIMEOUT));
  }

  CompletionStage<?> batch(BatchType type, List<BatchableStatement<?>> statements) {
    return executeAsync(
        statements.size() == 1
            ? statements.get(0)
            : BatchStatement.newInstance(type, statements).setConsistencyLevel(consistency));
  }

  /**
   * Reads every page of a query. The driver's own paging would bypass the count.
   *
   * @param <T> the type of the results
   * @param statement the query
   * @param reader maps a row
   * @return all results, in memory
   */
  public <T> CompletionStage<List<T>> rows(BoundStatement statement, Function<Row, T> reader) {
    return rows(statement, reader, new ArrayList<>());
  }

  private <T> CompletionStage<List<T>> rows(
      BoundStatement statement, Function<Row, T> reader, List<T> rows) {
    return executeAsync(statement)
        .thenCompose(
            page -> {
              page.currentPage().forEach(row -> rows.add(reader.apply(row)));
              return page.hasMorePages()
                  ? rows(
                      statement.setPagingState(page.getExecutionInfo().getPagingState()),
                      reader,
                      rows)
                  : completedFuture(rows);
            });
  }

  long requests() {
    return requests.sum();
  }

  /** The nodes in the traces of what {@code work} sends; null if a trace cannot be read. */
  @Nullable Integer nodesContactedBy(Runnable work) {
    Queue<CompletionStage<?>> traces = new ConcurrentLinkedQueue<>();
    traced = traces;
    try {
      work.run();
      Set<InetSocketAddress> nodes = new HashSet<>();
      for (CompletionStage<?> stage : Iterables.limit(traces, MAX_TRACES)) {
        traceOf((AsyncResultSet) Futures.await(() -> stage))
            .getEvents()
            .forEach(event -> nodes.add(event.getSourceAddress()));
      }
      return nodes.isEmpty() ? null : nodes.size();
    } catch (DriverException | WiderowException | IllegalStateException noTrace) {
      return null;
    } finally {
      traced = null;
    }
  }

  /** Nodes write their traces after they answer. */
  private static QueryTrace traceOf(AsyncResultSet result) {
    for (int attempt = 1; ; attempt++) {
      try {
        return result.getExecutionInfo().getQueryTrace();
      } catch (IllegalStateException incomplete) {
        if (attempt == TRACE_ATTEMPTS) {
          throw incomplete;
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
      }
    }
  }
}
