package io.widerow.it.engine;

import static io.widerow.index.KeyPart.asc;
import static io.widerow.index.KeyPart.text;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;

import io.widerow.IndexedTable;
import io.widerow.config.Options;
import io.widerow.index.Index;
import io.widerow.index.Layout;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Condition;
import io.widerow.query.Find;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A query that worked keeps its meaning when an index is added. */
class AddedIndexIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  private static final Condition OSLO = where("city").is("Oslo");
  private static final Condition BOB = where("name").is("bob");
  private static final Index BY_CITY = index("by_city").partitionBy("city").build();
  private static final Index FOLDED = index("folded").on(text("name").ignoreCase()).build();

  record Person(int id, String city, String name) {}

  @Test
  void aFilterStaysExactInRunningAndNewClients() {
    IndexedTable<Person> running = people(BY_CITY);
    assertThat(names(running.find(OSLO.and(BOB)))).containsExactly("bob");

    running.maintenance().add(FOLDED);
    running.maintenance().replace(BY_CITY.withLayout(Layout.byValue().sharded(2)));

    for (IndexedTable<Person> client : List.of(running, open(BY_CITY, FOLDED))) {
      assertThat(names(client.find(OSLO.and(BOB)))).containsExactly("bob");
      assertThat(names(client.find(BOB))).containsExactly("bob", "Bob");
      assertThat(names(client.find(OSLO.and(where(text("name").ignoreCase()).is("bob")))))
          .containsExactly("bob", "Bob");
    }
  }

  @Test
  void indexesThatWereAddedTogetherDecideTogetherAndGoOnDeciding() {
    IndexedTable<Person> people = people(BY_CITY, FOLDED);
    assertThat(names(people.find(OSLO.and(BOB)))).containsExactly("bob", "Bob");

    people.maintenance().add(index("exact").partitionBy("city", "name").coveringAll().build());

    assertThat(names(people.find(OSLO.and(BOB)))).containsExactly("bob", "Bob");
  }

  @Test
  void aConditionalIndexGoesOnServing() {
    IndexedTable<Person> people = people(index("bobs").partitionBy("city").onlyWhere(BOB).build());

    people.maintenance().add(FOLDED);

    assertThat(people.find(OSLO.and(BOB)).explain().indexes()).containsExactly("bobs");
    assertThat(names(people.find(OSLO.and(BOB)))).containsExactly("bob");
  }

  @Test
  void anOrderStaysAsItWasThoughABetterIndexSortsAnotherWay() {
    IndexedTable<Person> people = people(index("exact").on("city", "name").build());
    Find<Person> sorted = people.find(OSLO).orderBy("name");

    people
        .maintenance()
        .add(index("folded").on(asc("city"), text("name").ignoreCase()).coveringAll().build());
    assertThat(names(sorted)).containsExactly("Bob", "ada", "bob");

    people.maintenance().add(index("covering").on("city", "name").coveringAll().build());
    assertThat(sorted.explain().indexes()).containsExactly("covering");
  }

  private static Index.Builder index(String name) {
    return Index.named(name).dynamic();
  }

  private IndexedTable<Person> people(Index... indexes) {
    tables.create("id int PRIMARY KEY, city text, name text");
    IndexedTable<Person> people = open(indexes);
    people.saveAll(
        List.of(
            new Person(1, "Oslo", "ada"),
            new Person(2, "Oslo", "bob"),
            new Person(3, "Oslo", "Bob")));
    return people;
  }

  private IndexedTable<Person> open(Index... indexes) {
    return tables.open(Options.builder().lease(Duration.ofSeconds(1)), Person.class, indexes);
  }

  private static List<String> names(Find<Person> find) {
    return find.map(Person::name).list();
  }
}
