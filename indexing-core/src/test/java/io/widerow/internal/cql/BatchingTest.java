package io.widerow.internal.cql;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.widerow.error.RequestFailedException;
import io.widerow.error.RequestFailedException.Reason;
import io.widerow.internal.async.BatchScope;
import io.widerow.internal.async.Environment;
import io.widerow.internal.key.Bytes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How work is packed into requests, and when they are sent. */
class BatchingTest {
  private record Work(int partition, int size, CompletableFuture<Void> result)
      implements RequestCoalescer.Item {}

  private record Sent(List<Work> items, CompletableFuture<Void> response) {}

  private static final Packer<Work> PACKER =
      new Packer<>(3, 100, work -> Bytes.of(work.partition), Work::size);

  private final List<Sent> sent = new ArrayList<>();
  private CompletableFuture<Void> timer = new CompletableFuture<>();
  private final RequestCoalescer<String, Work> coalescer =
      new RequestCoalescer<>(
          new ManualTimer(),
          PACKER,
          (group, items) -> {
            CompletableFuture<Void> response = new CompletableFuture<>();
            sent.add(new Sent(items, response));
            return response.thenRun(() -> items.forEach(item -> item.result.complete(null)));
          });

  private static Work work(int partition, int size) {
    return new Work(partition, size, new CompletableFuture<>());
  }

  private static List<List<Integer>> packed(Work... items) {
    return Lists.transform(
        PACKER.pack(List.of(items)), batch -> Lists.transform(batch, Work::partition));
  }

  private List<Work> add(int count) {
    List<Work> items = IntStream.range(0, count).mapToObj(i -> work(i, 1)).toList();
    items.forEach(item -> coalescer.add("group", item));
    return items;
  }

  private List<Integer> requestSizes() {
    return Lists.transform(sent, request -> request.items.size());
  }

  @Test
  void aBatchCountsEachPartitionOnce() {
    assertThat(packed(work(1, 1), work(2, 1), work(3, 1), work(1, 1), work(4, 1)))
        .containsExactly(List.of(1, 2, 3, 1), List.of(4));
  }

  @Test
  void aBatchMayReachItsSizeLimitButNotPassIt() {
    assertThat(packed(work(1, 60), work(2, 40), work(3, 1)))
        .containsExactly(List.of(1, 2), List.of(3));
  }

  @Test
  void anItemThatIsTooLargeGoesAloneAndItsNeighboursStillShare() {
    assertThat(packed(work(1, 1), work(2, 101), work(3, 1)))
        .containsExactly(List.of(1, 3), List.of(2));
  }

  @Test
  void twoRequestsGoAtOnceAndLaterWorkSharesTheNextWhenOneReturns() {
    List<Work> items = add(4);
    assertThat(requestSizes()).containsExactly(1, 1);

    sent.get(0).response.complete(null);

    assertThat(requestSizes()).containsExactly(1, 1, 2);
    assertThat(items).map(item -> item.result.isDone()).containsExactly(true, false, false, false);
  }

  @Test
  void aFullBatchDoesNotWait() {
    add(6);

    assertThat(requestSizes()).containsExactly(1, 1, 3);
  }

  @Test
  void workBehindStuckRequestsGoesWhenTheTimerFires() {
    add(4);
    timer.complete(null);

    assertThat(requestSizes()).containsExactly(1, 1, 2);
  }

  @Test
  void requestsThatAnOverdueOneHasOvertakenDelayNothingMore() {
    add(4);
    CompletableFuture<Void> fired = timer;
    timer = new CompletableFuture<>();
    fired.complete(null);
    sent.get(2).response.complete(null);

    add(2);

    assertThat(requestSizes()).containsExactly(1, 1, 2, 1, 1);
  }

  @Test
  void aScopeSendsItsWorkAtItsEndInOneRequestForEachGroup() {
    BatchScope.run(
        () -> {
          add(3);
          coalescer.add("other group", work(9, 1));
          assertThat(sent).isEmpty();
        });

    assertThat(requestSizes()).containsExactly(3, 1);
  }

  @Test
  void aRejectedBatchIsSentAgainItemByItemSoThatOnlyTheCulpritFails() {
    BatchScope.run(() -> add(2));
    List<Work> items = sent.get(0).items;

    fail(0, Reason.REJECTED);
    sent.get(1).response.complete(null);
    fail(2, Reason.REJECTED);

    assertThat(requestSizes()).containsExactly(2, 1, 1);
    assertThat(items.get(0).result).isCompleted();
    assertThat(items.get(1).result).isCompletedExceptionally();
  }

  @Test
  void aBatchThatTimedOutFailsEveryItemAndIsNotSentAgainHere() {
    BatchScope.run(() -> add(2));

    fail(0, Reason.UNKNOWN_OUTCOME);

    assertThat(requestSizes()).containsExactly(2);
    assertThat(sent.get(0).items).allMatch(item -> item.result.isCompletedExceptionally());
  }

  @Test
  void aSizeEstimateRisesAtOnceAndFallsSlowly() {
    RowSize size = new RowSize(RowSize.UNKNOWN_VALUES);
    assertThat(size.rowsPerRead()).isEqualTo(32);

    size.observe(20, 20 * 128);
    assertThat(size.rowsPerRead()).isEqualTo(32_768);
    assertThat(size.isLarge(100_000)).isFalse();

    size.observe(2, 2 << 20);
    assertThat(size.rowsPerRead()).isEqualTo(4);
    assertThat(size.isLarge(1)).isTrue();

    size.observe(64, 64 * 128);
    assertThat(size.rowsPerRead()).isEqualTo(8);
  }

  private void fail(int request, Reason reason) {
    sent.get(request).response.completeExceptionally(new RequestFailedException(reason, "", null));
  }

  private final class ManualTimer implements Environment {
    @Override
    public long nowMicros() {
      return 0;
    }

    @Override
    public long nanoTime() {
      return 0;
    }

    @Override
    public CompletableFuture<Void> delay(Duration duration) {
      return timer;
    }

    @Override
    public long randomLong() {
      return 0;
    }
  }
}
