package io.widerow.it.engine;

import static io.widerow.query.Condition.where;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import io.widerow.Batch;
import io.widerow.ConditionalResult;
import io.widerow.Expected;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.config.Options;
import io.widerow.entity.EntityRow;
import io.widerow.error.InvalidInputException;
import io.widerow.error.UniqueViolationException;
import io.widerow.error.WriteFailedException;
import io.widerow.index.Index;
import io.widerow.it.support.Eventually;
import io.widerow.it.support.SentRequest;
import io.widerow.it.support.TestKeyspace;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The public forms of conditional writes and batches. {@link Tables} checks the indexes afterwards.
 */
class ConditionalWritesIT {
  private static final Index UNIQUE_NAME =
      Index.named("unique_name").on("name").unique().dynamic().build();

  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  static Stream<Index> indexesOfCity() {
    return Stream.of(
        User.BY_CITY,
        User.BY_CITY_AGE,
        User.COVERING,
        Index.named("unique_city").on("city").unique().dynamic().build());
  }

  private static List<Integer> idsIn(IndexedTable<User> users, String city) {
    return User.ids(users.find(where("city").is(city)));
  }

  @ParameterizedTest
  @MethodSource("indexesOfCity")
  void onlyWritesWhoseConditionHoldsReachTheIndex(Index index) {
    IndexedTable<User> users = tables.users(index);
    User ana = User.in(1, "Oslo");

    assertThat(users.update(1).set("city", "Lima").executeIf(Expected.exists()))
        .isEqualTo(new ConditionalResult<>(false, Optional.empty()));
    assertThat(users.saveIfAbsent(ana)).isEqualTo(new ConditionalResult<>(true, Optional.empty()));
    assertThat(users.saveIfAbsent(User.in(1, "Lima")))
        .isEqualTo(new ConditionalResult<>(false, Optional.of(ana)));
    ConditionalResult<EntityRow> stale =
        users.update(1).set("city", "Lima").executeIf(Expected.value("age", 29).and("note", null));
    assertThat(stale.applied()).isFalse();
    assertThat(stale.current().orElseThrow().get("age")).isEqualTo(30);
    assertThat(idsIn(users, "Lima")).isEmpty();
    assertThat(idsIn(users, "Oslo")).containsExactly(1);

    assertThat(
            users
                .update(1)
                .set("city", "Rome")
                .executeIf(Expected.value("age", 30).and("note", null))
                .applied())
        .isTrue();
    assertThat(idsIn(users, "Oslo")).isEmpty();
    assertThat(idsIn(users, "Rome")).containsExactly(1);
    assertThat(users.saveIf(Expected.value("city", "Rome"), User.in(1, "Bern")).applied()).isTrue();
    assertThat(users.deleteIf(Expected.value("city", "Rome"), 1).applied()).isFalse();
    assertThat(users.find(where("city").in("Rome", "Bern")).list())
        .containsExactly(User.in(1, "Bern"));

    assertThat(users.deleteIf(Expected.exists(), 1).applied()).isTrue();
    assertThat(users.deleteIf(Expected.exists(), 1).applied()).isFalse();
    assertThat(idsIn(users, "Bern")).isEmpty();
  }

  @Test
  void aConditionalWriteWithATtlLeavesItsIndexesAndFreesItsValue() {
    IndexedTable<User> users = tables.users(User.COVERING, UNIQUE_NAME);
    tables.skipCheck();
    assertThat(
            users
                .withTtl(Duration.ofSeconds(3))
                .saveIfAbsent(new User(1, "ana", "Oslo", 30))
                .applied())
        .isTrue();
    assertThatThrownBy(() -> users.saveIfAbsent(new User(2, "ana", "Rome", 30)))
        .isInstanceOf(UniqueViolationException.class);

    Eventually.holds("the expiry", () -> users.get(1).isEmpty());

    assertThat(idsIn(users, "Oslo")).isEmpty();
    assertThat(users.saveIfAbsent(new User(2, "ana", "Rome", 30)).applied()).isTrue();
  }

  @Test
  void aConditionThatCassandraCannotTestIsRefusedBeforeAnythingIsSent() {
    IndexedTable<User> users = tables.users(User.COVERING);
    long now = System.currentTimeMillis() * 1000;

    assertThat(
            tables.requestsOf(
                () -> {
                  assertThatThrownBy(
                          () -> users.withTimestamp(now).saveIfAbsent(User.in(1, "Oslo")))
                      .isInstanceOf(InvalidInputException.class)
                      .hasMessageContaining("timestamp");
                  assertThatThrownBy(() -> users.deleteIf(Expected.value("id", 1), 1))
                      .hasMessageContaining("primary key");
                  assertThatThrownBy(() -> users.deleteIf(Expected.value("age", "old"), 1))
                      .isInstanceOf(InvalidInputException.class);
                  assertThatThrownBy(() -> Expected.value("age", 1).and("age", 2))
                      .hasMessageContaining("twice");
                }))
        .isEmpty();
  }

