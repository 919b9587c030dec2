package io.widerow.it.support;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits for what another process or a background thread will do. */
public final class Eventually {
  /** Only ends a test that would hang: no test measures time. */
  static final Duration PATIENCE = Duration.ofMinutes(TestClusters.SOAK ? 60 : 5);

  private Eventually() {}

  public static void holds(String what, BooleanSupplier condition) {
    get(what, () -> Optional.of(condition.getAsBoolean()).filter(held -> held));
  }

  public static <T> T get(String what, Supplier<Optional<T>> attempt) {
    long start = System.nanoTime();
    while (System.nanoTime() - start < PATIENCE.toNanos()) {
      Optional<T> result = attempt.get();
      if (result.isPresent()) {
        return result.get();
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
    }
    throw new AssertionError("Waited " + PATIENCE + " for " + what);
  }
}
