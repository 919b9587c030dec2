package io.widerow.internal.async;

import java.util.concurrent.CompletableFuture;

/** Tracks work in progress, so that a caller can wait for all that was started before it asked. */
public final class InFlightTracker {
  /** The work that was added between two calls of {@link #whenFinished}. */
  private static final class Generation {
    final CompletableFuture<Void> finished = new CompletableFuture<>();
    int tasks = 1; // The extra one ends when the generation is closed.
  }

  private Generation current = new Generation();
  private CompletableFuture<Void> earlier = Futures.done();

  public void add(CompletableFuture<?> work) {
    Generation generation;
    synchronized (this) {
      generation = current;
      generation.tasks++;
    }
    Futures.onDone(work, (value, failure) -> end(generation));
  }

  /** Never fails. Work that is added later does not hold it up. */
  public CompletableFuture<Void> whenFinished() {
    Generation closed;
    CompletableFuture<Void> finished;
    synchronized (this) {
      closed = current;
      current = new Generation();
      earlier = CompletableFuture.allOf(earlier, closed.finished);
      finished = earlier.copy();
    }
    end(closed);
    return finished;
  }

  private void end(Generation generation) {
    synchronized (this) {
      if (--generation.tasks > 0) {
        return;
      }
    }
    generation.finished.complete(null);
  }
}
