package io.widerow.it.operations;

import static io.widerow.index.KeyPart.point;
import static io.widerow.query.Condition.where;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.MoreCollectors;
import com.google.common.io.Resources;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.collection.IndexedCollections;
import io.widerow.collection.WideRows;
import io.widerow.error.IndexNotReadyException;
import io.widerow.error.UniqueViolationException;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.index.Layout;
import io.widerow.it.operations.FormatFixture.Item;
import io.widerow.it.operations.FormatFixture.Place;
import io.widerow.it.support.Parallel;
import io.widerow.maintenance.Description;
import io.widerow.maintenance.Finding;
import io.widerow.maintenance.Report;
import io.widerow.query.Query;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Tables that a released format wrote must stay readable, exact and writable in every later
 * version.
 */
class FormatFixtureIT {
  private final CqlSession session = FormatFixture.connect();

  @AfterEach
  void dropKeyspace() {
    FormatFixture.close(session);
  }

  @Test
  void whatFormatOneStoredStillWorks() throws IOException {
    load(1);
    checkIndexesAndCursors(1, Set.of("hashed", "prefix", "words"));
    checkWideRows();
    checkCollections();
  }

  @Test
  void whatFormatTwoStoredStillWorks() throws IOException {
    load(2);
    checkIndexesAndCursors(2, Set.of());
    checkWideRows();
    checkCollections();
    checkPlaces();
    try (IndexedCollections copies =
        FormatFixture.coveringCollections(session, Duration.ofHours(1))) {
      assertThat(copies.collection("north", "lamps").find(where("size.cm").is(10)).list())
          .map(item -> item.document())
          .containsExactly(FormatFixture.document(1));
    }
  }

  @Test
  void replaceConvertsAnIndexThatNamesNoLayoutToRanges() throws IOException {
    load(1);
    Index declared =
        Iterables.find(FormatFixture.INDEXES, index -> index.name().equals("by_value"));
    FormatFixture.Case search =
        Iterables.find(FormatFixture.CASES, each -> each.name().equals("by_value"));
    try (IndexedTable<Item> items = FormatFixture.builder(session, Duration.ofMillis(500)).open()) {
      assertThat(layoutOf(items, declared)).isEqualTo(Layout.byValue());

      items.maintenance().replace(declared);

      assertThat(layoutOf(items, declared)).isEqualTo(Layout.ranges());
      assertThat(items.find(search.query()).list())
          .isEqualTo(Lists.transform(search.ids(), FormatFixture::item));
    }
  }

  private static Layout layoutOf(IndexedTable<Item> items, Index declared) {
    return items.maintenance().list().stream()
        .filter(index -> index.name().equals(declared.name()))
        .collect(MoreCollectors.onlyElement())
        .definition()
        .layout();
  }

  @Test
  void aUniqueIndexKeepsItsPromiseUntilItIsRebuilt() throws IOException {
    load(1);
    // An entity of format 1 whose folded key is another today.
    session.execute("INSERT INTO items (shop, id, email) VALUES ('south', 1, 'Ren\u00e9e')");

    try (IndexedTable<Item> items = FormatFixture.builder(session, Duration.ofHours(1)).open()) {
      for (String taken : List.of("USER1@example.org", "user7@example.org", "rene\u0301e")) {
        assertThatThrownBy(() -> setEmail(items, 2, taken))
            .as(taken)
            .isInstanceOf(UniqueViolationException.class);
      }
      setEmail(items, 1, "REN\u00c9E");
      setEmail(items, 2, "new@example.org");
      setEmail(items, 3, "zo\u00eb");
      assertThatThrownBy(() -> setEmail(items, 4, "NEW@example.org"))
          .isInstanceOf(UniqueViolationException.class);
      assertThatThrownBy(() -> setEmail(items, 4, "ZO\u00cb"))
          .isInstanceOf(UniqueViolationException.class);
    }
    try (IndexedTable<Item> items =
        FormatFixture.builder(session, Duration.ofHours(2)).buildNewIndexes().open()) {
      assertThat(items.find(where("email").is("rene\u0301e")).count()).isEqualTo(1);
      assertThat(items.maintenance().list())
          .hasSameSizeAs(FormatFixture.INDEXES)
          .allMatch(index -> index.state() == IndexState.READY);
    }
  }

  private static void setEmail(IndexedTable<Item> items, int id, String email) {
    items.update("south", id).set("email", email).execute();
  }

  @Test
  void aReaderWorksBeforeTheUpgradeAndTheFirstWriterShutsOutFormatOne() throws IOException {
    load(1);
    Query query = FormatFixture.CASES.get(0).query();
    String cursor;
    try (IndexedTable<Item> reader =
        Widerow.on(session).table(FormatFixture.KEYSPACE, "items", Item.class).openReadOnly()) {
      cursor = reader.find(query).page(1, cursors(1).get("wide")).cursor();
      assertThatThrownBy(() -> reader.find(where("email").is("user1@example.org")).list())
          .isInstanceOf(IndexNotReadyException.class);
    }
    // The lease of a format 1 client: the revision that it relies on, and its milliseconds.
    session.execute(
        "UPDATE widerow_state USING TTL 60 SET value = '1 3000' WHERE table_name = 'items' AND topic = 'lease' AND item = 'old'");
    Stopwatch opening = Stopwatch.createStarted();

    try (IndexedTable<Item> items = FormatFixture.builder(session, Duration.ofHours(1)).open()) {
      assertThat(opening.elapsed()).isGreaterThan(Duration.ofSeconds(3));
      // Such a client refuses to renew its view of a catalog that has a later format in it.
      assertThat(session.execute("SELECT format FROM widerow_catalog WHERE table_name = 'items'"))
          .allMatch(row -> row.getInt(0) == 2);
      assertThat(items.find(query).page(9, cursor).items()).containsExactly(FormatFixture.item(2));
    }
  }

