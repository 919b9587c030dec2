package io.widerow.it.engine;

import static io.widerow.index.KeyPart.text;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.widerow.Batch;
import io.widerow.Expected;
import io.widerow.IndexedTable;
import io.widerow.Update;
import io.widerow.entity.EntityRow;
import io.widerow.error.InvalidInputException;
import io.widerow.error.UniqueViolationException;
import io.widerow.error.WriteFailedException;
import io.widerow.index.Index;
import io.widerow.it.support.TestKeyspace;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Unique indexes. */
class UniqueIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  private static final Index UNIQUE_NAME =
      Index.named("unique_name").on(text("name").ignoreCase()).unique().dynamic().build();

  @Test
  void aValueHasOneHolderUntilItIsGivenUp() {
    IndexedTable<User> users = tables.users(UNIQUE_NAME);
    users.save(new User(1, "Ana", "Oslo", 30));
    users.save(new User(1, "ANA", "Rome", 30));
    users.saveAll(List.of(new User(3, null, null, 1), new User(4, null, null, 1)));

    UniqueViolationException refusal =
        catchThrowableOfType(
            UniqueViolationException.class, () -> users.save(new User(2, "ana", "Oslo", 30)));
    assertThat(refusal.index()).isEqualTo("unique_name");
    assertThat(users.get(2)).isEmpty();

    users.update(1).set("name", "Bo").execute();
    users.update(2).set("name", "ana").execute();
    users.delete(1);
    users.update(3).set("name", "Bo").execute();
    assertThat(users.find(where("name").in("ana", "bo")).list())
        .map(User::id)
        .containsExactly(2, 3);
  }

  @Test
  void ofSixteenRacingClaimsExactlyOneWins() {
    List<IndexedTable<User>> clients = new ArrayList<>(List.of(tables.users(UNIQUE_NAME)));
    Stream.generate(() -> tables.open(User.class)).limit(3).forEach(clients::add);

    List<Throwable> outcomes =
        IntStream.range(0, 16)
            .mapToObj(
                id ->
                    clients
                        .get(id % 4)
                        .saveAsync(new User(id, "Ana", "Oslo", 30))
                        .toCompletableFuture())
            .toList()
            .stream()
            .map(write -> catchThrowable(write::join))
            .toList();

    assertThat(outcomes)
        .filteredOn(Objects::nonNull)
        .hasSize(15)
        .allSatisfy(
            failure -> assertThat(failure).hasCauseInstanceOf(UniqueViolationException.class));
    assertThat(clients.get(0).find(where("name").is("Ana")).list())
        .map(User::id)
        .containsExactly(outcomes.indexOf(null));
  }

  @Test
  void aRetrySucceedsAfterTheEntityWriteOfAClaimFailed() {
    IndexedTable<User> users = tables.users(UNIQUE_NAME);
    // The open table still has the column, so only the server refuses the entity's write.
    Update doomed = users.update(1).set("name", "Ana").set("note", "hello");
    keyspace.ddl("ALTER TABLE " + tables.name() + " DROP note");

    assertThat(catchThrowable(doomed::execute)).isInstanceOf(WriteFailedException.class);
    assertThat(users.get(1)).isEmpty();

    users.update(1).set("name", "Ana").execute();
    assertThat(users.find(where("name").is("Ana")).list()).map(User::id).containsExactly(1);
    assertThatThrownBy(() -> users.save(new User(2, "Ana", null, null)))
        .isInstanceOf(UniqueViolationException.class);
  }

  @Test
  void aWritePastTheLimitsOfUniqueValuesIsRefusedBeforeAnythingIsSent() {
    tables.create("id int PRIMARY KEY, name text, visits list<int>");
    IndexedTable<EntityRow> rows = tables.open(EntityRow.class, UNIQUE_NAME);
    Update appending = rows.update(1).set("name", "Ana").add("visits", 1);
    Batch<EntityRow> many = rows.batch();
    for (int id = 0; id <= 100; id++) {
      String name = "user " + id;
      many = many.update(update -> update.set("name", name), id);
    }
    Batch<EntityRow> tooMany = many;

    assertThat(
            tables.requestsOf(
                () -> {
                  assertThatThrownBy(appending::execute)
                      .isInstanceOf(InvalidInputException.class)
                      .hasMessageContaining("cannot append to a list");
                  assertThatThrownBy(tooMany::execute)
                      .isInstanceOf(InvalidInputException.class)
                      .hasMessageContaining("101 unique values; the limit is 100");
                }))
        .isEmpty();

    rows.update(1).set("name", "Bo").execute();
    assertThat(appending.executeIf(Expected.exists()).applied()).isTrue();
    assertThat(rows.get(1).orElseThrow().get("visits")).isEqualTo(List.of(1));
  }

  @Test
  void aTableThatNeverPurgesItsTombstonesCanHaveOne() {
    tables.create(User.COLUMNS, "gc_grace_seconds = 1500000000");
    IndexedTable<User> users = tables.open(User.class, UNIQUE_NAME);
    users.save(new User(1, "Ana", "Oslo", 30));

    assertThatThrownBy(() -> users.save(new User(2, "Ana", null, null)))
        .isInstanceOf(UniqueViolationException.class);
  }
}
