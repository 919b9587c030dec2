package io.widerow.internal.write.shared;

import com.datastax.oss.driver.api.core.servererrors.CASWriteUnknownException;
import com.datastax.oss.driver.api.core.servererrors.WriteTimeoutException;
import io.widerow.error.RequestFailedException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Change;
import io.widerow.internal.store.RetryingStore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Changes that land together, at one timestamp.
 *
 * @param timestamp for a conditional write, which gets its own from the server, the time of the
 *     call
 * @param statement null to send the changes themselves: one as it is, several as a logged batch
 * @param claimedAt for a write of unique values, the time from which its TTLs count, so that a
 *     replay does not prolong them; otherwise 0
 * @param inBulk whether it is part of a bulk load, whose entities are probably new
 */
public record Write(
    List<Change> changes,
    long timestamp,
    boolean conditional,
    @Nullable EntityStatement statement,
    long claimedAt,
    boolean inBulk) {
  public Write(
      List<Change> changes,
      long timestamp,
      boolean conditional,
      @Nullable EntityStatement statement,
      long claimedAt) {
    this(changes, timestamp, conditional, statement, claimedAt, false);
  }

  public static Write inBulk(Change change, long timestamp) {
    return new Write(List.of(change), timestamp, false, null, 0, true);
  }

  public static Write of(List<Change> changes, long timestamp) {
    return new Write(changes, timestamp, false, null, 0);
  }

  public Write claimedAt(long micros) {
    return new Write(changes, timestamp, conditional, statement, micros);
  }

  /** Whether the records travel with the entity write, as one mutation. */
  public boolean isPlain() {
    return statement == null && changes.size() == 1;
  }

  /** Whether another client may complete it from its claim. If not, the claim lapses instead. */
  public boolean isReplayable() {
    return !conditional && (statement == null || statement.isReplayable());
  }

  /**
   * Whether it is too late to send a change. It would bring back an expired value, which another
   * entity may hold; or, if it is not replayable, it might land after its claims have lapsed.
   */
  public boolean isOverdue(Change change, Lifetimes lifetimes) {
    return claimedAt != 0
        && (!isReplayable() || change.ttl() > 0)
        && lifetimes.nowMicros() - claimedAt
            > lifetimes.slackMicros()
                + (isReplayable() ? TimeUnit.SECONDS.toMicros(change.ttl()) : 0);
  }

  public Write withoutOverdue(Lifetimes lifetimes) {
    return with(changes.stream().filter(change -> !isOverdue(change, lifetimes)).toList());
  }

  /** With what is left of its TTLs. A default TTL is left to the table while that is no later. */
  public Write asOfNow(Lifetimes lifetimes) {
    if (claimedAt == 0 || !isReplayable()) {
      return this;
    }
    long elapsed = Math.max(0, lifetimes.nowMicros() - claimedAt);
    List<Change> sent = new ArrayList<>(changes.size());
    for (Change change : changes) {
      long left = Math.max(1, change.ttl() - TimeUnit.MICROSECONDS.toSeconds(elapsed));
      boolean asItIs =
          change.ttl() == 0 || (change.ttlIsDefault() && elapsed <= lifetimes.slackMicros());
      sent.add(asItIs ? change : change.withTtl((int) left));
    }
    return with(sent);
  }

  private Write with(List<Change> others) {
    return new Write(others, timestamp, conditional, statement, claimedAt);
  }

  /**
   * Whether the coordinator of a conditional write reported this failure. It has then stopped, so a
   * serial read decides the write. After any other failure it may still be at work.
   */
  public static boolean isDecidedBySerialRead(Throwable failure) {
    Throwable cause = Futures.cause(failure).getCause();
    return cause instanceof WriteTimeoutException
        || cause instanceof CASWriteUnknownException
        || RetryingStore.has(failure, RequestFailedException.Reason.UNAVAILABLE);
  }
}
