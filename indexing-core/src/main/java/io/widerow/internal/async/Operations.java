package io.widerow.internal.async;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.widerow.config.Options;
import io.widerow.config.WiderowListener;
import io.widerow.config.WiderowListener.Operation;
import io.widerow.error.TooBusyException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Admits the calls of one table and reports them to the listener. A call is refused if the table is
 * closed, or if unanswered calls already hold too much memory.
 */
public final class Operations {
  private static final int MAX_RUNNING = 1024;
  // What a waiting call holds besides its values, such as its futures and its key.
  private static final int BYTES_PER_CALL = 1536;
  // The heap is shared, so every table in the process counts against one budget.
  private static final long MAX_HELD_BYTES = Runtime.getRuntime().maxMemory() / 4;
  private static final AtomicLong HELD_BYTES = new AtomicLong();

  private final String table;
  private final WiderowListener listener;
  private final boolean writable;
  private final Limiter running;
  private final LongAdder writesStarted = new LongAdder();
  private final LongAdder writesAcknowledged = new LongAdder();
  private final LongAdder writesFailed = new LongAdder();
  private volatile boolean closed;

  public Operations(String table, Options options, boolean writable) {
    this.table = table;
    this.listener = options.listener();
    this.writable = writable;
    running = new Limiter(MAX_RUNNING, options.maxWaitingOperations());
  }

  public <T> CompletableFuture<T> read(Operation operation, Supplier<CompletableFuture<T>> task) {
    return admit(0, () -> running.run(task), reporter(operation));
  }

  /** {@code task} waits for its own turn, since a write holds its place until its clean-up ends. */
  public <T> CompletableFuture<T> write(
      Operation operation, long bytes, Supplier<CompletableFuture<T>> task) {
    Consumer<Boolean> reporter = reporter(operation);
    writesStarted.increment();
    return admit(
        bytes,
        () -> {
          checkWritable();
          return task.get();
        },
        succeeded -> {
          (succeeded ? writesAcknowledged : writesFailed).increment();
          reporter.accept(succeeded);
        });
  }

  /** Runs work that the listener has no operation for. */
  public <T> CompletableFuture<T> limited(Supplier<CompletableFuture<T>> task) {
    return admit(0, () -> running.run(task), succeeded -> {});
  }

  private Consumer<Boolean> reporter(Operation operation) {
    long start = System.nanoTime();
    return succeeded ->
        listener.onOperation(table, operation, System.nanoTime() - start, succeeded);
  }

  private <T> CompletableFuture<T> admit(
      long bytes, Supplier<CompletableFuture<T>> task, Consumer<Boolean> onAnswer) {
    long held = bytes + BYTES_PER_CALL;
    // Only the others count, so that a call of any size is admitted when it is alone.
    boolean full = HELD_BYTES.getAndAdd(held) > MAX_HELD_BYTES;
    CompletableFuture<T> work =
        Futures.call(
            () -> {
              checkOpen();
              return full
                  ? failedFuture(
                      new TooBusyException(
                          "Unanswered calls already hold a quarter of the heap; let some finish before starting more, or use saveAll"))
                  : task.get();
            });
    // A future of its own, so that a caller who cancels it or times it out cannot skip the release.
    CompletableFuture<T> answer = new CompletableFuture<>();
    Futures.onDone(
        work,
        (value, failure) -> {
          HELD_BYTES.addAndGet(-held);
          onAnswer.accept(failure == null);
          Futures.complete(answer, value, failure);
        });
    return answer;
  }

  public void checkWritable() {
    checkOpen();
    checkState(writable, "%s was opened read-only", table);
  }

  private void checkOpen() {
    checkState(!closed, "%s has been closed", table);
  }

  public boolean isClosed() {
    return closed;
  }

  /** Refuses every later call. */
  public void close() {
    closed = true;
  }

  public long acknowledgedWrites() {
    return writesAcknowledged.sum();
  }

  public long unansweredWrites() {
    return writesStarted.sum() - writesAcknowledged.sum() - writesFailed.sum();
  }
}
