package io.widerow.examples.spark;

import static com.google.common.util.concurrent.Uninterruptibles.awaitUninterruptibly;
import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharedRateTest {
  @Test
  void everySlotRunsATaskWithAnEqualShare() {
    CountDownLatch together = new CountDownLatch(4);

    List<Integer> shares =
        new SharedRate(1000, () -> 4)
            .run(
                8,
                (part, share) -> {
                  together.countDown();
                  assertThat(awaitUninterruptibly(together, Duration.ofMinutes(1))).isTrue();
                  return share;
                });

    assertThat(shares).hasSize(8).containsOnly(250);
  }

  @Test
  void theSharesInUseStayWithinTheLimitWhileExecutorsComeAndGo() {
    Random slots = new Random(1);
    AtomicInteger inUse = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();

    List<Integer> done =
        new SharedRate(10, () -> slots.nextInt(16))
            .run(
                200,
                (part, share) -> {
                  assertThat(share).isPositive();
                  most.accumulateAndGet(inUse.addAndGet(share), Math::max);
                  sleepUninterruptibly(Duration.ofMillis(2));
                  inUse.addAndGet(-share);
                  return part;
                });

    assertThat(done).isEqualTo(IntStream.range(0, 200).boxed().toList());
    assertThat(most).hasValue(10);
  }

  @Test
  void noTaskStartsAfterAFailure() {
    AtomicInteger started = new AtomicInteger();
    IllegalStateException failure = new IllegalStateException();
    SharedRate.Task<Integer> failing =
        (part, share) -> {
          started.incrementAndGet();
          throw failure;
        };

    assertThatThrownBy(() -> new SharedRate(100, () -> 1).run(5, failing)).isSameAs(failure);
    assertThat(started).hasValue(1);
  }
}
