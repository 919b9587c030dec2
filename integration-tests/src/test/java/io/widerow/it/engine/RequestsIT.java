package io.widerow.it.engine;

import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.config.Options;
import io.widerow.config.WiderowListener;
import io.widerow.error.SchemaException;
import io.widerow.index.Index;
import io.widerow.it.support.RequestRecorder;
import io.widerow.it.support.SentRequest;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Condition;
import io.widerow.query.Find;
import io.widerow.query.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What operations cost, by counting real requests. */
class RequestsIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  private static final Condition OSLO = where("city").is("Oslo");

  @Test
  void aBlindWriteIsAnsweredAfterTwoWritesAndBeforeAnyRead() {
    AtomicInteger reads = new AtomicInteger();
    WiderowListener listener =
        new WiderowListener() {
          @Override
          public void onRequest(String table, Request request) {
            reads.addAndGet(request.name().startsWith("READ") ? 1 : 0);
          }
        };
    IndexedTable<User> users = tables.users(Options.builder().listener(listener), User.BY_CITY);
    users.save(User.in(1, "Oslo"));
    users.flush();
    reads.set(0);
    AtomicInteger readsAtAnswer = new AtomicInteger(-1);

    List<SentRequest> sent =
        tables.requestsOf(
            () -> {
              users
                  .saveAsync(User.in(1, "Rome"))
                  .thenRun(() -> readsAtAnswer.set(reads.get()))
                  .toCompletableFuture()
                  .join();
              users.flush();
            });

    assertThat(readsAtAnswer).hasValue(0);
    assertThat(Lists.transform(sent, SentRequest::isRead)).startsWith(false, false, true);
    assertThat(sent.get(1).toString()).contains("INSERT INTO");
  }

  @ParameterizedTest(name = "{0}: {1}")
  @CsvSource({
    "new, 3",
    "same keys, 3",
    "other keys, 4",
    "covered column, 4",
    "key column, 4",
    "delete, 4"
  })
  void aCoveringWriteIsAnsweredAfterThreeOrFourRoundTrips(String kind, int roundTrips) {
    Index byName = Index.named("by_name").on("name").coveringAll().dynamic().build();
    IndexedTable<User> users = tables.users(User.COVERING, byName, User.BY_CITY);
    int fewest = Integer.MAX_VALUE;
    for (int id = 0; id < 8; id++) {
      int key = id;
      if (!kind.equals("new")) {
        users.save(User.in(key, "Oslo"));
      }
      users.flush();
      int measured =
          keyspace
              .requests()
              .roundTripsOf(
                  () ->
                      switch (kind) {
                        case "new", "same keys" -> users.saveAsync(User.in(key, "Oslo"));
                        case "other keys" -> users.saveAsync(new User(key, "other", "Rome", 31));
                        case "covered column" ->
                            users.update(key).set("note", "hello").executeAsync();
                        case "key column" -> users.update(key).set("age", 31).executeAsync();
                        default -> users.deleteAsync(key);
                      });
      fewest = Math.min(fewest, measured);
    }
    assertThat(fewest).isEqualTo(roundTrips);
  }

  @Test
  void aBulkSaveSweepsOnlyEntitiesThatExistedOrThatItRepeats() {
    IndexedTable<User> users = tables.users(User.BY_CITY);

    List<SentRequest> sent =
        tables.requestsOf(
            () -> {
              users.saveAll(List.of(User.in(1, "Oslo")));
              users.flush();
            });
    users.saveAll(List.of(User.in(2, "Lima"), User.in(2, "Rome"), User.in(1, "Rome")));
    users.saveAll(User.many(40, "Bern"));
    users.flush();

    assertThat(sent)
        .map(request -> request.toString().contains("SELECT"))
        .containsExactly(false, true, false);
    assertThat(tables.faults()).isEmpty();
    assertThat(users.find(where("city").is("Bern")).count()).isEqualTo(40);
  }

  @Test
  void aWriteOfNoIndexedColumnIsOnePlainRequest() {
    IndexedTable<User> users = tables.users(User.BY_NAME, User.COVERING);

    List<SentRequest> sent =
        tables.requestsOf(
            () -> {
              users.update(1).set("note", "hello").execute();
              users.flush();
            });

    assertThat(sent)
        .flatMap(SentRequest::cql)
        .singleElement()
        .asString()
        .startsWith("UPDATE")
        .contains("note");
    assertThat(sent.get(0).consistency()).isEqualTo("QUORUM");
  }

  @Test
  void aSettledCoveringPageIsOneRequestAlsoAfterPartialUpdates() {
    IndexedTable<User> users = tables.users(User.COVERING);
    users.saveAll(User.many(30, "Oslo"));
    users.update(7).set("name", "renamed").execute();
    users.update(8).set("age", 1).execute();
    users.update(9).set("note", "not covered").execute();
    users.update(99).set("city", "Oslo").execute();
    users.flush();
    Find<User> find = users.find(OSLO);
    Page<User> first = find.page(20, null);

    assertThat(first.items())
        .startsWith(new User(99, null, "Oslo", null), new User(8, "user 8", "Oslo", 1))
        .contains(new User(7, "renamed", "Oslo", 30));
    assertThat(tables.requestsOf(() -> find.page(20, null))).hasSize(1);
    assertThat(tables.requestsOf(() -> find.page(20, first.cursor()))).hasSize(1);
    assertThat(tables.requestsOf(find::count)).hasSize(1);
    assertThat(tables.requestsOf(find.select("name")::list)).hasSize(1);
    assertThat(tables.requestsOf(find.select("note")::list)).hasSizeGreaterThan(1);
    assertThat(tables.requestsOf(find::explain)).isEmpty();
    assertThat(find.explain()).hasToString("covering: 1 index read, no entity reads");
    assertThat(find.select("note").explain().indexOnly()).isFalse();
  }

  @Test
  void concurrentLookupsShareRequestsAndEachGetsItsOwnRows() {
    IndexedTable<User> users =
        tables.users(Index.named("by_name").partitionBy("name").coveringAll().build());
    List<User> saved = User.many(500, "Oslo").toList();
    users.saveAll(saved);
    users.flush();
    // Each name twice, and then one that nobody has.
    List<String> names =
        ImmutableList.copyOf(
            Iterables.concat(
                Lists.transform(saved, User::name),
                Lists.transform(saved, User::name),
                List.of("nobody")));
    List<List<User>> found = new ArrayList<>();

    List<SentRequest> sent =
        tables.requestsOf(
            () ->
                names.stream()
                    .map(
                        name ->
                            users
                                .find(where("name").is(name))
                                .limit(2)
                                .listAsync()
                                .toCompletableFuture())
                    .toList()
                    .forEach(lookup -> found.add(lookup.join())));

    assertThat(found)
        .isEqualTo(
            Lists.transform(
                names, name -> saved.stream().filter(user -> user.name().equals(name)).toList()));
    assertThat(sent).hasSizeLessThan(names.size());
  }

  @ParameterizedTest(name = "city covers: {0}, age covers: {1}")
  @CsvSource({"true, true", "true, false", "false, false"})
  void anAndScansItsRarestValueWhicheverIndexHasIt(boolean cityCovers, boolean ageCovers) {
    IndexedTable<User> users = tables.users(byValue("city", cityCovers), byValue("age", ageCovers));
    users.saveAll(
        IntStream.range(0, 3000)
            .mapToObj(
                id ->
                    new User(id, null, id % 300 == 7 ? "Rome" : "Oslo", id % 300 == 9 ? 99 : 30)));
    users.flush();

    for (int first : List.of(7, 9)) {
      User like = users.get(first).orElseThrow();
      Find<User> find = users.find(where("city").is(like.city()).and(where("age").is(like.age())));
      List<Integer> ids = IntStream.range(0, 10).mapToObj(i -> first + 300 * i).toList();
      List<SentRequest> sent = tables.requestsOf(() -> assertThat(User.ids(find)).isEqualTo(ids));

      // The 3,000 rows of the common value would be over 100 kB.
      assertThat(
              sent.stream()
                  .mapToInt(
                      request ->
                          request.answer().join().getExecutionInfo().getResponseSizeInBytes())
                  .sum())
          .isBetween(100, 40_000);
      assertThat(User.ids(find.reversed())).isEqualTo(Lists.reverse(ids));
      assertThat(find.page(20, find.page(3, null).cursor()).items())
          .map(User::id)
          .isEqualTo(ids.subList(3, 10));
    }
  }

  private static Index byValue(String column, boolean covers) {
    Index.Builder index = Index.named("by_" + column).partitionBy(column).dynamic();
    return (covers ? index.coveringAll() : index).build();
  }

  @Test
  void severalIndexesShareTheirLedgerReads() {
    IndexedTable<User> one = tables.users(User.COVERING);
    IndexedTable<User> two = tables.users(User.COVERING, User.BY_CITY_AGE);

    assertThat(readsOfAnUpdate(two)).isPositive().isEqualTo(readsOfAnUpdate(one));
  }

  private long readsOfAnUpdate(IndexedTable<User> users) {
    Runnable update =
        () -> {
          users.update(1).set("city", "Oslo").execute();
          users.flush();
        };
    return tables.requestsOf(update).stream().filter(SentRequest::isRead).count();
  }

  @Test
  void everyRequestUsesTheCallersProfiles() {
    tables.create(User.COLUMNS);
    RequestRecorder recorder = new RequestRecorder();
    String profiles =
        """
        profiles.reads.basic.request.consistency = QUORUM
        profiles.writes.basic.request.consistency = ALL
        profiles.weak.basic.request.consistency = ANY""";
    try (CqlSession session =
        keyspace.cluster().configure(recorder.sessionBuilder(), profiles).build()) {
      Function<String, IndexedTable<User>> open =
          writes ->
              Widerow.on(
                      session, Options.builder().readProfile("reads").writeProfile(writes).build())
                  .table(keyspace.name(), tables.name(), User.class)
                  .indexes(User.COVERING)
                  .open();
      assertThatThrownBy(() -> open.apply("weak"))
          .isInstanceOf(SchemaException.class)
          .hasMessageContaining("do not overlap");
      assertThatThrownBy(() -> open.apply("absent"))
          .hasMessageContaining("no execution profile absent");

      try (IndexedTable<User> users = open.apply("writes")) {
        List<SentRequest> sent = recorder.during(() -> users.save(User.in(1, "Oslo")));
        assertThat(
                sent.stream()
                    .filter(request -> request.toString().contains(tables.name()))
                    .map(
                        request ->
                            request.isRead()
                                + " "
                                + request.consistency()
                                + " "
                                + request.request().getExecutionProfile().getName()))
            .containsOnly("true QUORUM reads", "false ALL writes");
      }
    }
  }

  @Test
  void fiftyThousandCallsAtOnceAllSucceedWithNoServerWarning() {
    IndexedTable<User> users = tables.users(User.BY_NAME);
    users.save(User.in(0, "Oslo"));
    IntFunction<CompletionStage<?>> call =
        i ->
            switch (i % 25) {
              case 0, 1 -> users.saveAsync(new User(i, "n".repeat(i % 700) + i, "Rome", i));
              case 2 -> users.find(where("name").is("user 0")).listAsync();
              default -> users.getAsync(i);
            };

    List<SentRequest> sent =
        tables.requestsOf(
            () -> {
              IntStream.rangeClosed(1, 50_000)
                  .mapToObj(call)
                  .toList()
                  .forEach(stage -> stage.toCompletableFuture().join());
              users.flush();
            });

    assertThat(sent).noneMatch(request -> request.answer().isCompletedExceptionally());
    assertThat(sent).flatMap(SentRequest::warnings).isEmpty();
    assertThat(keyspace.session().execute("SELECT COUNT(*) FROM " + tables.name()).one().getLong(0))
        .isEqualTo(4001);
    tables.skipCheck();
  }
}
