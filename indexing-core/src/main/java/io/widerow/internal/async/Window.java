package io.widerow.internal.async;

import com.datastax.oss.driver.internal.core.util.concurrent.BlockingOperation;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.error.WiderowException;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Feeds a lazy source to asynchronous work from a blocking thread, a bounded number at a time. */
public final class Window {
  private Window() {}

  /** As the form with a weigher, for items that each weigh 1. */
  @CanIgnoreReturnValue
  public static <T> long forEach(
      Iterator<? extends T> items, int width, Function<T, ? extends CompletionStage<?>> task) {
    return forEach(items, width, item -> 1, task);
  }

  /**
   * Keeps items that weigh {@code width} together under way, and returns their number. At the first
   * failure it takes no more, waits for the work under way, and throws that failure.
   */
  @CanIgnoreReturnValue
  public static <T> long forEach(
      Iterator<? extends T> items,
      int width,
      ToLongFunction<T> weigher,
      Function<T, ? extends CompletionStage<?>> task) {
    BlockingOperation.checkNotDriverThread();
    Semaphore permits = new Semaphore(width);
    CompletableFuture<Void> firstFailure = new CompletableFuture<>();
    // Permits are taken several at a time, since waking this thread costs more than an item does.
    int stride = Math.max(1, width / 4);
    int held = 0;
    long count = 0;
    try {
      while (!firstFailure.isDone() && items.hasNext()) {
        T item = items.next();
        int weight = (int) Math.min(weigher.applyAsLong(item), width);
        if (held < weight) {
          int wanted = Math.min(Math.max(stride, weight - held), width - held);
          permits.acquire(wanted);
          held += wanted;
        }
        CompletableFuture<?> work = task.apply(item).toCompletableFuture();
        held -= weight;
        count++;
        Futures.onDone(
            work,
            (value, failure) -> {
              if (failure != null) {
                firstFailure.completeExceptionally(failure);
              }
              permits.release(weight);
            });
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WiderowException("Interrupted after " + count + " items", e);
    } finally {
      permits.acquireUninterruptibly(width - held);
    }
    firstFailure.complete(null);
    Futures.await(() -> firstFailure);
    return count;
  }
}
