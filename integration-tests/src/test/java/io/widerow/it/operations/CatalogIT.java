package io.widerow.it.operations;

import static io.widerow.it.operations.People.BY_CITY;
import static io.widerow.it.operations.People.BY_NAME;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.widerow.IndexedTable;
import io.widerow.TableBuilder;
import io.widerow.config.Options;
import io.widerow.error.SchemaException;
import io.widerow.error.UniqueViolationException;
import io.widerow.index.Index;
import io.widerow.it.operations.People.Person;
import io.widerow.it.support.SentRequest;
import io.widerow.it.support.TestKeyspace;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  @AutoClose private final People people = new People(keyspace);

  @Test
  void eightInstancesStartTogether() {
    StartingTogether.check(keyspace, people);
  }

  @Test
  void aWriteThatOutlivesItsLeaseJoinsTheNewIndexBeforeItIsAnswered() {
    IndexedTable<Person> operator = people.fill(3);
    Gate gate = new Gate(keyspace.session());
    try (IndexedTable<Person> paused =
            people
                .builder(
                    gate.session(),
                    People.SHORT_LEASE.toBuilder().lease(Duration.ofSeconds(2)).build())
                .open();
        gate) {
      gate.hold(cql -> cql.contains("INSERT INTO") || cql.contains("widerow_state"));
      CompletionStage<Void> sent = paused.saveAsync(Person.numbered(10));
      gate.awaitHeld(2);

      operator.maintenance().add(BY_NAME);
      operator.maintenance().add(BY_CITY);
      CompletionStage<Void> lapsed = paused.saveAsync(Person.numbered(11));
      gate.open();
      CompletableFuture.allOf(sent.toCompletableFuture(), lapsed.toCompletableFuture()).join();

      assertThat(people.scan()).hasSize(5);
      people.assertByNameEqualsScan(operator);
      people.assertByCityEqualsScan(operator);
    }
  }

  @ParameterizedTest(name = "with another unique index: {0}")
  @ValueSource(booleans = {false, true})
  void aWritePausedWhileAUniqueIndexIsAddedCannotTakeAHeldValue(boolean claimsAlready) {
    Index.Builder byAge = Index.named("by_age").on("age");
    IndexedTable<Person> operator =
        people.fill(3, (claimsAlready ? byAge.unique() : byAge).build());
    Gate gate = new Gate(keyspace.session());
    try (IndexedTable<Person> paused = people.builder(gate.session(), People.SHORT_LEASE).open();
        gate) {
      gate.hold(cql -> cql.contains("_idx_by_age") || cql.contains("widerow_state"));
      CompletionStage<Void> write = paused.saveAsync(new Person(9, "name1", "Oslo", 9));
      gate.awaitHeld(2);
      operator.maintenance().add(Index.named("one_name").on("name").unique().build());
      gate.open();

      assertThatThrownBy(write.toCompletableFuture()::join)
          .hasCauseInstanceOf(UniqueViolationException.class);
      assertThat(people.scan()).hasSize(3);
    }
  }

  @Test
  void aMigrationToolCanCreateTheTablesOfAClientThatSendsNoDdl() {
    TableBuilder<Person> builder =
        people
            .builder(keyspace.session(), Options.builder().createTables(false).build())
            .indexes(BY_CITY);
    assertThatThrownBy(builder::open)
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining(people.name + "_idx_by_city");
    assertThat(people.tables()).containsExactly(people.name);

    keyspace.ddl(builder.schemaCql().toArray(String[]::new));

    try (IndexedTable<Person> table = builder.open()) {
      table.save(Person.numbered(0));
      assertThat(table.find(where("city").is("Oslo")).count()).isOne();
    }
  }

  @Test
  void aReadOnlyTableSendsOnlyReadsEvenWhenItMeetsAStaleRow() {
    people.fill(3, BY_NAME).close();
    people.cql("UPDATE $t SET name = 'other' WHERE id = 1");

    List<SentRequest> sent =
        keyspace
            .requests()
            .during(
                () -> {
                  try (IndexedTable<Person> table =
                      people.builder(keyspace.session(), Options.defaults()).openReadOnly()) {
                    assertThat(table.find(where("name").is("name1")).list()).isEmpty();
                    assertThatThrownBy(() -> table.delete(1)).hasMessageContaining("read-only");
                    assertThatThrownBy(() -> table.maintenance().repair())
                        .hasMessageContaining("read-only");
                  }
                });

    assertThat(sent).isNotEmpty().allMatch(SentRequest::isRead);
  }
}
