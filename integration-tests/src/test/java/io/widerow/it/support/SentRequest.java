package io.widerow.it.support;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.session.Request;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One request that the driver was given. Each page of a result is one.
 *
 * @param consistency the level that it asked for, by itself or through its profile
 */
public record SentRequest(
    Statement<?> request, String consistency, CompletableFuture<AsyncResultSet> answer) {

  /** What the server warned of; nothing while there is no answer. */
  public List<String> warnings() {
    return answer.isDone() && !answer.isCompletedExceptionally()
        ? answer.join().getExecutionInfo().getWarnings()
        : List.of();
  }

  /** Its statement, or those of a batch. */
  public List<String> cql() {
    return cqlOf(request);
  }

  public boolean isRead() {
    return cql().stream().anyMatch(cql -> cql.strip().regionMatches(true, 0, "SELECT", 0, 6));
  }

  @Override
  public String toString() {
    return String.join("; ", cql());
  }

  private static List<String> cqlOf(Request request) {
    if (request instanceof BatchStatement batch) {
      return Streams.stream(batch).flatMap(child -> cqlOf(child).stream()).toList();
    }
    if (request instanceof BoundStatement bound) {
      return List.of(bound.getPreparedStatement().getQuery());
    }
    return List.of(((SimpleStatement) request).getQuery());
  }
}
