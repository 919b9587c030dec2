package io.widerow.it.engine;

import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.google.common.base.Throwables;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.config.Options;
import io.widerow.config.WiderowListener;
import io.widerow.error.TooBusyException;
import io.widerow.it.support.ChildProcess;
import io.widerow.it.support.Eventually;
import io.widerow.it.support.Logs;
import io.widerow.it.support.SentRequest;
import io.widerow.it.support.TestClusters;
import io.widerow.it.support.TestKeyspace;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Floods of calls, listeners that fail, and closing with work under way. */
@Timeout(120)
class OverloadIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  /** Saves without waiting, in a small heap, and prints how the calls ended. */
  static final class Flood {
    private Flood() {}

    public static void main(String[] arguments) {
      try (CqlSession session = TestClusters.shared().connect();
          IndexedTable<User> users =
              Widerow.on(session).table(arguments[0], arguments[1], User.class).open()) {
        LongAdder refused = new LongAdder();
        LongAdder failed = new LongAdder();
        for (int id = 0; id < 1_000_000; id++) {
          users
              .saveAsync(User.in(id, "Oslo"))
              .exceptionally(
                  failure -> {
                    (Throwables.getRootCause(failure) instanceof TooBusyException
                            ? refused
                            : failed)
                        .increment();
                    return null;
                  });
        }
        users.flush();
        // The refusals must have given their memory back.
        users.save(User.in(-1, "Oslo"));
        System.out.println("refused " + (refused.sum() > 0) + ", failed " + failed.sum());
      }
    }
  }

  /** Saves 300 MB of large entities in a heap that is smaller. */
  static final class LargeBulkSave {
    private LargeBulkSave() {}

    public static void main(String[] arguments) {
      try (CqlSession session = TestClusters.shared().connect();
          IndexedTable<User> users =
              Widerow.on(session).table(arguments[0], arguments[1], User.class).open()) {
        System.out.println(
            users.saveAll(
                IntStream.range(0, 1100)
                    .mapToObj(id -> new User(id, "x".repeat(300_000), "Oslo", 30))));
      }
    }
  }

  @Test
  void aMillionSavesInASmallHeapAreRefusedBeforeItFills() {
    tables.users(User.BY_CITY);

    assertThat(runInHeapOf(256, Flood.class)).isEqualTo("refused true, failed 0");
  }

  @Test
  void aBulkSaveOfLargeEntitiesFitsASmallHeap() {
    tables.users(User.COVERING);

    assertThat(runInHeapOf(128, LargeBulkSave.class)).isEqualTo("1100");
  }

  private String runInHeapOf(int megabytes, Class<?> main) {
    tables.skipCheck();
    ChildProcess.Result result =
        ChildProcess.mainClass(main, keyspace.name(), tables.name())
            .jvmOptions(
                "-Xmx" + megabytes + "m",
                "-XX:+ExitOnOutOfMemoryError",
                "-Dwiderow.contactPoint=" + keyspace.contactPoint())
            .run();
    keyspace.ddl("DROP TABLE " + tables.name());
    assertThat(result.exitCode()).as(result.stdout() + result.stderr()).isZero();
    return result.stdout().strip();
  }

  @Test
  void aListenerThatThrowsIsLoggedOnceAndChangesNothing() {
    WiderowListener broken =
        (WiderowListener)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {WiderowListener.class},
                (proxy, method, arguments) -> {
                  if (method.getName().equals("equals")) {
                    return false;
                  }
                  throw new AssertionError("broken listener");
                });

    List<String> warnings =
        Logs.warningsDuring(
            () -> {
              IndexedTable<User> users =
                  tables.users(
                      Options.builder().listener(broken).maxUnsweptWrites(8),
                      User.BY_NAME,
                      User.COVERING);
              users.saveAll(User.many(50, "Oslo"));
              users.maintenance().add(User.BY_CITY);
              assertThat(users.find(where("city").is("Oslo")).count()).isEqualTo(50);
              users.close();
            });

    assertThat(warnings).filteredOn(line -> line.contains("listener")).hasSizeBetween(1, 3);
  }

  @Test
  void cleanUpsThatFailGiveOneWarningWithTheCauseAndNoValue() {
    tables.skipCheck();
    tables.create(User.COLUMNS);
    AtomicBoolean refusesReads = new AtomicBoolean();
    CqlSession real = keyspace.session();
    CqlSession session =
        (CqlSession)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {CqlSession.class},
                (proxy, method, arguments) ->
                    refusesReads.get()
                            && method.getName().equals("executeAsync")
                            && new SentRequest((Statement<?>) arguments[0], "", null)
                                .toString()
                                .matches("SELECT.*_index_entries.*")
                        ? real.executeAsync("SELEC")
                        : method.invoke(real, arguments));

    try (IndexedTable<User> users =
        Widerow.on(session)
            .table(keyspace.name(), tables.name(), User.class)
            .indexes(User.BY_CITY)
            .open()) {
      refusesReads.set(true);
      List<String> warnings =
          Logs.warningsDuring(
              () -> {
                for (User user : User.many(5, "Atlantis").toList()) {
                  users.save(user);
                  users.flush();
                }
              });

      assertThat(warnings)
          .filteredOn(line -> line.contains(keyspace.name() + "." + tables.name()))
          .singleElement()
          .asString()
          .contains("SELEC")
          .doesNotContain("Atlantis");
    }
  }

  @Test
  void closeWaitsForBulkCallsThatHaveNotStartedAllTheirWrites() {
    tables.create("id int, age int, name text, city text, PRIMARY KEY (city, id)");
    IndexedTable<User> saving = tables.open(User.class, User.BY_NAME);
    CompletionStage<Long> saved = saving.saveAllAsync(User.many(1500, "Oslo").toList());
    saving.close();
    IndexedTable<User> deleting = tables.open(User.class);
    CompletionStage<Long> deleted = deleting.deletePartitionAsync("Oslo");
    deleting.close();
    tables.skipCheck();

    assertThat(saved).isCompletedWithValue(1500L);
    assertThat(deleted).isCompletedWithValue(1500L);
  }

  @Test
  void anInterruptedCloseStillClosesTheTable() {
    IndexedTable<User> users = tables.users(User.BY_CITY);
    CompletableFuture<User> late = new CompletableFuture<>();
    CompletionStage<Long> saved =
        users.saveAllAsync(() -> Stream.of(late).map(CompletableFuture::join).iterator());

    List<String> warnings;
    Thread.currentThread().interrupt();
    try {
      warnings = Logs.warningsDuring(users::close);
    } finally {
      boolean stillInterrupted = Thread.interrupted();
      late.complete(User.in(1, "Oslo"));
      assertThat(stillInterrupted).isTrue();
    }

    assertThat(warnings).anyMatch(line -> line.contains("interrupted"));
    assertThatThrownBy(saved.toCompletableFuture()::join).hasMessageContaining("has been closed");
  }

  @Test
  void closeReturnsAndEveryWriteIsAnsweredAfterTheSessionWasClosed() {
    tables.skipCheck();
    tables.create(User.COLUMNS);
    CqlSession session = keyspace.sessionBuilder("").build();
    IndexedTable<User> users =
        Widerow.on(session)
            .table(keyspace.name(), tables.name(), User.class)
            .indexes(User.COVERING)
            .open();
    List<CompletableFuture<Void>> writes =
        User.many(20_000, "Oslo").map(user -> users.saveAsync(user).toCompletableFuture()).toList();

    List<String> warnings =
        Logs.warningsDuring(
            () -> {
              session.close();
              users.close();
            });

    Eventually.holds("every answer", () -> writes.stream().allMatch(CompletableFuture::isDone));
    assertThat(writes).anyMatch(CompletableFuture::isCompletedExceptionally);
    assertThat(warnings).anyMatch(line -> line.contains("repair"));
  }
}
