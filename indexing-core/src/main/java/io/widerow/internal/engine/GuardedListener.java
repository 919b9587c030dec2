package io.widerow.internal.engine;

import com.google.common.util.concurrent.RateLimiter;
import io.widerow.config.WiderowListener;
import io.widerow.error.WiderowException;
import java.util.Arrays;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands between the library and the user's listener. What the listener throws is logged and goes
 * no further, and background failures are logged too. Each kind warns at most once in ten seconds.
 */
final class GuardedListener implements WiderowListener {
  private static final Logger LOG = LoggerFactory.getLogger(GuardedListener.class);
  private static final double WARNINGS_PER_SECOND = 0.1;

  private final WiderowListener listener;
  private final RateLimiter listenerWarnings = RateLimiter.create(WARNINGS_PER_SECOND);
  private final RateLimiter backgroundWarnings = RateLimiter.create(WARNINGS_PER_SECOND);

  GuardedListener(WiderowListener listener) {
    this.listener = listener;
  }

  @Override
  public void onOperation(String table, Operation operation, long nanos, boolean succeeded) {
    guard(() -> listener.onOperation(table, operation, nanos, succeeded));
  }

  @Override
  public void onRequest(String table, Request request) {
    guard(() -> listener.onRequest(table, request));
  }

  @Override
  public void onRowsRead(String table, String index, int confirmed, int checked, int stale) {
    guard(() -> listener.onRowsRead(table, index, confirmed, checked, stale));
  }

  @Override
  public void onSweepBacklog(String table, int entities) {
    guard(() -> listener.onSweepBacklog(table, entities));
  }

  @Override
  public void onBuildProgress(String table, String index, double fraction) {
    guard(() -> listener.onBuildProgress(table, index, fraction));
  }

  @Override
  public void onRangesMoved(String table, String index, int ranges, long rowsCopied) {
    guard(() -> listener.onRangesMoved(table, index, ranges, rowsCopied));
  }

  @Override
  public void onOversizedPartition(String table, String index, long rows, long bytes) {
    guard(() -> listener.onOversizedPartition(table, index, rows, bytes));
  }

  @Override
  public void onBackgroundFailure(String table, Throwable failure) {
    if (backgroundWarnings.tryAcquire()) {
      LOG.warn(
          "Index clean-up on {} failed: {}. Queries stay right, and a later write or repair finishes the work",
          table,
          describe(failure));
    }
    guard(() -> listener.onBackgroundFailure(table, failure));
  }

  /** Only the library's own messages are known to hold no indexed value. */
  private static String describe(Throwable failure) {
    return failure instanceof WiderowException
        ? String.valueOf(failure.getMessage())
        : failure.getClass().getName()
            + " at "
            + Arrays.stream(failure.getStackTrace()).limit(3).toList();
  }

  private void guard(Runnable call) {
    try {
      call.run();
    } catch (Throwable e) {
      if (listenerWarnings.tryAcquire()) {
        LOG.warn(
            "The listener {} threw an exception, which is ignored",
            listener.getClass().getName(),
            e);
      }
    }
  }
}
