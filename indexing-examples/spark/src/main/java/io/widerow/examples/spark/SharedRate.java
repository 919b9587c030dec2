package io.widerow.examples.spark;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.UncheckedExecutionException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;

/**
 * Divides a rate limit among tasks. The Spark driver starts a task only when its share is free, so
 * the shares in use never add up to more than the limit, whichever executors come and go.
 *
 * @param rowsPerSecond the limit for all tasks together
 * @param slots how many tasks can run at this moment
 */
record SharedRate(int rowsPerSecond, IntSupplier slots) {
  /** Runs one part of the work, and blocks until it is done. */
  interface Task<R> {
    R run(int part, int rowsPerSecond);
  }

  /** Gives the result of each part. After a failure it starts no more, and throws that failure. */
  <R> List<R> run(int parts, Task<R> task) {
    Semaphore free = new Semaphore(rowsPerSecond);
    AtomicBoolean failed = new AtomicBoolean();
    List<Future<R>> results = new ArrayList<>();
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      while (results.size() < parts) {
        int part = results.size();
        int share = Math.max(1, rowsPerSecond / Math.max(1, Math.min(parts, slots.getAsInt())));
        free.acquireUninterruptibly(share);
        if (failed.get()) {
          break;
        }
        results.add(
            threads.submit(
                () -> {
                  try {
                    return task.run(part, share);
                  } catch (Throwable failure) {
                    failed.set(true);
                    throw failure;
                  } finally {
                    free.release(share);
                  }
                }));
      }
      return results.stream().map(Futures::getUnchecked).toList();
    } catch (UncheckedExecutionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNullElse(e.getCause(), e));
      throw e;
    } finally {
      threads.shutdown();
    }
  }
}
