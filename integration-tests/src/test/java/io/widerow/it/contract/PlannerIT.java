package io.widerow.it.contract;

import static io.widerow.index.KeyPart.asc;
import static io.widerow.index.KeyPart.desc;
import static io.widerow.index.KeyPart.substrings;
import static io.widerow.index.KeyPart.text;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.widerow.error.NoIndexException;
import io.widerow.index.Index;
import io.widerow.index.KeyPart;
import io.widerow.index.Layout;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Condition;
import io.widerow.query.Explanation;
import io.widerow.query.Query;
import io.widerow.testing.Plans;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The planner's choices and refusals, on the shape of a real table. */
class PlannerIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  private static final Pattern DECLARATION =
      Pattern.compile("Index\\.named\\(\"(.*?)\"\\)\\.on\\((.*?)\\)\\.build");
  private static final Pattern PART = Pattern.compile("(\\w+)\\(\"(.*?)\"\\)([\\w.()]*)");

  private static Plans plans;

  @BeforeAll
  static void createTable() {
    keyspace.ddl(Fixture.ADDRESS, Fixture.BY_VALUE.createCql());
    plans = new Plans(keyspace.session(), keyspace.name(), Fixture.BY_VALUE.table());
  }

  @Test
  void theIndexesThatARefusalNamesServeTheQuery() {
    Random random = new Random(1);
    int served = 0;
    for (int i = 0; i < 3000; i++) {
      Condition condition =
          Stream.generate(() -> Criterion.any(random))
              .limit(1 + random.nextInt(3))
              .reduce(Criterion::and)
              .orElseThrow()
              .condition();
      List<KeyPart> order =
          Stream.generate(() -> Criterion.pick(Subject.ALL, random))
              .limit(random.nextInt(3))
              .distinct()
              .map(subject -> (random.nextBoolean() ? subject : subject.flipped()).part())
              .toList();
      Query query = new Query(condition, order, false);
      NoIndexException failure = catchThrowableOfType(NoIndexException.class, () -> explain(query));
      if (failure == null) {
        assertThat(explain(query).indexes()).containsOnly("primary_key");
        continue;
      }
      String refusal = failure.getMessage();
      if (!refusal.contains("isNotNull()")) {
        Index[] named =
            DECLARATION
                .matcher(refusal)
                .results()
                .map(found -> parse(found.group(1), found.group(2)))
                .toArray(Index[]::new);
        assertThat(catchThrowable(() -> explain(query, named)))
            .as("%s%n%s", query, refusal)
            .isNull();
        served++;
      }
    }
    assertThat(served).isGreaterThan(1500);
  }

  @Test
  void everyOrderThatAnIndexHoldsIsPlanned() {
    Random random = new Random(1);
    List<Fixture.Target> targets = Fixture.BY_VALUE.targets();
    Index[] indexes = targets.stream().map(Fixture.Target::index).toArray(Index[]::new);
    for (int i = 0; i < 3000; i++) {
      Query query =
          RandomQuery.of(Fixture.BY_VALUE, Criterion.pick(targets, random), random).query();
      assertThat(catchThrowable(() -> explain(query, indexes))).as("%s", query).isNull();
    }
  }

  @Test
  void aRefusalSaysWhenNullsStandInTheWay() {
    assertThatThrownBy(
            () -> explain(Query.of(where("city").isNull()), Index.named("i").on("city").build()))
        .isInstanceOf(NoIndexException.class)
        .hasMessageContaining("isNotNull()");
    Query sorted = Query.of(Condition.all()).orderBy(asc("city"));
    assertThatThrownBy(() -> explain(sorted))
        .hasMessageContaining("isNotNull() on city, and then Index.named(");
    assertThatThrownBy(() -> explain(sorted, Index.named("i").on("city").build()))
        .hasMessageEndingWith("isNotNull() on city");
  }

  @Test
  void anOrderThatIgnoresCaseNeedsAnIndexThatDoes() {
    KeyPart folded = text("name").ignoreCase();
    Index exact = Index.named("exact").on("city", "name").build();
    Query query = Query.of(where("city").is("Oslo")).orderBy(folded);

    assertThatThrownBy(() -> explain(query, exact))
        .hasMessageContaining("asc(\"name\").ignoreCase()");
    assertThat(
            explain(query, exact, Index.named("folded").on(asc("city"), folded).build()).indexes())
        .containsExactly("folded");
  }

  @Test
  void anOrderMayGoOnIntoThePrimaryKey() {
    Index byCity = Index.named("by_city").on("city", "age").build();
    Query oslo = Query.of(where("city").is("Oslo"));

    assertThat(explain(oslo.orderBy(desc("age"), desc("org"), desc("id")), byCity).indexes())
        .containsExactly("by_city");
    assertThatThrownBy(() -> explain(oslo.orderBy(desc("age"), asc("org")), byCity))
        .isInstanceOf(NoIndexException.class);
    assertThatThrownBy(() -> explain(oslo.orderBy(asc("age"), asc("id")), byCity))
        .isInstanceOf(NoIndexException.class);
  }

  @Test
  void explainCountsPartitionsAndNamesFilters() {
    Index byAge = Index.named("by_age").on("age").layout(Layout.hashed(8).sharded(2)).build();

    assertThat(explain(Query.of(where("age").in(1, 2, 3)), byAge).partitions()).isEqualTo(6);
    assertThat(explain(Query.of(where("age").atLeast(1).and(where("city").is("Oslo"))), byAge))
        .hasToString(
            "by_age: up to 16 index reads, up to 1 entity read for each row; filters on city");
  }

  @Test
  void aNegationIsScannedOnlyIfNothingNarrowerServes() {
    Index byAge = Index.named("by_age").on("age").build();
    Index byName = Index.named("by_name").on(substrings("name")).build();
    Condition search = where("name").containsText("an");
    List<Integer> many = IntStream.range(0, 100).mapToObj(i -> 2 * i).toList();

    for (Condition negation : List.of(where("age").isNot(30), where("age").notIn(many))) {
      assertThat(explain(Query.of(negation.and(search)), byAge, byName).indexes())
          .containsExactly("by_name");
      assertThat(explain(Query.of(negation), byAge, byName).indexes()).containsExactly("by_age");
    }
    Condition bounded = where("age").isNot(30).and(where("age").between(20, 40));
    assertThat(explain(Query.of(bounded.and(search)), byAge, byName).indexes())
        .containsExactly("by_age");
  }

  @Test
  void anIndexOfSubstringsLosesATieUnlessTheyAreSearched() {
    Index byName = Index.named("by_name").partitionBy("city").on(substrings("name")).build();
    Index byAge = Index.named("by_age").partitionBy("city").on("age").build();
    Condition oslo = where("city").is("Oslo");

    assertThat(explain(Query.of(oslo), byName, byAge).indexes()).containsExactly("by_age");
    assertThat(
            explain(Query.of(oslo.and(where("name").containsText("a"))), byAge, byName).indexes())
        .containsExactly("by_name");
  }

  @Test
  void aConditionalIndexServesOnlyQueriesThatImplyItsCondition() {
    Index adults = Index.named("adults").on("city").onlyWhere(where("age").atLeast(18)).build();
    Condition oslo = where("city").is("Oslo");

    assertThat(explain(Query.of(oslo.and(where("age").is(30))), adults).filters())
        .containsExactly("age");
    assertThatThrownBy(() -> explain(Query.of(oslo.and(where("age").atLeast(17))), adults))
        .isInstanceOf(NoIndexException.class);
  }

  private static Explanation explain(Query query, Index... indexes) {
    return plans.explain(query, indexes);
  }

  private static Index parse(String name, String parts) {
    Index.Builder index = Index.named(name);
    PART.matcher(parts)
        .results()
        .forEach(part -> index.on(parsePart(part.group(1), part.group(2), part.group(3))));
    return index.build();
  }

  private static KeyPart parsePart(String factory, String path, String calls) {
    return new KeyPart(
        path,
        factory.endsWith("sc")
            ? KeyPart.Selector.VALUE
            : KeyPart.Selector.valueOf(factory.toUpperCase(Locale.ROOT)),
        factory.equals("words") || calls.contains("ignoreCase"),
        calls.contains("ignoreAccents"),
        factory.equals("desc") || calls.contains("descending"),
        null);
  }
}
