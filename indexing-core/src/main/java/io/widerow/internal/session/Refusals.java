package io.widerow.internal.session;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import io.widerow.error.InvalidInputException;
import io.widerow.error.RequestFailedException;
import io.widerow.error.WriteFailedException;
import io.widerow.internal.async.Futures;
import java.util.concurrent.CompletableFuture;

/** The exceptions that the application gets, which are the driver's own wherever it has one. */
final class Refusals {
  private Refusals() {}

  /**
   * For a statement that Cassandra would refuse too. It has no coordinator, since it was not sent.
   */
  static InvalidQueryException invalid(String message) {
    return new InvalidQueryException(null, message);
  }

  static InvalidInputException cannotFollow(String table, String reason) {
    return new InvalidInputException(
        "This write to "
            + table
            + " was not sent, because its indexes could not be kept: "
            + reason);
  }

  /**
   * Only Cassandra can tell a mistake from CQL that the parser lacks. Preparing executes nothing.
   */
  static CompletableFuture<Throwable> ofSyntax(
      CqlSession session, SimpleStatement statement, InvalidInputException otherwise) {
    return session
        .prepareAsync(statement)
        .<Throwable>handle(
            (prepared, failure) ->
                failure != null
                        && Futures.cause(failure) instanceof QueryValidationException refusal
                    ? refusal
                    : otherwise)
        .toCompletableFuture();
  }

  /** The failure behind the library's reports of a failed write or request. */
  static Throwable unwrapped(Throwable failure) {
    Throwable cause = Futures.cause(failure);
    return (cause instanceof WriteFailedException || cause instanceof RequestFailedException)
            && cause.getCause() != null
        ? unwrapped(cause.getCause())
        : cause;
  }
}