  /** The client's statement is lost, so nobody can tell whether it will land. */
  @Test
  void aDeadClientsConditionalClaimBlocksItsValueForTheMarginAndNoLonger() {
    Duration margin = Duration.ofHours(1);
    tables.users(UNIQUE_NAME);
    tables.skipCheck();
    FaultySession session = new FaultySession(keyspace.session());
    IndexedTable<User> dying =
        tables.open(
            Widerow.on(session, Options.builder().ttlMargin(margin).build())
                .table(keyspace.name(), tables.name(), User.class));
    session.answerWith(
        statement ->
            FaultySession.cql(statement).matches("(?s).*city.*IF NOT EXISTS.*")
                ? failedFuture(new DriverTimeoutException("Query timed out"))
                : session.forward(statement));
    assertThatThrownBy(() -> dying.saveIfAbsent(new User(1, "ana", "Oslo", 30)))
        .isInstanceOfSatisfying(
            WriteFailedException.class, failure -> assertThat(failure.mayHaveApplied()).isTrue());
    User rival = new User(2, "ana", "Rome", 30);

    assertThatThrownBy(() -> later(margin.minusMinutes(10), margin).save(rival))
        .isInstanceOfSatisfying(
            WriteFailedException.class, failure -> assertThat(failure.mayHaveApplied()).isFalse())
        .hasMessageContaining("same unique value");

    IndexedTable<User> afterTheMargin = later(margin, margin);
    afterTheMargin.save(rival);
    assertThat(afterTheMargin.find(where("name").is("ana")).list()).containsExactly(rival);
  }

  private IndexedTable<User> later(Duration ahead, Duration margin) {
    return tables.open(
        Options.builder().ttlMargin(margin).clock(Clock.offset(Clock.systemUTC(), ahead)),
        User.class);
  }

  /** In each round all clients want one name; half of them also want one id. */
  @Test
  void sixteenClientsRacingConditionalSignUpsMakeNoDuplicate() {
    int rounds = Integer.getInteger("widerow.signUpRounds", 13);
    tables.create(User.COLUMNS);
    List<IndexedTable<User>> clients =
        Stream.generate(() -> tables.open(User.class, UNIQUE_NAME, User.COVERING))
            .limit(16)
            .toList();
    tables.skipCheck();

    for (int round = 0; round < rounds; round++) {
      String name = "user " + round;
      List<CompletableFuture<Boolean>> signUps = new ArrayList<>();
      for (int client = 0; client < clients.size(); client++) {
        User user = new User(100 * round + (client % 2 == 0 ? 0 : client), name, "Oslo", client);
        signUps.add(
            clients
                .get(client)
                .saveIfAbsentAsync(user)
                .toCompletableFuture()
                .handle(
                    (result, failure) -> {
                      assertThat(
                              failure == null
                                  || failure.getCause() instanceof UniqueViolationException)
                          .as("%s", failure)
                          .isTrue();
                      return failure == null && result.applied();
                    }));
      }

      assertThat(signUps).map(CompletableFuture::join).containsOnlyOnce(true);
      assertThat(clients.get(0).find(where("name").is(name)).count()).isEqualTo(1);
    }
    assertThat(keyspace.session().execute("SELECT name FROM " + tables.name()))
        .map(row -> row.getString(0))
        .doesNotHaveDuplicates();
  }

  @Test
  void aBatchIsOneLoggedBatchAndKeepsEveryIndex() {
    IndexedTable<User> users = tables.users(User.BY_CITY, User.COVERING, UNIQUE_NAME);
    users.saveAll(User.many(2, "Oslo"));

    List<SentRequest> requests =
        tables.requestsOf(
            () ->
                users
                    .batch()
                    .save(User.in(2, "Rome"))
                    .delete(0)
                    .update(update -> update.set("city", "Rome"), 1)
                    .execute());

    assertThat(requests)
        .filteredOn(
            request ->
                request.request() instanceof BatchStatement batch
                    && batch.getBatchType() == BatchType.LOGGED)
        .hasSize(1);
    assertThat(idsIn(users, "Oslo")).isEmpty();
    assertThat(idsIn(users, "Rome")).containsExactly(1, 2);
  }

  @Test
  void aBatchWithATakenOrRepeatedUniqueValueWritesNothing() {
    IndexedTable<User> users = tables.users(User.BY_CITY, UNIQUE_NAME);
    users.save(new User(1, "ana", "Oslo", 30));

    for (String name : List.of("ana", "bob")) {
      Batch<User> batch =
          users.batch().save(new User(2, "bob", "Rome", 30)).save(new User(3, name, "Rome", 30));
      assertThatThrownBy(batch::execute).isInstanceOf(UniqueViolationException.class);
    }

    assertThat(users.get(2)).isEmpty();
    assertThat(idsIn(users, "Rome")).isEmpty();
  }
}