  private static Map<String, String> cursors(int format) throws IOException {
    return Splitter.on('\n')
        .withKeyValueSeparator('=')
        .split(String.join("\n", lines(format, "cursors.properties")));
  }

  private void checkIndexesAndCursors(int format, Set<String> outdated) throws IOException {
    Map<String, String> cursors = cursors(format);

    try (IndexedTable<Item> items = FormatFixture.builder(session, Duration.ofHours(1)).open()) {
      Report report = items.maintenance().verify();
      assertThat(report.entities()).isEqualTo(5);
      assertThat(report.examples())
          .isNotEmpty()
          .allMatch(
              finding ->
                  finding.kind() == Finding.Kind.PENDING && finding.entity().contains("\"id\":7"));
      for (FormatFixture.Case each : FormatFixture.CASES) {
        if (outdated.contains(each.name())) {
          assertThatThrownBy(() -> items.find(each.query()).list())
              .as(each.name())
              .isInstanceOf(IndexNotReadyException.class);
        } else {
          assertThat(items.find(each.query()).count()).as(each.name()).isEqualTo(each.ids().size());
        }
      }
      assertThat(items.maintenance().upgrade().isClean()).isTrue();
      for (FormatFixture.Case each : FormatFixture.CASES) {
        assertThat(items.find(each.query()).explain().indexes()).startsWith(each.name());
        List<Item> expected = Lists.transform(each.ids(), FormatFixture::item);
        assertThat(items.find(each.query()).list()).as(each.name()).isEqualTo(expected);
        assertThat(items.find(each.query()).page(9, cursors.get(each.name())).items())
            .as(each.name())
            .isEqualTo(expected.subList(2, expected.size()));
      }

      // Meeting the stored claim completes its write.
      assertThatThrownBy(
              () ->
                  items.update("north", 1).set("email", FormatFixture.UNFINISHED.email()).execute())
          .isInstanceOf(UniqueViolationException.class);
      assertThat(items.get("north", 7)).contains(FormatFixture.UNFINISHED);

      // Only the stored ledgers tell which rows these writes must remove.
      Stream.of(1, 2, 3, 4, 5, 7).forEach(id -> items.delete("north", id));
      items.flush();
      assertThat(items.maintenance().verify()).isEqualTo(new Report(0, 0, Map.of(), List.of()));
    }
  }

  private void checkPlaces() {
    try (IndexedTable<Place> places = FormatFixture.places(session, Duration.ofHours(1)).open()) {
      for (int movesLeft : List.of(1, 0)) {
        assertThat(places.maintenance().describe().indexes())
            .filteredOn(Description.Sized::isMoving)
            .hasSize(movesLeft);
        assertThat(places.find(where("name").containsText("7")).list())
            .containsExactlyInAnyOrderElementsOf(
                FormatFixture.PLACES.stream().filter(place -> place.name().contains("7")).toList());
        assertThat(places.find(where(point("lat", "lon")).withinBox(0, -180, 90, 0)).list())
            .containsExactlyInAnyOrderElementsOf(FormatFixture.PLACES);
        assertThat(places.maintenance().verify().isClean()).isTrue();
        places.maintenance().rebalance();
      }
      assertThat(places.maintenance().describe().indexes()).allMatch(index -> index.ranges() > 1);
    }
  }

  private void checkWideRows() {
    WideRows<String, Integer> stock = FormatFixture.wideRows(session, Duration.ofHours(1));
    stock.remove("north", "birch");
    assertThat(stock.slice("north").list())
        .containsExactly(new WideRows.Entry<>("ash", 3), new WideRows.Entry<>("box", 3));
  }

  private void checkCollections() {
    try (IndexedCollections documents = FormatFixture.collections(session, Duration.ofHours(1))) {
      assertThat(documents.collection("north", "lamps").find(where("size.cm").atLeast(20)).list())
          .map(item -> item.document())
          .containsExactly(FormatFixture.document(2), FormatFixture.document(3));
      assertThat(documents.connections("d1", "matches").members().list())
          .map(item -> item.id())
          .containsExactly("d2");
      List.of("d1", "d2", "d3").forEach(documents::delete);
    }
    assertThat(session.execute("SELECT key FROM documents_idx_properties").all()).isEmpty();
  }

  private void load(int format) throws IOException {
    List<String> script = lines(format, "tables.cql");
    script.stream().filter(cql -> cql.startsWith("CREATE")).forEach(session::execute);
    Parallel.forEach(
        script.stream().filter(cql -> !cql.startsWith("CREATE")).iterator(),
        32,
        session::executeAsync);
    if (format == 1) {
      adoptTableIds();
    }
  }

  /** The fixture of format 1 does not keep the ids of its tables. */
  private void adoptTableIds() {
    for (String table : List.of("items", "stock", "documents")) {
      session.execute(
          "UPDATE widerow_catalog SET table_id = ? WHERE table_name = ?",
          session
              .execute(
                  "SELECT id FROM system_schema.tables WHERE keyspace_name = ? AND table_name = ?",
                  FormatFixture.KEYSPACE,
                  table)
              .one()
              .getUuid(0),
          table);
    }
  }

  private static List<String> lines(int format, String file) throws IOException {
    return Resources.readLines(Resources.getResource("format-" + format + "/" + file), UTF_8);
  }
}
