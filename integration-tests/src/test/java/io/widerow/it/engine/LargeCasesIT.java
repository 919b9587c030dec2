package io.widerow.it.engine;

import static io.widerow.it.engine.User.ids;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.widerow.IndexedTable;
import io.widerow.index.Layout;
import io.widerow.it.support.Pages;
import io.widerow.it.support.SentRequest;
import io.widerow.it.support.TestClusters;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Find;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each case runs small against a lowered tombstone limit, and at full size in the soak profile. */
class LargeCasesIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  private static final int PAST_THE_LIMIT = TestClusters.TOMBSTONE_LIMIT * 3 / 2;

  @Test
  void theLastOfAQueueAreFoundBehindItsTombstones() {
    IndexedTable<User> users = tables.users(User.BY_CITY);
    int step = PAST_THE_LIMIT / 10;
    users.saveAll(User.many(PAST_THE_LIMIT, "PENDING"));
    users.saveAll(User.many(PAST_THE_LIMIT, "DONE").filter(user -> (user.id() + 1) % step != 0));
    users.flush();
    tables.skipCheck();
    Find<User> pending = users.find(where("city").is("PENDING"));
    List<Integer> left = IntStream.rangeClosed(1, 10).mapToObj(i -> i * step - 1).toList();

    List<SentRequest> sent = tables.requestsOf(() -> assertThat(ids(pending)).isEqualTo(left));

    assertThat(sent)
        .as("a read met the limit")
        .anyMatch(request -> request.answer().isCompletedExceptionally());
    assertThat(ids(pending.reversed())).isEqualTo(Lists.reverse(left));
    assertThat(Pages.all(pending, 8)).map(User::id).isEqualTo(left);
  }

  @Test
  void oneValueIsSpreadEvenlyOverItsShardsAndMergedInOrder() {
    int count = TestClusters.SOAK ? 200_000 : 2_400;
    IndexedTable<User> users = tables.users(User.BY_CITY.withLayout(Layout.byValue().sharded(16)));
    users.saveAll(User.many(count, "Oslo"));
    tables.skipCheck();

    assertThat(ids(users.find(where("city").is("Oslo")).limit(20)))
        .isEqualTo(IntStream.range(0, 20).boxed().toList());
    double mean = count / 16.0;
    assertThat(tables.helpers().rowsPerPartition())
        .hasSize(16)
        .allMatch(rows -> Math.abs(rows - mean) < 4 * Math.sqrt(mean));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aHotEntityCostsNoMoreAtTheEndThanAtTheStart(boolean wholly) {
    IndexedTable<User> users = tables.users(User.BY_NAME, User.COVERING);
    users.save(User.in(1, "Oslo"));
    IntFunction<CompletionStage<Void>> write =
        i ->
            wholly
                ? users.saveAsync(new User(1, "name " + i % 3, "Oslo", i % 3))
                : users.update(1).set("name", "name " + i % 3).set("age", i % 3).executeAsync();
    Cost early = costAfter(12, users, write);
    Cost late = costAfter(TestClusters.SOAK ? 150_000 : 300, users, write);

    assertThat(late.requests).isLessThanOrEqualTo(early.requests);
    assertThat(late.ledgerCells).isLessThanOrEqualTo(early.ledgerCells);
    // The ids of intents and records recur, but not all of them within the first few writes.
    assertThat(late.tombstones).isPositive().isLessThanOrEqualTo(early.tombstones + 20);
  }

  @Tag("soak")
  @Test
  void theQueueAtFullSize() {
    theLastOfAQueueAreFoundBehindItsTombstones();
  }

  @Tag("soak")
  @Test
  void theShardsAtFullSize() {
    oneValueIsSpreadEvenlyOverItsShardsAndMergedInOrder();
  }

  @Tag("soak")
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theHotEntityAtFullSize(boolean wholly) {
    aHotEntityCostsNoMoreAtTheEndThanAtTheStart(wholly);
  }

  /** Of one write and a query of each index. */
  private record Cost(int requests, int ledgerCells, int tombstones) {}

  private Cost costAfter(
      int writes, IndexedTable<User> users, IntFunction<CompletionStage<Void>> write) {
    for (List<Integer> some :
        Iterables.partition(IntStream.range(0, writes).boxed().toList(), 300)) {
      some.stream().map(write::apply).toList().forEach(stage -> stage.toCompletableFuture().join());
    }
    users.flush();
    // Background work adds a request now and then, which is no cost of the entity's history.
    return IntStream.range(0, 3)
        .mapToObj(turn -> costOf(() -> write.apply(turn), users))
        .min(Comparator.comparingInt(Cost::requests))
        .orElseThrow();
  }

  private Cost costOf(Supplier<CompletionStage<Void>> write, IndexedTable<User> users) {
    List<SentRequest> sent =
        tables.requestsOf(
            () -> {
              write.get().toCompletableFuture().join();
              users.flush();
              assertThat(ids(users.find(where("city").is("Oslo")))).containsExactly(1);
              assertThat(ids(users.find(where("name").in("name 0", "name 1", "name 2"))))
                  .containsExactly(1);
            });
    int tombstones =
        sent.stream()
            .filter(SentRequest::isRead)
            .mapToInt(read -> Tombstones.metBy(keyspace.session(), read.request()))
            .sum();
    return new Cost(sent.size(), tables.helpers().ledger().size(), tombstones);
  }
}
