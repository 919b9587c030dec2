package io.widerow.internal.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import io.widerow.internal.async.Futures;
import io.widerow.internal.read.Result;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One run of a query for a {@link Flow.Subscriber}. A batch is read only when the last one has been
 * delivered and more is demanded, so at most one is held.
 *
 * <p>Every event calls {@link #signal}. One thread at a time then runs {@link #deliver}, never a
 * driver's, so the subscriber may block and its calls do not overlap or nest.
 */
final class ResultSubscription<T> implements Flow.Subscription {
  private final ResultBatches batches;
  private final Function<Result, T> reader;
  private final AtomicLong demand = new AtomicLong();
  // It starts at one, which holds back all signals until onSubscribe has returned.
  private final AtomicInteger signals = new AtomicInteger(1);
  private volatile Flow.@Nullable Subscriber<? super T> subscriber;
  private volatile @Nullable Throwable failure;
  private @Nullable CompletableFuture<List<Result>> reading;
  private Iterator<Result> batch = Collections.emptyIterator();

  ResultSubscription(
      ResultBatches batches, Function<Result, T> reader, Flow.Subscriber<? super T> subscriber) {
    this.batches = batches;
    this.reader = reader;
    this.subscriber = requireNonNull(subscriber, "subscriber");
  }

  void start() {
    requireNonNull(subscriber).onSubscribe(this);
    Futures.THREADS.execute(this::deliverWhileSignalled);
  }

  @Override
  public void request(long count) {
    if (count > 0) {
      demand.accumulateAndGet(count, LongMath::saturatedAdd);
    } else {
      failure = new IllegalArgumentException("Request a positive number of results, not " + count);
    }
    signal();
  }

  @Override
  public void cancel() {
    subscriber = null;
  }

  private void signal() {
    if (signals.getAndIncrement() == 0) {
      Futures.THREADS.execute(this::deliverWhileSignalled);
    }
  }

  private void deliverWhileSignalled() {
    int seen = signals.get();
    do {
      try {
        deliver();
      } catch (RuntimeException | Error e) {
        failure = Futures.cause(e);
        signal();
      }
      seen = signals.addAndGet(-seen);
    } while (seen > 0);
  }

  /** Goes on until it has to wait for demand or for a batch. */
  private void deliver() {
    for (Flow.Subscriber<? super T> target = subscriber; target != null; target = subscriber) {
      Throwable failed = failure;
      if (failed != null) {
        cancel();
        target.onError(failed);
      } else if (reading != null) {
        if (!reading.isDone()) {
          return;
        }
        batch = reading.join().iterator();
        reading = null;
      } else if (!batch.hasNext() && !batches.hasNext()) {
        cancel();
        target.onComplete();
      } else if (demand.get() == 0) {
        return;
      } else if (batch.hasNext()) {
        demand.decrementAndGet();
        target.onNext(requireNonNull(reader.apply(batch.next()), "A result was mapped to null"));
      } else {
        reading = batches.next(true);
        Futures.onDone(reading, (results, error) -> signal());
      }
    }
  }
}
