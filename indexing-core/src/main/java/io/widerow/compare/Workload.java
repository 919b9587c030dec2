package io.widerow.compare;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.AbstractIterator;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.internal.async.Futures;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The operations that one contender repeats in a round. Each gets a number, its turn, which keeps
 * counting from one round to the next.
 */
public final class Workload {
  /** Works until {@code more} says to stop, and has finished when it returns. */
  private interface Loop {
    void run(java.util.function.BooleanSupplier more, AtomicLong turns, LongConsumer latencies);
  }

  /** Operations, and the nanoseconds and requests that they took. */
  record Round(long operations, long nanos, long requests) {}

  private final MeteredSession cql;
  private final Loop loop;
  private final AtomicLong turns = new AtomicLong();
  private Runnable drain = () -> {};
  private boolean timesDrain = true;

  private Workload(MeteredSession cql, Loop loop) {
    this.cql = cql;
    this.loop = loop;
  }

  /**
   * A closed loop: each answer starts the next operation, on the thread that brought it.
   *
   * @param cql the session that counts the requests
   * @param concurrency the operations in flight
   * @param operation starts the operation of a turn
   * @return the workload
   */
  public static Workload async(
      MeteredSession cql, int concurrency, LongFunction<? extends CompletionStage<?>> operation) {
    return new Workload(
        cql,
        (more, turns, latencies) -> {
          Supplier<CompletableFuture<Boolean>> step =
              () -> {
                if (!more.getAsBoolean()) {
                  return completedFuture(false);
                }
                long start = System.nanoTime();
                return operation
                    .apply(turns.getAndIncrement())
                    .toCompletableFuture()
                    .thenApply(
                        answer -> {
                          latencies.accept(System.nanoTime() - start);
                          return true;
                        });
              };
          Futures.await(
              () ->
                  Futures.all(
                      Stream.generate(() -> Futures.loop(step)).limit(concurrency).toList()));
        });
  }

  /**
   * One operation at a time, on the calling thread.
   *
   * @param cql the session that counts the requests
   * @param operation does the operation of a turn
   * @return the workload
   */
  public static Workload blocking(MeteredSession cql, LongConsumer operation) {
    return async(
        cql,
        1,
        turn -> {
          operation.accept(turn);
          return Futures.done();
        });
  }

  /**
   * One call that consumes turns for as long as the round lasts. It has no latencies.
   *
   * @param cql the session that counts the requests
   * @param work does an operation for each turn of the iterator
   * @return the workload
   */
  public static Workload bulk(MeteredSession cql, Consumer<Iterator<Long>> work) {
    return new Workload(
        cql,
        (more, turns, latencies) ->
            work.accept(
                new AbstractIterator<Long>() {
                  @Override
                  protected @Nullable Long computeNext() {
                    return more.getAsBoolean()
                        ? Long.valueOf(turns.getAndIncrement())
                        : endOfData();
                  }
                }));
  }

  /**
   * Counts background work as part of each round's time.
   *
   * @param background waits for that work
   * @return this workload
   */
  @CanIgnoreReturnValue
  public Workload drainedBy(Runnable background) {
    drain = background;
    return this;
  }

  /**
   * Leaves background work untimed, but waits for it before the next workload's round.
   *
   * @param background waits for that work
   * @return this workload
   */
  @CanIgnoreReturnValue
  public Workload drainedAfterwardsBy(Runnable background) {
    timesDrain = false;
    return drainedBy(background);
  }

  /**
   * Does a fixed number of operations, untimed, and waits for their background work.
   *
   * @param operations how many
   * @param onAnswer runs as each is answered; never for a {@link #bulk} workload
   * @return the requests that were sent
   */
  @CanIgnoreReturnValue
  public long requestsOf(int operations, Runnable onAnswer) {
    long firstRequest = cql.requests();
    AtomicLong left = new AtomicLong(operations);
    loop.run(() -> left.getAndDecrement() > 0, turns, nanos -> onAnswer.run());
    drain.run();
    return cql.requests() - firstRequest;
  }

  /** At least one operation, however short the round. */
  Round run(long millis, LongConsumer latencies) {
    long firstTurn = turns.get();
    long firstRequest = cql.requests();
    long start = System.nanoTime();
    loop.run(
        () -> System.nanoTime() - start < millis * 1_000_000 || turns.get() == firstTurn,
        turns,
        latencies);
    long answered = System.nanoTime();
    drain.run();
    return new Round(
        turns.get() - firstTurn,
        (timesDrain ? System.nanoTime() : answered) - start,
        cql.requests() - firstRequest);
  }

  /** Traces one more operation. */
  @Nullable Integer nodesContacted() {
    return cql.nodesContactedBy(
        () -> {
          AtomicBoolean first = new AtomicBoolean(true);
          loop.run(() -> first.getAndSet(false), turns, nanos -> {});
          drain.run();
        });
  }
}
