package io.widerow.internal.async;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Runs the tasks of one key one after another; different keys do not wait for each other. */
public final class KeyedQueue<K> {
  private static final class Waiters {
    final Limiter mutex = new Limiter(1, Integer.MAX_VALUE);
    int tasks;
  }

  private final Map<K, Waiters> byKey = new HashMap<>();

  public <T> CompletableFuture<T> run(K key, Supplier<CompletableFuture<T>> task) {
    Waiters waiters = join(key);
    return waiters.mutex.run(task).whenComplete((value, failure) -> leave(key, waiters));
  }

  private synchronized Waiters join(K key) {
    Waiters waiters = byKey.computeIfAbsent(key, unused -> new Waiters());
    waiters.tasks++;
    return waiters;
  }

  private synchronized void leave(K key, Waiters waiters) {
    if (--waiters.tasks == 0) {
      byKey.remove(key);
    }
  }
}
