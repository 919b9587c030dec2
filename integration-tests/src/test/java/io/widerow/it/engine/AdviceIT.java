package io.widerow.it.engine;

import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.uuid.Uuids;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.entity.EntityRow;
import io.widerow.error.InvalidInputException;
import io.widerow.error.NoIndexException;
import io.widerow.index.Index;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Condition;
import io.widerow.query.Explanation;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Errors say what to do, and doing it works. */
class AdviceIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  private static final String COLUMNS =
      "id int PRIMARY KEY, store int, status text, event timeuuid, at timestamp, tags set<text>, spot frozen<tuple<int, text>>";

  record Spot(int floor, String room) {}

  @Test
  void aTieGoesToTheIndexThatReadsOnePartition() {
    IndexedTable<EntityRow> orders =
        open(
            Index.named("by_status").partitionBy("status").coveringAll().dynamic().build(),
            Index.named("by_store").partitionBy("store").coveringAll().dynamic().build());

    Explanation plan =
        orders.find(where("store").is(3).and(where("status").in("A", "B", "C"))).explain();

    assertThat(plan.indexes()).containsExactly("by_store");
    assertThat(plan.partitions()).isOne();
  }

  @Test
  void aProposedIndexCanBeAddedAsItIsPrinted() {
    IndexedTable<EntityRow> orders = open(Index.named("by_store").partitionBy("store").build());
    orders.update(1).set("store", 3).execute();
    Condition range = where("store").atLeast(2);

    assertThatThrownBy(orders.find(range)::list)
        .isInstanceOf(NoIndexException.class)
        .hasMessageEndingWith("Index.named(\"by_store_2\").on(asc(\"store\")).build()");
    orders.maintenance().add(Index.named("by_store_2").on("store").build());

    assertThat(orders.find(range).count()).isOne();
  }

  @Test
  void wideRowsProposeNoIndexSinceTheyCannotHaveOne() {
    var rows =
        Widerow.on(keyspace.session())
            .wideRows(keyspace.name(), "wide")
            .open(Integer.class, String.class);

    assertThatThrownBy(rows.slice("r").orderBy("value")::list)
        .isInstanceOf(NoIndexException.class)
        .hasMessageContaining("only by member");
  }

  @Test
  void aValueThatDoesNotFitIsToldWhatIsNeeded() {
    IndexedTable<EntityRow> orders = open();
    Set<String> tags = Set.of("a", "b");

    assertInvalid("Uuids.timeBased()", () -> orders.update(1).set("event", UUID.randomUUID()));
    assertInvalid(
        "the Set given does not fit: one value is needed",
        () -> orders.update(1).add("tags", tags));
    assertInvalid("such as 2024-01-31T09:00:00Z", () -> orders.update(1).set("at", "2024-01-31"));
    assertInvalid(
        "the Integer given does not fit: give a String",
        () -> orders.update(1).set("tags", List.of(5)));

    orders
        .update(1)
        .set("event", Uuids.timeBased())
        .add("tags", tags.toArray())
        .set("at", "2024-01-31T09:00:00Z")
        .execute();
    assertThat(orders.get(1).orElseThrow().get("tags")).isEqualTo(tags);
  }

  @Test
  void badDataInAConditionIsInvalidInput() {
    assertInvalid("use isNull()", () -> where("status").is(null));
    assertInvalid("use isNull()", () -> where("status").in((List<?>) null));
    assertInvalid("use isNull()", () -> where("status").hasWords(null));
    assertInvalid("use isNull()", () -> where("tags").containsEntry("a", null));
    assertInvalid("several queries", () -> where("store").in(Collections.nCopies(10_001, 1)));
    assertInvalid("each word", () -> where("status").hasWords("word ".repeat(300)));
  }

  @Test
  void aConditionalIndexTakesTheValuesThatAQueryTakes() {
    Instant time = Instant.ofEpochSecond(1000);
    Condition condition =
        where("at")
            .atLeast(Date.from(time))
            .and(where("at").atMost(time.atZone(ZoneId.of("Europe/Oslo"))))
            .and(where("status").is(Optional.of("open")))
            .and(where("spot").is(new Spot(2, "b")));
    Index index = Index.named("some").partitionBy("store").onlyWhere(condition).dynamic().build();
    open(index)
        .update(1)
        .set("store", 3)
        .set("at", time)
        .set("status", "open")
        .set("spot", List.of(2, "b"))
        .execute();

    assertThat(
            tables.open(EntityRow.class, index).find(condition.and(where("store").is(3))).count())
        .isOne();
    assertInvalid(
        "cannot be stored with a Locale",
        Index.named("other").on("store").onlyWhere(where("status").is(Locale.UK)).build()::toJson);
  }

  private IndexedTable<EntityRow> open(Index... indexes) {
    tables.create(COLUMNS);
    return tables.open(EntityRow.class, indexes);
  }

  private static void assertInvalid(String advice, Runnable mistake) {
    assertThatThrownBy(mistake::run)
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(advice);
  }
}
