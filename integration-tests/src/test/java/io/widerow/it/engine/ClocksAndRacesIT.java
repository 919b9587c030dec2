package io.widerow.it.engine;

import static io.widerow.it.engine.User.ids;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;

import io.widerow.IndexedTable;
import io.widerow.config.Options;
import io.widerow.entity.EntityRow;
import io.widerow.index.Index;
import io.widerow.it.support.SentRequest;
import io.widerow.it.support.TestKeyspace;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Frozen and skewed clocks, callers' timestamps, and clients that race. */
class ClocksAndRacesIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  private static final int RACES = 25;

  /** The blind protocol, and the announced one with and without covering. */
  static Stream<Index> indexes() {
    return Stream.of(User.BY_CITY, User.BY_CITY_AGE, User.COVERING);
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("indexes")
  void whateverTheClocksSayQueriesAgreeWithADirectRead(Index index) {
    Clock frozen = Clock.fixed(Instant.now(), ZoneOffset.UTC);
    IndexedTable<User> users = tables.users(Options.builder().clock(frozen), index);
    Stream.of("Oslo", "Oslo", "Rome", "Oslo").forEach(city -> users.save(User.in(1, city)));
    users.flush();
    assertThat(ids(users.find(where("city").is("Oslo")))).containsExactly(1);
    assertThat(ids(users.find(where("city").is("Rome")))).isEmpty();

    Clock fast = Clock.offset(frozen, Duration.ofSeconds(5));
    tables.open(Options.builder().clock(fast), User.class).delete(1);
    users.save(User.in(1, "Rome"));
    assertThat(users.get(1)).isEmpty();
    assertThat(ids(users.find(where("city").in("Oslo", "Rome")))).isEmpty();

    long now = TimeUnit.MILLISECONDS.toMicros(frozen.millis());
    users.withTimestamp(now + 20).save(User.in(2, "Oslo"));
    users.withTimestamp(now + 10).save(User.in(2, "Rome"));
    users.withTimestamp(now + 19).delete(2);
    assertThat(ids(users.find(where("city").is("Oslo")))).containsExactly(2);
    assertThat(ids(users.find(where("city").is("Rome")))).isEmpty();
    assertThat(
            keyspace
                .session()
                .execute("SELECT WRITETIME(city) FROM " + tables.name())
                .one()
                .getLong(0))
        .isEqualTo(now + 20);

    // At one timestamp Cassandra keeps the greater value of each column.
    users.withTimestamp(now + 30).save(new User(2, "a", "Rome", 1));
    users.withTimestamp(now + 30).save(new User(2, "b", "Oslo", 2));
    assertThat(users.find(where("city").in("Oslo", "Rome")).list())
        .containsExactly(new User(2, "b", "Rome", 2));
    users.withTimestamp(now + 31).save(User.in(2, "Oslo"));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("indexes")
  void afterADeleteRacesARenameQueriesAgreeWithADirectRead(Index index) {
    IndexedTable<User> users = tables.users(index);
    IndexedTable<User> other = tables.open(User.class);
    users.saveAll(User.many(RACES, "Oslo"));
    for (int id = 0; id < RACES; id++) {
      int key = id;
      Supplier<CompletionStage<Void>> delete = () -> users.deleteAsync(key);
      Supplier<CompletionStage<Void>> rename =
          () -> other.update(key).set("city", "Rome").executeAsync();
      race(id % 2 == 0 ? List.of(delete, rename) : List.of(rename, delete));
    }

    List<User> stored =
        IntStream.range(0, RACES).mapToObj(users::get).flatMap(Optional::stream).toList();
    assertThat(users.find(where("city").in("Oslo", "Rome")).list()).isNotEmpty().isEqualTo(stored);
    writeEachAgain(users, other);
  }

  @Test
  void racingUpdatesOfTwoKeyPartsAreBothKeptAndFoundTogether() {
    IndexedTable<User> users = tables.users(User.COVERING);
    IndexedTable<User> other = tables.open(User.class);
    users.saveAll(User.many(RACES, "Oslo"));
    for (int id = 0; id < RACES; id++) {
      int key = id;
      race(
          List.of(
              () -> users.update(key).set("city", "Rome").executeAsync(),
              () -> other.update(key).set("age", 31).executeAsync()));
      assertThat(ids(users.find(where("city").is("Rome").and(where("age").is(31)))))
          .hasSize(id + 1);
    }

    assertThat(users.find(where("city").in("Oslo", "Rome")).list())
        .hasSize(RACES)
        .allMatch(user -> user.city().equals("Rome") && user.age() == 31);
    writeEachAgain(users, other);
  }

  @Test
  void writesOfAUdtThatTieAreFoundByTheMixtureOfTheirFields() {
    keyspace.ddl("CREATE TYPE place (city text, floor int)");
    tables.create("id int PRIMARY KEY, home place");
    Index byHome =
        Index.named("by_home").partitionBy("home.city").orderBy("home.floor").dynamic().build();
    IndexedTable<EntityRow> rows = tables.open(EntityRow.class, byHome);
    IndexedTable<EntityRow> tied =
        rows.withTimestamp(System.currentTimeMillis() * 1000 + 1_000_000);
    tied.update(1).set("home", Map.of("city", "Rome", "floor", 1)).execute();
    rows.flush();

    List<SentRequest> sent =
        tables.requestsOf(
            () -> tied.update(1).set("home", Map.of("city", "Oslo", "floor", 2)).execute());

    // Before the entity is written: its own key, then each city with each floor and with none.
    assertThat(
            sent.stream()
                .flatMap(request -> request.cql().stream())
                .takeWhile(cql -> !(cql.startsWith("UPDATE") && cql.contains("home")))
                .filter(cql -> cql.contains("SET version")))
        .hasSize(7);
    assertThat(rows.find(where("home.city").is("Rome").and(where("home.floor").is(2))).list())
        .hasSize(1);
  }

  /** A race may leave a harmless row behind. The next write must remove it. */
  private static void writeEachAgain(IndexedTable<User> users, IndexedTable<User> other) {
    other.flush();
    users.flush();
    users.saveAll(User.many(RACES, "Oslo"));
  }

  private static void race(List<Supplier<CompletionStage<Void>>> writes) {
    writes.stream()
        .map(write -> write.get().toCompletableFuture())
        .toList()
        .forEach(CompletableFuture::join);
  }
}
