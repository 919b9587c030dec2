package io.widerow.internal.async;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.widerow.error.TooBusyException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LimiterTest {
  private final CompletableFuture<Void> gate = new CompletableFuture<>();

  @Test
  void aHeavyTaskWaitsForEnoughPermitsAndIsNotOvertaken() {
    Limiter limiter = new Limiter(4, 10);
    CompletableFuture<Void> first = new CompletableFuture<>();
    List<String> started = new ArrayList<>();

    Futures.onDone(limiter.run(2, () -> first), (value, failure) -> {});
    CompletableFuture<Boolean> heavy =
        limiter.run(100, () -> completedFuture(started.add("heavy")));
    CompletableFuture<Boolean> light = limiter.run(1, () -> completedFuture(started.add("light")));
    assertThat(started).isEmpty();
    first.complete(null);

    assertThat(started).containsExactly("heavy", "light");
    assertThat(List.of(heavy, light)).allMatch(CompletableFuture::isDone);
  }

  @Test
  void tasksPastTheLimitStartInOrderAsPermitsComeBack() {
    Limiter limiter = new Limiter(2, 10);
    List<Integer> started = new ArrayList<>();
    List<CompletableFuture<Void>> work =
        Stream.generate(CompletableFuture<Void>::new).limit(4).toList();
    List<CompletableFuture<Void>> results =
        IntStream.range(0, 4)
            .mapToObj(
                i ->
                    limiter.run(
                        () -> {
                          started.add(i);
                          return work.get(i);
                        }))
            .toList();
    assertThat(started).containsExactly(0, 1);

    work.get(1).complete(null);

    assertThat(started).containsExactly(0, 1, 2);
    assertThat(results)
        .extracting(CompletableFuture::isDone)
        .containsExactly(false, true, false, false);
  }

  @Test
  void aTaskThatThrowsFailsItsResultAndFreesItsPermit() {
    Limiter limiter = new Limiter(1, 0);

    CompletableFuture<Void> failed =
        limiter.run(
            () -> {
              throw new IllegalStateException();
            });

    assertThatThrownBy(failed::join).hasCauseInstanceOf(IllegalStateException.class);
    assertThat(limiter.run(() -> completedFuture(1))).isCompletedWithValue(1);
  }

  @Test
  void aFullQueueRefusesAtOnce() {
    Limiter limiter = new Limiter(1, 1);
    assertThat(limiter.run(() -> gate)).isNotDone();
    assertThat(limiter.run(() -> gate)).isNotDone();

    assertThatThrownBy(() -> limiter.run(() -> gate).getNow(null))
        .hasCauseInstanceOf(TooBusyException.class);
  }

  @Test
  void aLongQueueOfInstantTasksDrainsWithoutOverflowingTheStack() {
    Limiter limiter = new Limiter(1, Integer.MAX_VALUE);
    List<CompletableFuture<Void>> results =
        Stream.generate(() -> limiter.run(() -> gate)).limit(50_000).toList();

    gate.complete(null);

    assertThat(Futures.all(results)).isCompleted();
  }
}
