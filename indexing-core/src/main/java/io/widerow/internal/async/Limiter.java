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
  private record Task(int weight, Runnable start) {}

  private final int permits;
  private final int maxWaiting;
  private final Queue<Task> waiting = new ArrayDeque<>();
  private int running;
  private boolean draining;

  public Limiter(int permits, int maxWaiting) {
    this.permits = permits;
    this.maxWaiting = maxWaiting;
  }

  /** Runs {@code task} under a permit, which it holds until its future completes. */
  public <T> CompletableFuture<T> run(Supplier<CompletableFuture<T>> task) {
    return run(1, task);
  }

  /**
   * Runs {@code task} under several permits, or under all of them if it wants more than there are.
   */
  public <T> CompletableFuture<T> run(long wanted, Supplier<CompletableFuture<T>> task) {
    int weight = (int) Math.min(wanted, permits);
    CompletableFuture<T> result = new CompletableFuture<>();
    Runnable start =
        () ->
            Futures.onDone(
                Futures.call(task),
                (value, failure) -> {
                  release(weight);
                  Futures.complete(result, value, failure);
                });
    synchronized (this) {
      if (weight > permits - running || !waiting.isEmpty()) {
        if (waiting.size() >= maxWaiting) {
          return failedFuture(
              new TooBusyException(
                  maxWaiting
                      + " operations are already waiting; let some finish before starting more"));
        }
        waiting.add(new Task(weight, start));
        return result;
      }
      running += weight;
    }
    start.run();
    return result;
  }

  private void release(int weight) {
    synchronized (this) {
      running -= weight;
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
    draining = !waiting.isEmpty() && waiting.element().weight <= permits - running;
    if (!draining) {
      return null;
    }
    Task next = waiting.remove();
    running += next.weight;
    return next.start;
  }
}
