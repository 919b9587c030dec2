package io.widerow.internal.async;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Runs the tasks of one key one after another; different keys do not wait for each other. */
public final class KeyedQueue<K> {
  private static final class Line {
    final Limiter turn = new Limiter(1, Integer.MAX_VALUE);
    int tasks;
  }

  private final Map<K, Line> lines = new HashMap<>();

  public <T> CompletableFuture<T> run(K key, Supplier<CompletableFuture<T>> task) {
    Line line = join(key);
    return line.turn.run(task).whenComplete((value, failure) -> leave(key, line));
  }

  private synchronized Line join(K key) {
    Line line = lines.computeIfAbsent(key, unused -> new Line());
    line.tasks++;
    return line;
  }

  private synchronized void leave(K key, Line line) {
    if (--line.tasks == 0) {
      lines.remove(key);
    }
  }
}
