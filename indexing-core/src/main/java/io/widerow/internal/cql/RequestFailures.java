package io.widerow.internal.cql;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.NodeUnavailableException;
import com.datastax.oss.driver.api.core.servererrors.BootstrappingException;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import com.datastax.oss.driver.api.core.servererrors.ReadFailureException;
import com.datastax.oss.driver.api.core.servererrors.UnavailableException;
import io.widerow.error.RequestFailedException;
import io.widerow.error.RequestFailedException.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the driver's exceptions into a {@link Reason} and a message that holds no user's value. */
final class RequestFailures {
  // A replica's reasons for failing a read, which protocol v5 reports and v4 does not.
  private static final int TOO_MANY_TOMBSTONES = 1;
  private static final int READ_TOO_LARGE = 4;

  private final String table;

  RequestFailures(String table) {
    this.table = table;
  }

  /** Nothing was executed, and the text of a statement holds no value, so it can be quoted. */
  RequestFailedException ofPrepare(Throwable failure, boolean sessionClosed) {
    boolean refused = failure instanceof QueryValidationException || sessionClosed;
    return failed(refused ? Reason.REJECTED : Reason.UNAVAILABLE, failure.getMessage(), failure);
  }

  /**
   * @param severalPartitions whether it was a batch of several partitions. A coordinator sends
   *     those one by one, so it may have applied some before it finds another unavailable.
   */
  RequestFailedException of(Throwable failure, boolean severalPartitions) {
    if (failure instanceof InvalidQueryException) {
      return failed(Reason.REJECTED, ServerRefusals.explain(failure.getMessage()), failure);
    } else if (failure instanceof QueryValidationException) {
      return failed(Reason.REJECTED, failure.getMessage(), failure);
    } else if (failure instanceof ReadFailureException read) {
      if (read.getReasonMap().containsValue(READ_TOO_LARGE)) {
        return failed(Reason.REJECTED, ServerRefusals.READ_TOO_LARGE, failure);
      } else if (read.getReasonMap().containsValue(TOO_MANY_TOMBSTONES)) {
        return failed(Reason.TOO_MANY_TOMBSTONES, ServerRefusals.TOO_MANY_TOMBSTONES, failure);
      } else if (read.getReasonMap().isEmpty()) {
        // Tombstones are the usual cause. Callers bound their splitting in case they are not.
        return failed(Reason.TOO_MANY_TOMBSTONES, ServerRefusals.NO_REASON, failure);
      }
    }
    return failed(
        reachedNoReplica(failure, severalPartitions) ? Reason.UNAVAILABLE : Reason.UNKNOWN_OUTCOME,
        failure.getMessage(),
        failure);
  }

  /** Nothing was sent, and a retry would fare no better. */
  RequestFailedException ofClosedSession() {
    return failed(
        Reason.REJECTED, "the session is closed; close tables before their session", null);
  }

  RequestFailedException ofEndlessPages() {
    return failed(Reason.REJECTED, "the server's next page starts where its last one did", null);
  }

  private static boolean reachedNoReplica(Throwable failure, boolean severalPartitions) {
    if (failure instanceof AllNodesFailedException all) {
      return all.getAllErrors().values().stream()
          .flatMap(List::stream)
          .allMatch(error -> reachedNoReplica(error, severalPartitions));
    }
    return (failure instanceof UnavailableException && !severalPartitions)
        || failure instanceof BootstrappingException
        || failure instanceof NodeUnavailableException;
  }

  private RequestFailedException failed(
      Reason reason, @Nullable String why, @Nullable Throwable cause) {
    return new RequestFailedException(reason, "A request for " + table + " failed: " + why, cause);
  }
}
