package io.widerow.it.faults;

import static java.util.stream.Collectors.toSet;

import com.datastax.oss.driver.api.core.DriverException;
import com.google.common.util.concurrent.Uninterruptibles;
import io.widerow.error.RequestFailedException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Threads that check random queries until they are closed. */
final class Readers implements AutoCloseable {
  private static final int THREADS = 2;
  private static final int WATCHED = 40;

  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
  private final List<CompletableFuture<Void>> running;

  Readers(QueryCheck check) {
    running =
        Stream.generate(() -> CompletableFuture.runAsync(() -> read(check), threads))
            .limit(THREADS)
            .toList();
  }

  private void read(QueryCheck check) {
    Random random = new Random();
    while (!threads.isShutdown()) {
      Set<Integer> ids =
          IntStream.concat(IntStream.range(0, Write.HOT), random.ints(WATCHED, 0, Write.ENTITIES))
              .boxed()
              .collect(toSet());
      try {
        check.run(ids, random.ints(3, 0, Write.VALUES).boxed().toList());
      } catch (DriverException | RequestFailedException e) {
        // A fault may cost an answer. It must never make one wrong.
      }
      // Leaves most of the cores to the writers.
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(300));
    }
  }

  @Override
  public void close() {
    threads.shutdown();
    running.forEach(CompletableFuture::join);
  }
}
