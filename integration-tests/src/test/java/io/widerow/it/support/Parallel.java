package io.widerow.it.support;

import com.google.common.collect.Iterators;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** Runs a test's own work concurrently. */
public final class Parallel {
  /** A thread for each task, because tasks that wait for each other would starve a small pool. */
  public static final Executor THREADS = task -> new Thread(task).start();

  private Parallel() {}

  /** Starts a task for each item, {@code width} at a time, and waits for all. */
  public static <T> void forEach(
      Iterator<T> items, int width, Function<T, ? extends CompletionStage<?>> task) {
    Iterators.partition(items, width)
        .forEachRemaining(some -> await(some.stream().map(task).toList()));
  }

  public static void await(List<? extends CompletionStage<?>> tasks) {
    CompletableFuture.allOf(
            tasks.stream()
                .map(CompletionStage::toCompletableFuture)
                .toArray(CompletableFuture<?>[]::new))
        .join();
  }
}
