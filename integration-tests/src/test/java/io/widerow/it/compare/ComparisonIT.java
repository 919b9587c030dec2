package io.widerow.it.compare;

import static io.widerow.compare.Contender.FILTERING;
import static io.widerow.compare.Contender.HAND_KEPT;
import static io.widerow.compare.Contender.LEGACY_INDEX;
import static io.widerow.compare.Contender.SAI;
import static io.widerow.compare.Contender.SASI;
import static io.widerow.compare.Contender.VIEW;
import static io.widerow.compare.Contender.WIDEROW;
import static io.widerow.index.KeyPart.desc;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.widerow.compare.Comparison;
import io.widerow.compare.Contender;
import io.widerow.compare.Pace;
import io.widerow.compare.Report;
import io.widerow.compare.Report.Status;
import io.widerow.index.Index;
import io.widerow.index.KeyPart;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Query;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One comparison of a table with awkward names and types, looked at from several sides. */
class ComparisonIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  private static final Pace BRIEF = new Pace(2, 0, 2, 10);
  private static final Index BY_CITY =
      Index.named("by_city").partitionBy("City").orderBy(desc("age")).coveringAll().build();

  private static final Set<String> announced = new HashSet<>();
  private static List<String> before;
  private static Report report;

  @BeforeAll
  static void compare() {
    keyspace.ddl(
        "CREATE TYPE address (street text)",
        "CREATE TABLE \"People\" (team int, id int, \"City\" text, age int, email text, tags set<text>, home frozen<address>, PRIMARY KEY (team, id)) WITH CLUSTERING ORDER BY (id DESC)",
        "CREATE TABLE nobody (id int PRIMARY KEY, \"City\" text, age int)");
    for (int id = 0; id < 200; id++) {
      keyspace
          .session()
          .execute(
              "INSERT INTO \"People\" (team, id, \"City\", age, email, tags, home) VALUES (?, ?, ?, ?, ?, ?, {street: 'High'})",
              id % 40,
              id,
              "city'" + id % 4,
              id == 1 ? null : id % 90,
              "User" + id + "@example.com",
              id % 2 == 0 ? Set.of() : Set.of("odd", "t" + id % 7));
    }
    before = userKeyspace();
    report =
        people()
            .indexes(
                BY_CITY,
                Index.named("by_email").on(KeyPart.text("email").ignoreCase()).build(),
                Index.named("by_tag").on(KeyPart.elements("tags")).build())
            .query("oldest", Query.of(where("City").is("city'2")).orderBy(desc("age")), 10)
            .query("email", Query.of(where("email").is("USER7@example.com")), 1)
            .query("prefix", Query.of(where("email").startsWith("user1")), 20)
            .query("tag", Query.of(where("tags").contains("t3")), 100)
            .query(
                "either",
                Query.of(where("City").is("city'2").or(where("tags").contains("t3"))),
                500)
            .query(
                "fraction",
                Query.of(where("City").is("city'2").and(where("age").atMost(41.5))),
                500)
            .query("with a null age", Query.of(where("City").is("city'1")), 500)
            .run();
  }

  @Test
  void eachQueryIsTimedOnTheContendersThatCanAnswerIt() {
    assertThat(timed("oldest")).containsExactlyElementsOf(available(Contender.values()));
    assertThat(timed("email")).containsExactlyElementsOf(available(WIDEROW, SAI, SASI, HAND_KEPT));
    assertThat(timed("prefix")).containsExactly(WIDEROW, SASI);
    assertThat(timed("tag"))
        .containsExactlyElementsOf(available(WIDEROW, SAI, LEGACY_INDEX, FILTERING, HAND_KEPT));
    assertThat(timed("fraction")).contains(WIDEROW, FILTERING, VIEW);
    assertThat(timed("either")).containsExactly(WIDEROW);
    assertThat(query("either").of(FILTERING).note()).isEqualTo("CQL has no OR");
  }

  @Test
  void aContenderThatMissesARowIsNotTimed() {
    // A null cannot be in the clustering key of a lookup table.
    Report.Result handKept = query("with a null age").of(HAND_KEPT);

    assertThat(handKept.status()).isEqualTo(Status.WRONG_ANSWER);
    assertThat(handKept.note()).isEqualTo("49 rows instead of 50");
    assertThat(handKept.timing()).isNull();
    assertThat(timed("with a null age")).contains(WIDEROW, VIEW);
  }

  @Test
  void requestsAndNodesAreCounted() {
    assertThat(query("oldest").of(VIEW).timing().requests()).isEqualTo(1);
    assertThat(query("email").of(HAND_KEPT).timing().requests()).isEqualTo(2);
    assertThat(query("email").of(WIDEROW).timing().requests()).isGreaterThanOrEqualTo(2);
    assertThat(query("oldest").of(WIDEROW).nodes()).isEqualTo(1);
    assertThat(report.writes())
        .extracting(Report.Trial::name)
        .containsExactly("update City", "save a whole row");
    assertThat(report.writes().get(0).of(HAND_KEPT).timing().requests()).isEqualTo(2);
    assertThat(report.distinctValues()).containsEntry("City", 4).containsEntry("email", 200);
  }

  @Test
  void racingWritersSpoilTheHandKeptTableAlone() {
    assertThat(report.races())
        .extracting(Report.Race::contender)
        .containsExactly(WIDEROW, HAND_KEPT);
    assertThat(report.races().get(0).wrongAnswers()).isZero();
    assertThat(report.races().get(1).wrongAnswers()).isPositive();
  }

  @Test
  void theUsersKeyspaceIsAsItWasAndNoReportHoldsItsValues() {
    assertThat(userKeyspace()).isEqualTo(before);
    assertThat(scratchKeyspaces()).isEmpty();
    assertThat(report.toText() + report.toJson() + report.toHtml())
        .doesNotContain("city'", "example.com");
  }

  @Test
  void aFailureHalfWayLeavesNothingBehind() {
    Comparison failing =
        people()
            .indexes(BY_CITY)
            .lookups("City", 5)
            .against(VIEW)
            .progress(
                step -> {
                  hear(step);
                  if (step.startsWith("Timing")) {
                    assertThat(scratchKeyspaces()).hasSize(1);
                    throw new IllegalStateException("stop");
                  }
                });

    assertThatThrownBy(failing::run).hasMessage("stop");
    assertThat(scratchKeyspaces()).isEmpty();
  }

  @Test
  void anEmptyTableOrAnUnknownColumnIsRefusedByName() {
    assertThatThrownBy(
            Comparison.of(keyspace.session(), keyspace.name(), "nobody")
                    .indexes(BY_CITY)
                    .lookups("City", 5)
                    .progress(ComparisonIT::hear)
                ::run)
        .hasMessageContaining("has no rows");
    assertThatThrownBy(people().indexes(BY_CITY).lookups("town", 5)::run)
        .hasMessageContaining("no column town");
    assertThat(scratchKeyspaces()).isEmpty();
  }

  private static Comparison people() {
    return Comparison.of(keyspace.session(), keyspace.name(), "People")
        .pace(BRIEF)
        .progress(ComparisonIT::hear);
  }

  /** Other runs may share the node, so only the keyspaces that ours named are looked for. */
  private static void hear(String step) {
    announced.add(step.substring(step.lastIndexOf(' ') + 1));
  }

  private static Report.Trial query(String name) {
    return Iterables.find(report.queries(), trial -> trial.name().equals(name));
  }

  private static List<Contender> timed(String name) {
    return query(name).results().stream()
        .filter(result -> result.status() == Status.TIMED)
        .map(Report.Result::contender)
        .toList();
  }

  /** SAI came with Cassandra 5. */
  private static List<Contender> available(Contender... contenders) {
    int major = keyspace.serverMajorVersion();
    return Stream.of(contenders).filter(contender -> contender != SAI || major >= 5).toList();
  }

  private static List<String> userKeyspace() {
    return Stream.concat(
            Stream.of(
                keyspace
                    .session()
                    .refreshSchema()
                    .getKeyspace(keyspace.name())
                    .orElseThrow()
                    .describeWithChildren(true)),
            keyspace.session().execute("SELECT JSON * FROM \"People\"").all().stream()
                .map(row -> row.getString(0)))
        .toList();
  }

  private static List<String> scratchKeyspaces() {
    return keyspace
        .session()
        .execute("SELECT keyspace_name FROM system_schema.keyspaces")
        .all()
        .stream()
        .map(row -> row.getString(0))
        .filter(announced::contains)
        .toList();
  }
}
