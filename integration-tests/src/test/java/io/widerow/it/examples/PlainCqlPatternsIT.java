package io.widerow.it.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.examples.demo.Examples;
import io.widerow.examples.patterns.CompositeColumnsPattern;
import io.widerow.examples.patterns.CompositeColumnsPattern.Employee;
import io.widerow.examples.patterns.ThreeTablePattern;
import io.widerow.it.support.Parallel;
import io.widerow.it.support.SentRequest;
import io.widerow.it.support.TestKeyspace;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The patterns that use the driver alone. */
class PlainCqlPatternsIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  private static final List<String> CITIES = List.of("Bern", "Cork", "Doha");
  private static final int WRITERS = 6;
  private static final int WRITES_EACH = 3;

  private final CqlSession session = keyspace.session();
  private final ThreeTablePattern people = new ThreeTablePattern(session);

  @Test
  void aWideRowIsPagedSlicedAndReversed() {
    assertThat(demo("cql-wide-row"))
        .containsExactly(
            "The first page of sales: [ana, bill, bob]",
            "The next: [fred]",
            "From b to c: [bill, bob]",
            "The last two: [fred, bob]",
            "Is dara in sales? false");
  }

  @Test
  void compositeColumnsArePagedBetweenEqualNamesAndSlicedByEachColumn() {
    assertThat(demo("cql-composite"))
        .containsExactly(
            "The first page of sales: [Jones 2022 #3, Silva 2021 #1, Smith 2019 #4]",
            "The next: [Smith 2023 #2]",
            "From A to before Sm: [Jones 2022 #3, Silva 2021 #1]",
            "Smiths hired since 2020, once Jones is one: [Smith 2022 #3, Smith 2023 #2]");
  }

  @Test
  void replacingACompositeRowRemovesTheOldOneUnlessItIsTheSame() {
    CompositeColumnsPattern employees = new CompositeColumnsPattern(session);
    Employee before = new Employee("legal", "Ito", 2020, 9);
    Employee after = new Employee("legal", "Sato", 2020, 9);
    employees.add(before);

    employees.replace(before, after);
    employees.replace(after, after);

    assertThat(employees.firstPage("legal", 10)).containsExactly(after);
  }

  @Test
  void theThreeTablesFollowAMoveAndIgnoreALateWrite() {
    assertThat(demo("cql-three-table"))
        .filteredOn(line -> line.startsWith("  Oslo"))
        .containsExactly(
            "  Oslo: [1], Rome: [], Lima: []",
            "  Oslo: [], Rome: [1], Lima: []",
            "  Oslo: [], Rome: [1], Lima: []");
    assertThat(cities("person_index_entries", 1)).containsExactly("Rome");
  }

  @Test
  void nothingIsReadUntilAllThreeTablesAreWritten() {
    List<SentRequest> sent = keyspace.requests().during(() -> people.save(2, "Kyiv", people.now()));

    assertThat(sent)
        .extracting(SentRequest::isRead)
        .containsExactly(false, false, false, true, true);
  }

  @Test
  void racingWritersWithSkewedClocksLeaveExactlyTheWinnersRows() {
    Random random = new Random(1);
    for (int id = 100; id < 160; id++) {
      int person = id;
      // Each write has its own timestamp, in an order unrelated to that of arrival.
      int[] timestamps = random.ints(1, 1_000).distinct().limit(WRITERS * WRITES_EACH).toArray();
      int[] choices = random.ints(timestamps.length, 0, CITIES.size() + 1).toArray();
      race(
          writer -> {
            for (int i = writer; i < timestamps.length; i += WRITERS) {
              write(person, choices[i], timestamps[i]);
            }
          });

      int winner =
          IntStream.range(0, timestamps.length)
              .reduce((a, b) -> timestamps[a] > timestamps[b] ? a : b)
              .orElseThrow();
      List<String> expected = CITIES.stream().skip(choices[winner]).limit(1).toList();
      assertThat(cities("person", id)).isEqualTo(expected);
      assertThat(cities("person_by_city", id)).as("index rows of %d", id).isEqualTo(expected);
      assertThat(cities("person_index_entries", id)).as("entries of %d", id).isEqualTo(expected);
    }
  }

  @Test
  void racingWritersWithEqualTimestampsAreFoundUnderTheCityThatWon() {
    Random random = new Random(2);
    for (int id = 300; id < 340; id++) {
      int person = id;
      int[] choices = random.ints(WRITERS, 0, CITIES.size()).toArray();
      race(writer -> write(person, choices[writer], 7));

      assertThat(CITIES.stream().filter(city -> people.find(city).contains(person)))
          .hasSize(1)
          .isEqualTo(cities("person", id));
      people.delete(id, 8);
      assertThat(cities("person_by_city", id)).isEmpty();
    }
  }

  @Test
  void theRowsOfACrashedWriterAreSkippedAndThenRemovedByTheNextWrite() {
    people.save(3, "Baku", 10);
    session.execute(
        "INSERT INTO person_index_entries (id, city, written) VALUES (3, 'Riga', 20) USING TIMESTAMP 20");
    session.execute("INSERT INTO person_by_city (city, id) VALUES ('Riga', 3) USING TIMESTAMP 20");
    assertThat(people.find("Riga")).isEmpty();
    assertThat(people.find("Baku")).containsExactly(3);

    people.save(3, "Baku", 15);
    assertThat(cities("person_by_city", 3))
        .as("while it may be alive")
        .containsExactly("Baku", "Riga");

    people.save(3, "Baku", 30);
    assertThat(cities("person_by_city", 3)).containsExactly("Baku");
  }

  @Test
  void anEmptyCityIsRefusedBeforeAnythingIsWritten() {
    assertThatIllegalArgumentException().isThrownBy(() -> people.save(4, "", 1));

    assertThat(cities("person_index_entries", 4)).isEmpty();
  }

  private void write(int id, int choice, long timestamp) {
    if (choice == CITIES.size()) {
      people.delete(id, timestamp);
    } else {
      people.save(id, CITIES.get(choice), timestamp);
    }
  }

  private static void race(IntConsumer writer) {
    Parallel.forEach(
        IntStream.range(0, WRITERS).iterator(),
        WRITERS,
        each -> CompletableFuture.runAsync(() -> writer.accept(each), Parallel.THREADS));
  }

  private List<String> cities(String table, int id) {
    return session
        .execute("SELECT city FROM " + table + " WHERE id = ? ALLOW FILTERING", id)
        .all()
        .stream()
        .map(row -> row.getString(0))
        .sorted()
        .toList();
  }

  private List<String> demo(String name) {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    Examples.named(name)
        .orElseThrow()
        .body()
        .run(session, keyspace.name(), new PrintStream(output, true, UTF_8));
    return output.toString(UTF_8).lines().toList();
  }
}
