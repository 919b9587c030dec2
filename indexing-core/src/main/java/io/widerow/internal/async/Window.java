package io.widerow.internal.async;

import com.datastax.oss.driver.internal.core.util.concurrent.BlockingOperation;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.error.WiderowException;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** Feeds a lazy source to asynchronous work from a blocking thread, a bounded number at a time. */
public final class Window {
  private Window() {}

  /**
   * Returns the number of items. At the first failure it takes no more, waits for the work under
   * way, and throws that failure.
   */
  @CanIgnoreReturnValue
  public static <T> long forEach(
      Iterator<? extends T> items, int width, Function<T, ? extends CompletionStage<?>> task) {
    BlockingOperation.checkNotDriverThread();
    Semaphore room = new Semaphore(width);
    CompletableFuture<Void> firstFailure = new CompletableFuture<>();
    // Room is taken in strides: waking this thread for each item costs more than the item.
    int stride = Math.max(1, width / 4);
    int held = 0;
    long count = 0;
    try {
      while (!firstFailure.isDone() && items.hasNext()) {
        if (held == 0) {
          room.acquire(stride);
          held = stride;
        }
        CompletableFuture<?> work = task.apply(items.next()).toCompletableFuture();
        held--;
        count++;
        Futures.onDone(
            work,
            (value, failure) -> {
              if (failure != null) {
                firstFailure.completeExceptionally(failure);
              }
              room.release();
            });
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WiderowException("Interrupted after " + count + " items", e);
    } finally {
      room.acquireUninterruptibly(width - held);
    }
    firstFailure.complete(null);
    Futures.await(() -> firstFailure);
    return count;
  }
}
