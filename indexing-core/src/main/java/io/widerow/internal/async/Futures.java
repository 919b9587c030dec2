package io.widerow.internal.async;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.internal.core.util.concurrent.BlockingOperation;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.error.WiderowException;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The few combinators that {@link CompletableFuture} lacks. */
public final class Futures {
  /** Daemon threads for timers, and for work that has to block. */
  public static final Executor THREADS =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("widerow-%d").build());

  private Futures() {}

  public static CompletableFuture<Void> done() {
    return completedFuture(null);
  }

  /** Completes once every future has, even if one fails early. */
  public static CompletableFuture<Void> all(List<? extends CompletableFuture<?>> futures) {
    return CompletableFuture.allOf(futures.toArray(new CompletableFuture<?>[0]));
  }

  /** Turns what {@code task} throws into a failed future. */
  public static <T> CompletableFuture<T> call(Supplier<CompletableFuture<T>> task) {
    try {
      return task.get();
    } catch (RuntimeException | Error e) {
      return failedFuture(e);
    }
  }

  /** Runs {@code action} with the value or the unwrapped failure, whichever comes. */
  @SuppressWarnings("FutureReturnValueIgnored") // The action is the end of the chain.
  public static <T> void onDone(
      CompletableFuture<T> future, BiConsumer<T, @Nullable Throwable> action) {
    future.whenComplete(
        (value, failure) -> action.accept(value, failure == null ? null : cause(failure)));
  }

  /** Completes {@code target} as {@code source} completes. */
  public static <T> void forward(CompletableFuture<T> source, CompletableFuture<T> target) {
    onDone(source, (value, failure) -> complete(target, value, failure));
  }

  static <T> void complete(CompletableFuture<T> target, T value, @Nullable Throwable failure) {
    if (failure == null) {
      target.complete(value);
    } else {
      target.completeExceptionally(failure);
    }
  }

  /** Repeats {@code step} while it answers true, on a stack that does not grow. */
  public static CompletableFuture<Void> loop(Supplier<CompletableFuture<Boolean>> step) {
    CompletableFuture<Void> result = new CompletableFuture<>();
    continueLoop(step, result);
    return result;
  }

  private static void continueLoop(
      Supplier<CompletableFuture<Boolean>> step, CompletableFuture<Void> result) {
    CompletableFuture<Boolean> again;
    do {
      again = call(step);
    } while (again.isDone() && !again.isCompletedExceptionally() && again.join());
    onDone(
        again,
        (more, failure) -> {
          if (failure != null) {
            result.completeExceptionally(failure);
          } else if (more) {
            continueLoop(step, result);
          } else {
            result.complete(null);
          }
        });
  }

  /** Runs {@code task} on the items one after another, stopping at a failure. */
  public static <T> CompletableFuture<Void> inTurn(
      Iterable<T> items, Function<T, CompletableFuture<?>> task) {
    Iterator<T> rest = items.iterator();
    return loop(
        () ->
            rest.hasNext()
                ? task.apply(rest.next()).thenApply(ignored -> true)
                : completedFuture(false));
  }

  public static Throwable cause(Throwable failure) {
    return failure instanceof CompletionException && failure.getCause() != null
        ? failure.getCause()
        : failure;
  }

  /** Starts {@code task} and waits. On a driver thread, where that would deadlock, throws first. */
  @CanIgnoreReturnValue
  public static <T> T await(Supplier<? extends CompletionStage<T>> task) {
    BlockingOperation.checkNotDriverThread();
    try {
      return task.get().toCompletableFuture().get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WiderowException("Interrupted while waiting; the operation may still complete", e);
    } catch (ExecutionException e) {
      Throwable cause = requireNonNull(e.getCause());
      cause.addSuppressed(new Exception("The call that waited"));
      Throwables.throwIfUnchecked(cause);
      throw new WiderowException(cause.toString(), cause);
    }
  }
}
