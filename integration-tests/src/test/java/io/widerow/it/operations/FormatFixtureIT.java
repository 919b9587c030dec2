package io.widerow.it.operations;

import static io.widerow.query.Condition.where;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import io.widerow.IndexedTable;
import io.widerow.collection.IndexedCollections;
import io.widerow.collection.WideRows;
import io.widerow.error.UniqueViolationException;
import io.widerow.it.operations.FormatFixture.Item;
import io.widerow.it.support.Parallel;
import io.widerow.maintenance.Finding;
import io.widerow.maintenance.Report;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Tables that format 1 wrote must stay readable, exact and writable in every later version. */
class FormatFixtureIT {
  private final CqlSession session = FormatFixture.connect();

  @AfterEach
  void dropKeyspace() {
    FormatFixture.close(session);
  }

  @Test
  void whatFormatOneStoredStillWorks() throws IOException {
    load();
    checkIndexesAndCursors();
    checkWideRows();
    checkCollections();
  }

  private void checkIndexesAndCursors() throws IOException {
    Map<String, String> cursors =
        Splitter.on('\n')
            .withKeyValueSeparator('=')
            .split(String.join("\n", lines("cursors.properties")));

    try (IndexedTable<Item> items = FormatFixture.builder(session, Duration.ofHours(1)).open()) {
      Report report = items.maintenance().verify();
      assertThat(report.entities()).isEqualTo(5);
      assertThat(report.examples())
          .isNotEmpty()
          .allMatch(
              finding ->
                  finding.kind() == Finding.Kind.PENDING && finding.entity().contains("\"id\":7"));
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

  private void load() throws IOException {

    List<String> script = lines("tables.cql");
    script.stream().filter(cql -> cql.startsWith("CREATE")).forEach(session::execute);
    Parallel.forEach(
        script.stream().filter(cql -> !cql.startsWith("CREATE")).iterator(),
        32,
        session::executeAsync);
    // As after restoring a backup: the entity tables have new ids.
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

  private static List<String> lines(String file) throws IOException {
    return Resources.readLines(Resources.getResource(FormatFixture.DIRECTORY + "/" + file), UTF_8);
  }
}
