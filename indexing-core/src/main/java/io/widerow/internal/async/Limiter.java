package io.widerow.internal.async;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.widerow.error.TooBusyException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A semaphore that never blocks a thread: tasks wait their turn in order. */
public final class Limiter {
  private final int permits;
  private final int maxWaiting;
  private final Queue<Runnable> waiting = new ArrayDeque<>();
  private int running;
  private boolean draining;

  public Limiter(int permits, int maxWaiting) {
    this.permits = permits;
    this.maxWaiting = maxWaiting;
  }

  /** Runs {@code task} under a permit, which it holds until its future completes. */
  public <T> CompletableFuture<T> run(Supplier<CompletableFuture<T>> task) {
    CompletableFuture<T> result = new CompletableFuture<>();
    Runnable start =
        () ->
            Futures.onDone(
                Futures.call(task),
                (value, failure) -> {
                  release();
                  if (failure == null) {
                    result.complete(value);
                  } else {
                    result.completeExceptionally(failure);
                  }
                });
    synchronized (this) {
      if (running >= permits || !waiting.isEmpty()) {
        if (waiting.size() >= maxWaiting) {
          return failedFuture(
              new TooBusyException(
                  maxWaiting
                      + " operations are already waiting; let some finish before starting more"));
        }
        waiting.add(start);
        return result;
      }
      running++;
    }
    start.run();
    return result;
  }

  private void release() {
    synchronized (this) {
      running--;
      // One thread drains, so that tasks which finish at once do not recurse.
      if (draining || waiting.isEmpty()) {
        return;
      }
      draining = true;
    }
    for (Runnable next = takeNext(); next != null; next = takeNext()) {
      next.run();
    }
  }

  private synchronized @Nullable Runnable takeNext() {
    draining = running < permits && !waiting.isEmpty();
    if (!draining) {
      return null;
    }
    running++;
    return waiting.remove();
  }
}
