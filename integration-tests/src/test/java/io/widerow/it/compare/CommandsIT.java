package io.widerow.it.compare;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import io.widerow.it.support.ChildProcess;
import io.widerow.it.support.TestKeyspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** {@code compare}, {@code bench} and the example, as a user runs them. No speed is asserted. */
class CommandsIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  private static final String BRIEFLY =
      " --rounds 1 --round-ms 20 --warm-up-ms 0 --concurrency 2 --json";
  private static final ObjectMapper JSON = new ObjectMapper();

  @Test
  void compareTakesColumnsAndAPlanAndWritesAPage(@TempDir Path directory) throws IOException {
    keyspace.ddl("CREATE TABLE users (id int PRIMARY KEY, city text, age int)");
    for (int id = 0; id < 60; id++) {
      keyspace
          .session()
          .execute("INSERT INTO users (id, city, age) VALUES (?, ?, ?)", id, "c" + id % 3, id);
    }
    // With a byte order mark, one index in place of a list, and a whole number with a point.
    Path plan =
        Files.writeString(
            directory.resolve("plan.json"),
            "\uFEFF"
                + """
        {"indexes": {"name": "by_age", "parts": ["age"]},
         "queries": [{"name": "<adults>", "where": {"age": {"atLeast": 18}}, "orderBy": "-age", "limit": 5.0}]}
        """);
    Path page = directory.resolve("report.html");

    JsonNode report =
        JSON.readTree(
            succeed(
                "compare "
                    + keyspace.name()
                    + ".users --column city --sample 50 --against filtering"
                    + BRIEFLY,
                "--plan",
                plan.toString(),
                "--html",
                page.toString()));

    assertThat(report.path("rows").asInt()).isEqualTo(50);
    assertThat(report.path("queries").findValuesAsText("name"))
        .containsExactly("by city", "<adults>");
    assertThat(report.path("queries").findValuesAsText("status")).hasSize(4).containsOnly("TIMED");
    assertThat(page).content().contains("Query: &lt;adults&gt;", "sorted by the client");
  }

  @Test
  void aColumnTakesTheModifiersOfIndexAdd() throws IOException {
    keyspace.ddl(
        "CREATE TABLE notes (id int PRIMARY KEY, email text, tags set<text>, body text, stars map<text, int>, day int)");
    for (int id = 0; id < 12; id++) {
      keyspace
          .session()
          .execute(
              "INSERT INTO notes (id, email, tags, body, stars, day) VALUES (?, ?, {'a', 'b'}, 'Red fox', {'x': 1}, 1)",
              id,
              id % 2 == 0 ? "Ana@example.com" : "ana@EXAMPLE.com");
    }

    JsonNode queries =
        JSON.readTree(
                succeed(
                    "compare "
                        + keyspace.name()
                        + ".notes --against filtering"
                        + " --column email:ignore-case,tags:elements,body:words,stars:keys,day:desc"
                        + BRIEFLY))
            .path("queries");

    assertThat(queries.findValuesAsText("name"))
        .containsExactly("by email", "by tags", "by body", "by stars", "by day");
    assertThat(queries)
        .extracting(query -> query.at("/results/0/status").asText())
        .containsOnly("TIMED");
    // CQL can filter on all but a text that ignores case, and its words.
    assertThat(queries)
        .extracting(query -> query.at("/results/1/status").asText())
        .containsExactly("UNSUPPORTED", "TIMED", "UNSUPPORTED", "TIMED", "TIMED");
  }

  @Test
  void negationSubstringsAndPlacesAreComparedAndFound(@TempDir Path directory) throws IOException {
    keyspace.ddl("CREATE TABLE shops (id int PRIMARY KEY, name text, lat double, lon double)");
    for (int id = 0; id < 20; id++) {
      keyspace
          .session()
          .execute(
              "INSERT INTO shops (id, name, lat, lon) VALUES (?, ?, ?, ?)",
              id,
              "shop " + id,
              Math.floorDiv(id, 5) * 0.01,
              id % 5 * 0.01);
    }
    String shops = keyspace.name() + ".shops ";
    Path plan =
        Files.writeString(
            directory.resolve("plan.json"),
            """
            {"queries": [
              {"name": "box", "where": {"lat,lon": {"withinBox": [0, 0, 0.01, 0.02]}}},
              {"name": "count", "where": {"lat,lon": {"withinBox": [0, 0, 0.01, 0.02]}}, "count": true},
              {"name": "totals", "where": {"lat,lon": {"withinBox": [0, 0, 0.01, 0.02]}}, "totals": "lon"},
              {"name": "totals of a circle", "where": {"lat,lon": {"within": [0, 0, 2000]}}, "totals": "id"},
              {"name": "nearest", "where": {"lat,lon": {"nearestTo": [0, 0]}, "name": {"isNot": "shop 1", "not": {"endsWith": "5"}}}, "limit": 3}]}
            """);

    JsonNode queries =
        JSON.readTree(
                succeed(
                    "compare "
                        + shops
                        + "--column name:substrings,lat:point=lon --against filtering"
                        + BRIEFLY,
                    "--plan",
                    plan.toString()))
            .path("queries");
    succeed("index add " + shops + "by_place --on lat:point=lon");

    assertThat(queries)
        .extracting(query -> query.at("/results/0/status").asText())
        .containsOnly("TIMED");
    assertThat(queries)
        .extracting(query -> query.at("/results/1/status").asText())
        .containsExactly("UNSUPPORTED", "TIMED", "TIMED", "TIMED", "TIMED", "TIMED", "UNSUPPORTED");
    assertThat(
            succeed(
                    "find "
                        + shops
                        + "id!=0 name*=op !name$=6 --select id --limit 3 --using by_place",
                    "lat,lon nearestTo 0,0.001")
                .lines())
        .containsExactly("{\"id\":1}", "{\"id\":5}", "{\"id\":2}");
    assertThat(succeed("find " + shops + "--totals id", "lat,lon withinBox 0,0,0,1").strip())
        .isEqualTo("{\"count\":5,\"values\":5,\"sum\":10,\"average\":2,\"min\":0,\"max\":4}");
    assertThat(succeed("find " + shops + "id=7 --group-by id").lines())
        .containsExactly("{\"key\":{\"id\":7},\"count\":1}");
  }

  @Test
  void benchPrintsOneLineForEachTargetInOrder() throws IOException {
    org.junit.jupiter.api.Assumptions.assumeFalse(
        keyspace.cluster().description().contains("Cassandra 4."), "SAI came with Cassandra 5");

    List<JsonNode> lines = bench("--quick");

    assertThat(lines)
        .extracting(line -> line.path("case").asText())
        .containsExactly(
            "lookup",
            "page",
            "value-range",
            "range",
            "top",
            "prefix",
            "queue",
            "overhead",
            "checked-lookup",
            "and",
            "count",
            "substring",
            "near",
            "write-answer",
            "write-sustained",
            "write-covering",
            "write-covering-answer",
            "load",
            "session/covering",
            "session/blind",
            "session/unindexed");
    assertThat(lines)
        .allSatisfy(
            line ->
                assertThat(line.path("ratio").asDouble())
                    .isCloseTo(
                        line.at("/ours/perSecond").asDouble()
                            / line.at("/theirs/perSecond").asDouble(),
                        org.assertj.core.data.Percentage.withPercentage(2)));
    assertThat(lines.get(0).at("/theirs/requests").asDouble()).isEqualTo(1);
  }

  @Test
  @org.junit.jupiter.api.Tag("soak")
  void benchRunsEveryCaseOfItsOtherModes() throws IOException {
    assertThat(bench("--mode losses")).hasSize(5);
    assertThat(bench("--mode growth")).hasSize(7);
    assertThat(bench("--mode features")).hasSize(9 * 2 * 2);
  }

  /** Each side's answers are checked against the rows' last values before anything is counted. */
  @Test
  void benchCountsRequestsOnLargerRingsAndAfterRewrites() throws IOException {
    List<JsonNode> lines = bench("--mode requests --case overhead --rewrites 1");

    assertThat(lines).extracting(line -> line.path("nodes").asInt()).containsExactly(3, 12, 50);
    assertThat(lines)
        .flatExtracting(line -> List.of(line.path("ours"), line.path("theirs")))
        .allSatisfy(
            cost -> {
              assertThat(cost.path("roundTrips").asInt()).isOne();
              assertThat(cost.path("requestsAlone").asInt()).isOne();
            });
  }

  @Test
  void theExampleEndsInARecommendation() {
    assertThat(succeed("demo native-comparison"))
        .containsSubsequence(
            "Query: best of a club",
            "Widerow",
            "sorted by the client",
            "Write: update club",
            "Widerow            0 wrong answers",
            "Recommendation")
        .doesNotContain("wrong answer:", "failed:");
  }

  @Test
  void badOptionsAreRefusedInOneLineBeforeAnyClusterStarts() {
    assertThat(ChildProcess.examples("bench", "--case", "lookups").run().stderr())
        .contains("no case \"lookups\"", "checked-lookup")
        .hasLineCount(1);
    assertThat(ChildProcess.examples("compare", "app.users", "--column", "city").run().stderr())
        .contains("--contact-point")
        .hasLineCount(1);
  }

  private static List<JsonNode> bench(String options) throws IOException {
    return JSON.readerFor(JsonNode.class)
        .<JsonNode>readValues(succeed("bench --rows 1000 --values 5 " + options + BRIEFLY))
        .readAll();
  }

  private static String succeed(String words, String... more) {
    var result =
        ChildProcess.examples(
                Stream.concat(
                        Splitter.on(' ')
                            .splitToStream(words + " --contact-point " + keyspace.contactPoint()),
                        Stream.of(more))
                    .toArray(String[]::new))
            .run();
    assertThat(result.exitCode()).as(result.stderr()).isZero();
    return result.stdout();
  }
}
