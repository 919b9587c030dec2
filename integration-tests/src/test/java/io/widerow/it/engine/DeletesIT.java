package io.widerow.it.engine;

import static io.widerow.it.engine.User.ids;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.widerow.IndexedTable;
import io.widerow.index.Index;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Find;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Deletes of entities, ranges and partitions, through the library and around it. */
class DeletesIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  record Event(String room, int day, int seq, String kind, String owner) {}

  @Test
  void rangeAndPartitionDeletesLeaveNoValueInAnyHelperTable() {
    tables.create(
        "room text, day int, seq int, kind text, owner text STATIC, PRIMARY KEY (room, day, seq)",
        "CLUSTERING ORDER BY (day DESC, seq ASC)");
    IndexedTable<Event> events =
        tables.open(
            Event.class,
            Index.named("by_kind").on("kind").dynamic().build(),
            Index.named("by_seq").on("seq").coveringAll().dynamic().build());
    for (String room : List.of("a", "b")) {
      events.saveAll(
          IntStream.range(0, 12).mapToObj(i -> new Event(room, i / 3, i % 3, "talk", "ana")));
    }
    Find<Event> inA = events.find(where("kind").is("talk").and(where("room").is("a")));

    assertThat(events.deleteRange(List.of("a"), 1, 3)).isEqualTo(6);
    assertThat(events.deleteRange(List.of("a", 0), 1, null)).isEqualTo(2);
    assertThat(events.deletePartition("a", 3)).isEqualTo(3);
    assertThat(inA.list()).containsExactly(new Event("a", 0, 0, "talk", "ana"));
    assertThat(events.deletePartition("b")).isEqualTo(12);
    assertThat(events.find(where("seq").is(0)).count()).isOne();
    assertThat(keyspace.session().execute("SELECT room FROM " + tables.name()).all()).hasSize(1);

    events.delete("a", 0, 0);
    events.flush();
    assertThat(tables.helpers().indexRows()).isEmpty();
    assertThat(tables.helpers().recordedKeys()).isEmpty();
  }

  @Test
  void aRowDeletedWithPlainCqlIsSkippedAndItsIndexRowsAreRepairedByTheQuery() {
    IndexedTable<User> users = tables.users(User.BY_NAME, User.BY_CITY_AGE);
    users.saveAll(User.many(3, "Oslo"));
    users.flush();
    keyspace.session().execute("DELETE FROM " + tables.name() + " WHERE id = 1");
    keyspace
        .session()
        .execute("UPDATE " + tables.name() + " SET name = 'other', age = 5 WHERE id = 2");
    assertThat(tables.faults()).filteredOn(fault -> fault.startsWith("stale row")).hasSize(4);

    assertThat(ids(users.find(where("name").startsWith("user")))).containsExactly(0);
    assertThat(ids(users.find(where("city").is("Oslo").and(where("age").is(30)))))
        .containsExactly(0);
    users.flush();

    // A null cell has no write time, so a blind index keeps the deleted row until a repair.
    assertThat(tables.faults())
        .filteredOn(fault -> fault.startsWith("stale row"))
        .allMatch(fault -> fault.startsWith("stale row in by_name: [user 1]"));
    assertThat(ids(users.find(where("city").is("Oslo")))).containsExactly(2, 0);
    users.saveAll(User.many(3, "Oslo"));
  }

  @Test
  void closeFinishesTheWritesUnderWayAndTheirCleanUp() {
    IndexedTable<User> users = tables.users(User.BY_NAME, User.COVERING);
    users.saveAll(User.many(50, "Oslo"));
    List<CompletableFuture<Void>> deletes =
        IntStream.range(0, 50).mapToObj(id -> users.deleteAsync(id).toCompletableFuture()).toList();

    users.close();

    assertThat(deletes).allSatisfy(delete -> assertThat(delete).isCompleted());
    assertThat(tables.helpers().indexRows()).isEmpty();
    assertThatThrownBy(() -> users.save(User.in(1, "Oslo"))).hasMessageContaining("closed");
  }
}
