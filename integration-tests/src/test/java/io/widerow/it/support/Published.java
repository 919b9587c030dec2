package io.widerow.it.support;

import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A subscriber that keeps what it is given, and fails if that is more than it asked for. */
public final class Published<T> implements Flow.Subscriber<T> {
  public final BlockingQueue<T> items = new LinkedBlockingQueue<>();
  public final CompletableFuture<Void> end = new CompletableFuture<>();
  private final AtomicLong demand = new AtomicLong();
  private final int step;
  private Flow.Subscription subscription;

  /** It asks for {@code step} more whenever it has had all; with 0, only {@link #request} does. */
  public Published(Flow.Publisher<T> publisher, int step) {
    this.step = step;
    publisher.subscribe(this);
  }

  public static <T> List<T> all(Flow.Publisher<T> publisher, int step) {
    Published<T> published = new Published<>(publisher, step);
    published.end.orTimeout(1, TimeUnit.MINUTES).join();
    return List.copyOf(published.items);
  }

  public void request(long count) {
    demand.addAndGet(count);
    subscription.request(count);
  }

  public void cancel() {
    subscription.cancel();
  }

  @Override
  public void onSubscribe(Flow.Subscription given) {
    subscription = given;
    if (step > 0) {
      request(step);
    }
  }

  @Override
  public void onNext(T item) {
    long left = demand.decrementAndGet();
    items.add(item);
    if (left < 0) {
      end.completeExceptionally(new AssertionError("A result came without demand"));
    } else if (left == 0 && step > 0) {
      request(step);
    }
  }

  @Override
  public void onError(Throwable failure) {
    end.completeExceptionally(failure);
  }

  @Override
  public void onComplete() {
    end.complete(null);
  }
}
