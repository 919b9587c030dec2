package io.widerow.internal.async;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class FuturesTest {
  private final IllegalStateException failure = new IllegalStateException("broken");

  @Test
  void allWaitsForTheRestAfterAFailure() {
    CompletableFuture<Void> slow = new CompletableFuture<>();
    CompletableFuture<Void> all = Futures.all(List.of(failedFuture(failure), slow));
    assertThat(all).isNotDone();

    slow.complete(null);

    assertThatThrownBy(all::join).hasCause(failure);
  }

  @Test
  void aLoopOfStepsThatEndAtOnceDoesNotOverflowTheStack() {
    AtomicInteger steps = new AtomicInteger();

    assertThat(Futures.loop(() -> completedFuture(steps.incrementAndGet() < 100_000)))
        .isCompleted();
    assertThat(steps).hasValue(100_000);
  }

  @Test
  void inTurnWaitsForEachTaskAndStopsAtAFailure() {
    CompletableFuture<Void> first = new CompletableFuture<>();
    List<Integer> started = new ArrayList<>();
    CompletableFuture<Void> all =
        Futures.inTurn(
            List.of(1, 2, 3),
            item -> {
              started.add(item);
              return item == 1 ? first : failedFuture(failure);
            });
    assertThat(started).containsExactly(1);

    first.complete(null);

    assertThat(started).containsExactly(1, 2);
    assertThatThrownBy(all::join).hasCause(failure);
  }

  @Test
  void awaitThrowsTheFailureItselfAndNotAWrapper() {
    assertThatThrownBy(() -> Futures.await(() -> failedFuture(failure).thenRun(() -> {})))
        .isSameAs(failure);
  }
}
