package io.widerow.it.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.data.ByteUtils;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.type.ContainerType;
import com.datastax.oss.driver.api.core.type.MapType;
import io.widerow.IndexedTable;
import io.widerow.collection.IndexedCollections;
import io.widerow.collection.WideRows;
import io.widerow.it.operations.FormatFixture.Item;
import io.widerow.it.operations.FormatFixture.Place;
import io.widerow.it.support.Eventually;
import io.widerow.it.support.Parallel;
import io.widerow.maintenance.Description;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Writes the fixture into the directory {@code -Dwiderow.writeFixture}. Once for each format. */
@EnabledIfSystemProperty(named = "widerow.writeFixture", matches = ".+")
class FormatFixtureWriterIT {
  private final CqlSession session = FormatFixture.connect();

  @AfterEach
  void dropKeyspace() {
    FormatFixture.close(session);
  }

  @Test
  void theFixtureIsWritten() throws IOException {
    Path directory = Files.createDirectories(Path.of(System.getProperty("widerow.writeFixture")));
    session.execute(FormatFixture.TABLE);
    writeWideRowsAndCollections();
    writePlaces();
    Gate gate = new Gate(session);
    try (IndexedTable<Item> items = FormatFixture.builder(gate.session(), Duration.ZERO).open();
        gate) {
      items.saveAll(IntStream.rangeClosed(1, 6).mapToObj(FormatFixture::item));
      items.delete("north", 6);
      items.flush();
      List<String> cursors =
          FormatFixture.CASES.stream()
              .map(each -> each.name() + "=" + items.find(each.query()).page(2, null).cursor())
              .toList();
      gate.hold(cql -> cql.contains("INSERT INTO") && cql.contains("\"items\""));
      CompletionStage<Void> unfinished = items.saveAsync(FormatFixture.UNFINISHED);
      gate.awaitHeld(1);

      Collection<TableMetadata> tables =
          session
              .getMetadata()
              .getKeyspace(FormatFixture.KEYSPACE)
              .orElseThrow()
              .getTables()
              .values();
      List<String> script = new ArrayList<>();
      tables.forEach(table -> script.add(createCql(table)));
      tables.forEach(table -> script.addAll(dump(table)));
      script.removeIf(cql -> cql.contains("topic = 'lease'"));
      gate.open();
      unfinished.toCompletableFuture().join();

      assertThat(script).anyMatch(cql -> cql.startsWith("UPDATE items_index_claims"));
      Files.write(directory.resolve("tables.cql"), script);
      Files.write(directory.resolve("cursors.properties"), cursors);
    }
  }

  private void writeWideRowsAndCollections() {
    WideRows<String, Integer> stock = FormatFixture.wideRows(session, Duration.ZERO);
    List.of("ash", "birch", "box").forEach(wood -> stock.add("north", wood, wood.length()));
    try (IndexedCollections documents = FormatFixture.collections(session, Duration.ZERO)) {
      List.of(1, 2, 3)
          .forEach(
              id ->
                  documents.collection("north", "lamps").put("d" + id, FormatFixture.document(id)));
      documents.connections("d1", "matches").add("d2");
    }
    try (IndexedCollections copies = FormatFixture.coveringCollections(session, Duration.ZERO)) {
      copies.collection("north", "lamps").put("d1", FormatFixture.document(1));
    }
  }

  private void writePlaces() {
    session.execute(FormatFixture.PLACES_TABLE);
    CompletableFuture<Integer> moving;
    try (IndexedTable<Place> places = FormatFixture.places(session, Duration.ZERO).open()) {
      places.saveAll(FormatFixture.PLACES);
      places.flush();
      assertThat(places.maintenance().rebalance(FormatFixture.BY_PART.name())).isPositive();
      moving =
          CompletableFuture.supplyAsync(
              () -> places.maintenance().rebalance(FormatFixture.BY_PLACE.name()),
              Parallel.THREADS);
      Eventually.holds(
          "the move to start",
          () ->
              places.maintenance().describe().indexes().stream()
                  .anyMatch(Description.Sized::isMoving));
    }
    assertThatThrownBy(moving::join).hasMessageContaining("closed");
  }

  /** With its id, as in a snapshot, and less the options, which differ between servers. */
  private static String createCql(TableMetadata table) {
    String cql = table.describe(false);
    return cql.substring(0, cql.indexOf(" WITH "))
            .replace("\"" + FormatFixture.KEYSPACE + "\".", "")
        + " WITH ID = "
        + table.getId().orElseThrow()
        + ";";
  }

  /** A statement for each row and write time, with what is left of its TTL. */
  private List<String> dump(TableMetadata table) {
    Set<String> statements = new TreeSet<>();
    for (Row row : session.execute("SELECT * FROM " + table.getName())) {
      Map<String, List<String>> assignments = new TreeMap<>();
      for (ColumnMetadata column : table.getColumns().values()) {
        if (!table.getPrimaryKey().contains(column) && !row.isNull(column.getName())) {
          String where =
              (column.isStatic() ? table.getPartitionKey() : table.getPrimaryKey())
                  .stream()
                      .map(key -> equation(row, key))
                      .collect(joining(" AND ", " WHERE ", ";"));
          String ttl =
              column.getType() instanceof ContainerType || column.getType() instanceof MapType
                  ? "(int) 0"
                  : "TTL(" + column.getName() + ")";
          Row times =
              session
                  .execute(
                      "SELECT MAXWRITETIME("
                          + column.getName()
                          + "), "
                          + ttl
                          + " FROM "
                          + table.getName()
                          + where)
                  .one();
          String time = times.getLong(0) + " AND TTL " + times.getInt(1);
          assignments
              .computeIfAbsent(time + " SET " + where, key -> new ArrayList<>())
              .add(equation(row, column));
        }
      }
      assignments.forEach(
          (frame, set) ->
              statements.add(
                  "UPDATE "
                      + table.getName()
                      + " USING TIMESTAMP "
                      + frame.replace(" SET ", " SET " + String.join(", ", set))));
    }
    return List.copyOf(statements);
  }

  private static String equation(Row row, ColumnMetadata column) {
    Object value = row.getObject(column.getName());
    // The script has a statement on each line.
    return column.getName()
        + " = "
        + (value instanceof String text && text.contains("\n")
            ? "blobAsText(" + ByteUtils.toHexString(text.getBytes(UTF_8)) + ")"
            : row.codecRegistry().<Object>codecFor(column.getType()).format(value));
  }
}
