package io.widerow.internal.async;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * The clock, timers and random numbers, behind an interface so that a simulator can control them.
 */
public interface Environment {
  /** Wall-clock time, which may stand still or step back. */
  long nowMicros();

  /** Monotonic time. */
  long nanoTime();

  CompletableFuture<Void> delay(Duration duration);

  long randomLong();

  /** A delay of between half of {@code longest} and all of it. */
  default CompletableFuture<Void> jitteredDelay(Duration longest) {
    long half = longest.toNanos() / 2;
    return delay(Duration.ofNanos(half + Math.floorMod(randomLong(), half + 1)));
  }

  static Environment system(Clock clock) {
    return new Environment() {
      @Override
      public long nowMicros() {
        Instant now = clock.instant();
        return now.getEpochSecond() * 1_000_000 + now.getNano() / 1000;
      }

      @Override
      public long nanoTime() {
        return System.nanoTime();
      }

      @Override
      public CompletableFuture<Void> delay(Duration duration) {
        // Not the JDK's timer thread: what follows a delay may end in a caller's slow callback.
        return CompletableFuture.runAsync(
            () -> {},
            CompletableFuture.delayedExecutor(
                duration.toNanos(), TimeUnit.NANOSECONDS, Futures.THREADS));
      }

      @Override
      public long randomLong() {
        return ThreadLocalRandom.current().nextLong();
      }
    };
  }
}
