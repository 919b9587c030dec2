package io.widerow.internal.engine;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.internal.core.util.concurrent.BlockingOperation;
import com.google.common.base.Stopwatch;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.internal.async.Operations;
import io.widerow.internal.catalog.Lease;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Closes a table: it waits for the writes under way for as long as Cassandra acknowledges them.
 *
 * @param lease null if it is borrowed
 */
record Shutdown(String table, CqlSession session, Operations operations, @Nullable Lease lease) {
  private static final Logger LOG = LoggerFactory.getLogger(Shutdown.class);
  private static final Duration MAX_STALL = Duration.ofSeconds(20);
  private static final Duration POLL = Duration.ofMillis(500);
  private static final Duration MAX_RELEASE_WAIT = Duration.ofSeconds(2);

  void run(CompletableFuture<Void> bulkWrites, Supplier<CompletableFuture<Void>> flush) {
    // First, since they could start no more of their writes on a closed table.
    boolean drained = drain(bulkWrites);
    operations.close();
    if (drained && drain(flush.get())) {
      if (lease != null) {
        completesWithin(lease.release(), MAX_RELEASE_WAIT);
      }
      return;
    }
    LOG.warn(
        "Closed {} with {} writes unanswered and clean-up unfinished, because {}. Queries stay right; run repair to remove the stale index rows",
        table,
        operations.unansweredWrites(),
        whyUnfinished());
    // Writes in flight may still land, so other clients must wait until the stored lease expires.
    if (lease != null) {
      lease.abandon();
    }
  }

  private String whyUnfinished() {
    if (session.isClosed()) {
      return "its session was closed first";
    }
    return Thread.currentThread().isInterrupted()
        ? "the closing thread was interrupted"
        : "Cassandra acknowledged no write for " + MAX_STALL.toSeconds() + " s";
  }

  private boolean drain(CompletableFuture<Void> drained) {
    Stopwatch stalled = Stopwatch.createStarted();
    long acknowledged = operations.acknowledgedWrites();
    while (!completesWithin(drained, POLL)) {
      if (Thread.currentThread().isInterrupted()) {
        return false;
      } else if (operations.acknowledgedWrites() != acknowledged) {
        acknowledged = operations.acknowledgedWrites();
        stalled.reset().start();
      } else if (session.isClosed() || stalled.elapsed().compareTo(MAX_STALL) >= 0) {
        return false;
      }
    }
    return true;
  }

  /** An interrupt does not end this short wait, since an exception would leave the table open. */
  @CanIgnoreReturnValue
  private static boolean completesWithin(CompletableFuture<Void> work, Duration limit) {
    BlockingOperation.checkNotDriverThread();
    return work.thenApply(done -> true)
        .completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }
}
