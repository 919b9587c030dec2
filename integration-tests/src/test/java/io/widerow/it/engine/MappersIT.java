package io.widerow.it.engine;

import static io.widerow.query.Condition.where;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.widerow.IndexedTable;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Find;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The application's code on the read path can throw or block without harming other operations. */
class MappersIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private IndexedTable<User> users;

  private Find<User> inOslo() {
    users = tables.users(User.COVERING);
    users.saveAll(User.many(3, "Oslo"));
    users.flush();
    return users.find(where("city").is("Oslo"));
  }

  @Test
  void aMapperMayMakeBlockingCallsOfItsOwn() {
    Find<String> names = inOslo().map(user -> users.get(user.id()).orElseThrow().name());
    List<String> expected = List.of("user 0", "user 1", "user 2");

    assertThat(names.list()).isEqualTo(expected);
    assertThat(names.first()).contains("user 0");
    assertThat(names.page(5, null).items()).isEqualTo(expected);
    assertThat(names.listAsync()).succeedsWithin(PATIENCE).isEqualTo(expected);
    assertThat(names.pageAsync(5, null).toCompletableFuture().join().items()).isEqualTo(expected);
  }

  @Test
  void aBlockedMapperHoldsUpNoOtherOperation() throws InterruptedException {
    CountDownLatch entered = new CountDownLatch(1);
    CountDownLatch release = new CountDownLatch(1);
    Find<User> find = inOslo();
    CompletionStage<List<Boolean>> blocked =
        find.map(
                user -> {
                  entered.countDown();
                  return Uninterruptibles.awaitUninterruptibly(release, PATIENCE.multipliedBy(2));
                })
            .listAsync();
    try {
      assertThat(entered.await(PATIENCE.toSeconds(), SECONDS)).isTrue();
      assertThat(users.saveAsync(User.in(3, "Oslo"))).succeedsWithin(PATIENCE);
      assertThat(find.countAsync()).succeedsWithin(PATIENCE).isEqualTo(4L);
    } finally {
      release.countDown();
    }
    assertThat(blocked).succeedsWithin(PATIENCE).isEqualTo(List.of(true, true, true));
  }

  @Test
  void aMapperThatThrowsFailsOnlyItsOwnQuery() {
    Find<User> find = inOslo();
    Find<Object> failing =
        find.map(
            user -> {
              throw new StackOverflowError("from the mapper");
            });

    // More than can run at once, so a leaked permit would show.
    for (int i = 0; i < 1100; i++) {
      assertThatThrownBy(failing.listAsync().toCompletableFuture()::join)
          .hasRootCauseMessage("from the mapper");
    }

    assertThat(find.list()).hasSize(3);
  }
}
