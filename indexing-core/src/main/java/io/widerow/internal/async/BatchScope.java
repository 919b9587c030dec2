package io.widerow.internal.async;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds back the requests that one thread starts within {@link #run} until it returns, so that they
 * can share batches and IN queries. Nothing within it may block.
 */
public final class BatchScope {
  private static final ThreadLocal<@Nullable Set<Runnable>> DEFERRED = new ThreadLocal<>();

  private BatchScope() {}

  public static void run(Runnable work) {
    if (DEFERRED.get() != null) {
      work.run();
      return;
    }
    Set<Runnable> deferred = new LinkedHashSet<>();
    DEFERRED.set(deferred);
    try {
      work.run();
    } finally {
      DEFERRED.set(null);
      deferred.forEach(Runnable::run);
    }
  }

  /** Runs {@code send} once at the end of the scope; false if this thread is not in one. */
  public static boolean defer(Runnable send) {
    Set<Runnable> deferred = DEFERRED.get();
    if (deferred != null) {
      deferred.add(send);
    }
    return deferred != null;
  }
}
