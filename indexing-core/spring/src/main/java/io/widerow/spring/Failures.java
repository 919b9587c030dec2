package io.widerow.spring;

import com.datastax.oss.driver.api.core.DriverException;
import com.google.common.base.Throwables;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Streams;
import io.widerow.error.IndexNotReadyException;
import io.widerow.error.InvalidCursorException;
import io.widerow.error.InvalidInputException;
import io.widerow.error.NoIndexException;
import io.widerow.error.TooBusyException;
import io.widerow.error.UniqueViolationException;
import io.widerow.error.WiderowException;
import java.util.Iterator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.dao.TransientDataAccessResourceException;
import org.springframework.data.cassandra.CassandraUncategorizedException;
import org.springframework.data.cassandra.core.cql.CassandraExceptionTranslator;
import org.springframework.data.repository.query.QueryMethod;

/** Gives the library's failures as the exceptions that callers of a repository expect. */
final class Failures {
  private static final CassandraExceptionTranslator DRIVER = new CassandraExceptionTranslator();

  private Failures() {}

  static DataAccessException translate(WiderowException failure) {
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof UniqueViolationException) {
      return new DuplicateKeyException(message, failure);
    } else if (failure instanceof TooBusyException) {
      return new TransientDataAccessResourceException(message, failure);
    } else if (isRefusal(failure) || failure instanceof InvalidCursorException) {
      return new InvalidDataAccessApiUsageException(message, failure);
    }
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      DataAccessException usual =
          cause instanceof DriverException driver ? DRIVER.translate(message, null, driver) : null;
      if (usual != null) {
        return usual;
      }
    }
    return new CassandraUncategorizedException(message, failure);
  }

  /** A lazy stream fails after its repository method has returned, where no proxy sees it. */
  static <T> Stream<T> translating(Stream<T> stream) {
    Iterator<T> results = stream.iterator();
    return Streams.stream(
        new AbstractIterator<T>() {
          @Override
          protected @Nullable T computeNext() {
            try {
              return results.hasNext() ? results.next() : endOfData();
            } catch (WiderowException e) {
              throw translate(e);
            }
          }
        });
  }

  /** Whether no index can take the query, so that Spring Data should try it. */
  static boolean isRefusal(Throwable failure) {
    return failure instanceof NoIndexException
        || failure instanceof IndexNotReadyException
        || failure instanceof InvalidInputException;
  }

  /**
   * Neither an index nor Spring Data can answer.
   *
   * @param refusal the index's reason, which says what to declare
   * @param springs Spring Data's reason, if it was asked
   */
  static InvalidDataAccessApiUsageException unanswered(
      QueryMethod method, Throwable refusal, @Nullable Throwable springs) {
    var failure =
        new InvalidDataAccessApiUsageException(
            method.getName() + ": " + refusal.getMessage(), refusal);
    if (springs != null) {
      failure.addSuppressed(springs);
    }
    return failure;
  }

  /** The refusal of a call that no index was asked to answer, and that Spring Data cannot take. */
  static NoIndexException notAsked() {
    return new NoIndexException(
        "Only an index can answer this call, and none takes it: it has QueryOptions, a raw result or Cassandra's own paging state, or is routed to another table");
  }
}
