package io.widerow.examples.spark;

import static io.widerow.index.KeyPart.words;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.cql.Row;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.maintenance.IndexInfo;
import io.widerow.testkit.CassandraExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Runs the shaded jar on Spark's own class path, which has other Guava, Jackson, ICU and Netty. */
class SparkJobIT {
  @RegisterExtension static final CassandraExtension cassandra = new CassandraExtension();

  private static final int USERS = 2400;
  private static final List<String> CITIES = List.of("Oslo", "Recife", "Kyōto");
  private static final List<String> TRADES = List.of("café", "forge", "mill", "dairy", "loom");
  private static final String LOCAL = "local[2]";
  private static final String TWO_EXECUTOR_PROCESSES = "local-cluster[2,1,512]";

  record Home(String street, int number) {}

  record User(
      int id,
      String city,
      String bio,
      Set<String> tags,
      Map<String, Integer> scores,
      Home home,
      LocalDate born,
      Instant seen) {}

  @TempDir Path directory;

  @Test
  @Timeout(1200)
  void theJobLoadsBuildsThroughTheLossOfAnExecutorVerifiesAndRepairs() throws Exception {
    cassandra.ddl(
        "CREATE TYPE home (street text, number int)",
        "CREATE TABLE users (id int PRIMARY KEY, city text, bio text, tags set<text>,"
            + " scores map<text, int>, home frozen<home>, born date, seen timestamp)");
    try (IndexedTable<User> users =
        Widerow.on(cassandra.session())
            .table(cassandra.keyspace(), "users", User.class)
            .indexes(Index.named("by_city").partitionBy("city").build())
            .open()) {
      load(users);
      buildAndKillAnExecutor(users);
      assertQueriesEqualAScan(users, USERS);

      for (int id = USERS; id < USERS + 7; id++) {
        cassandra
            .session()
            .execute(
                "INSERT INTO %s.users (id, city, bio) VALUES (?, 'Oslo', 'a mill')"
                    .formatted(cassandra.keyspace()),
                id);
      }
      assertThat(run(3, "verify", "by_city", "--parts=3"))
          .matches((USERS + 7) + " entities, \\d+ index rows, 7 missing(, \\d+ pending)?");
      assertThat(run(0, "repair", "--parts=3", "--rate=100000")).contains(" missing");
      assertQueriesEqualAScan(users, USERS + 7);
    }
  }

  @Test
  @Tag("soak")
  void duplicatesInAFileOfTextStopAUniqueIndexUntilTheyAreChanged() throws Exception {
    cassandra.ddl("CREATE TABLE users (id int PRIMARY KEY, city text, born date)");
    Path rows = directory.resolve("users.csv");
    Path index =
        Files.writeString(
            directory.resolve("index.json"),
            Index.named("by_city").on("city").unique().build().toJson());
    Files.writeString(rows, "id,city,born\n1,Oslo,1990-02-03\n2,Oslo,\n");

    assertThat(run(0, "load", rows.toString(), "--format=csv", "--option=header=true"))
        .isEqualTo("2 entities saved");
    run(3, "build", "--file=" + index, "--parts=2");
    cassandra.session().execute("UPDATE users SET city = 'Recife' WHERE id = 2");

    assertThat(run(0, "build", "by_city", "--parts=2")).endsWith("nothing amiss");
  }

  private void load(IndexedTable<User> users) throws Exception {
    String line =
        """
        {"id": %d, "city": "%s", "bio": "keeps a %s", "tags": ["a", "b"], "scores": {"go": 7}, \
        "home": {"street": "Elm", "number": 5}, "born": "1990-02-03", "seen": "2024-05-06T07:08:09Z"}\
        """;
    Path file =
        Files.write(
            directory.resolve("users.json"),
            IntStream.range(0, USERS)
                .mapToObj(id -> line.formatted(id, CITIES.get(id % 3), TRADES.get(id % 5)))
                .toList());
    String schema =
        "id long, city string, bio string, tags array<string>, scores map<string, int>,"
            + " home struct<street: string, number: int>, born date, seen timestamp";

    assertThat(run(0, "load", file.toString(), "--format=json", "--schema=" + schema))
        .isEqualTo(USERS + " entities saved");

    assertThat(users.get(5))
        .contains(
            new User(
                5,
                "Kyōto",
                "keeps a café",
                Set.of("a", "b"),
                Map.of("go", 7),
                new Home("Elm", 5),
                LocalDate.of(1990, 2, 3),
                Instant.parse("2024-05-06T07:08:09Z")));
  }

  private void buildAndKillAnExecutor(IndexedTable<User> users) throws Exception {
    Index byWord = Index.named("by_word").partitionBy(words("bio").ignoreAccents()).build();
    Path file = Files.writeString(directory.resolve("index.json"), "\uFEFF" + byWord.toJson());
    // Each executor has half of the ring and of the rate, and so is busy for twelve seconds.
    try (SparkSubmit job =
        submit(
            TWO_EXECUTOR_PROCESSES,
            "build",
            "--file=" + file,
            "--parts=2",
            "--rate=" + USERS / 12)) {
      while (built(users) < 0.1) {
        assertThat(job.isAlive()).as(job.log()).isTrue();
        Thread.sleep(100);
      }
      assertThat(job.executors()).hasSize(2);
      job.executors().get(0).destroyForcibly();
      for (int id = 0; id < 50; id++) {
        users.update(id).set("bio", "left for the loom").execute();
      }

      assertThat(job.expect(0)).endsWith("entities, nothing amiss");
      assertThat(job.log()).contains("ExecutorLostFailure");
    }
    assertThat(users.maintenance().list())
        .extracting(IndexInfo::state)
        .containsExactly(IndexState.READY, IndexState.READY);
    // This renews the client's view of the catalog too.
    assertThat(users.maintenance().verify().isClean()).isTrue();
  }

  private static double built(IndexedTable<User> users) {
    return users.maintenance().list().stream()
        .filter(index -> index.name().equals("by_word"))
        .mapToDouble(IndexInfo::built)
        .sum();
  }

  private static void assertQueriesEqualAScan(IndexedTable<User> users, int count) {
    List<Row> rows =
        cassandra
            .session()
            .execute("SELECT id, city, bio FROM " + cassandra.keyspace() + ".users")
            .all();
    assertThat(rows).hasSize(count);
    for (String city : CITIES) {
      assertThat(users.find(where("city").is(city)).list().stream().map(User::id).sorted())
          .isEqualTo(ids(rows, row -> city.equals(row.getString("city"))));
    }
    for (String trade : TRADES) {
      String typed = trade.replace('é', 'e');
      assertThat(users.find(where("bio").hasWords(typed)).list().stream().map(User::id).sorted())
          .isEqualTo(ids(rows, row -> row.getString("bio").endsWith(trade)));
    }
  }

  private static List<Integer> ids(List<Row> rows, Predicate<Row> wanted) {
    return rows.stream().filter(wanted).map(row -> row.getInt("id")).sorted().toList();
  }

  private String run(int status, String command, String... arguments) throws Exception {
    try (SparkSubmit job = submit(LOCAL, command, arguments)) {
      return job.expect(status);
    }
  }

  private SparkSubmit submit(String master, String command, String... arguments)
      throws IOException {
    List<String> all = new ArrayList<>(List.of(command, cassandra.keyspace() + ".users"));
    all.addAll(List.of(arguments));
    all.add("--contact-point=" + cassandra.contactPoint());
    return new SparkSubmit(directory, master, all);
  }
}
