package io.widerow.internal.read;

import static io.widerow.index.KeyPart.asc;
import static io.widerow.index.KeyPart.desc;
import static io.widerow.index.KeyPart.text;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import io.widerow.error.IndexNotReadyException;
import io.widerow.error.NoIndexException;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.index.KeyPart;
import io.widerow.index.Layout;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.entity.Values;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexOrigin;
import io.widerow.internal.index.IndexSet;
import io.widerow.query.Condition;
import io.widerow.query.Explanation;
import io.widerow.query.Query;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules under "How an index is chosen" and "Order" in docs/queries.md. */
class PlannerTest {
  private static final TableShape SHAPE =
      new TableShape(
          "app",
          "people",
          List.of(
              new Column("id", DataTypes.INT, Column.Kind.PARTITION_KEY, 0),
              new Column("city", DataTypes.TEXT, Column.Kind.REGULAR, 1),
              new Column("name", DataTypes.TEXT, Column.Kind.REGULAR, 2),
              new Column("age", DataTypes.INT, Column.Kind.REGULAR, 3)),
          864_000,
          0,
          new Values(CodecRegistry.DEFAULT));

  private static final Condition OSLO = where("city").is("Oslo");
  private static final Condition ADA = where("name").is("Ada");
  private static final Condition ADULT = where("age").atLeast(18);

  private static final Index BY_CITY = Index.named("by_city").on("city").build();
  private static final Index BY_NAME = Index.named("by_name").on("name").build();
  private static final Index BY_AGE = Index.named("by_age").on("age").build();
  private static final Index BY_CITY_AGE =
      Index.named("by_city_age").on(asc("city"), desc("age")).build();

  @Test
  void anIndexServesOnlyIfItsLeadingPartsAreFixedAndItsFirstIsNotNull() {
    Index byValue = Index.named("by_value").partitionBy("city").build();

    assertThat(chosen(OSLO, byValue)).isEqualTo("by_value");
    assertRefused(Query.of(where("city").atLeast("O")), byValue);
    assertRefused(Query.of(Condition.all()), BY_CITY);
    assertThat(chosen(where("city").isNotNull(), BY_CITY)).isEqualTo("by_city");
  }

  @Test
  void aFullyFixedUniqueIndexWins() {
    Index unique = Index.named("unique").on("name").unique().build();

    assertThat(chosen(OSLO.and(where("age").is(30)).and(ADA), BY_CITY_AGE, unique))
        .isEqualTo("unique");
  }

  @Test
  void aFixedPartCountsMoreThanARangeAndARangeMoreThanACondition() {
    Index adults = Index.named("adults").on("city").onlyWhere(ADULT).build();
    Condition query = OSLO.and(ADULT);

    assertThat(chosen(query, BY_AGE, BY_CITY)).isEqualTo("by_city");
    assertThat(chosen(query, BY_CITY, adults)).isEqualTo("adults");
    assertThat(chosen(query, adults, BY_CITY_AGE)).isEqualTo("by_city_age");
  }

  @Test
  void tiesGoToACoveringIndexThenToOnePartitionThenToTheOldest() {
    Index covering = Index.named("covering").on("age").coveringAll().build();
    Index wide = Index.named("wide").on("age").layout(Layout.wideRow()).build();

    assertThat(chosen(ADULT, wide, covering)).isEqualTo("covering");
    assertThat(chosen(ADULT, BY_AGE.withLayout(Layout.hashed(16)), wide)).isEqualTo("wide");
    assertThat(chosen(OSLO.and(ADA), BY_NAME, BY_CITY)).isEqualTo("by_name");
    assertThat(chosen(OSLO.and(ADA), BY_CITY, BY_NAME)).isEqualTo("by_city");
  }

  @Test
  void severalValuesOrBucketsAreNotOnePartition() {
    Index buckets = Index.named("buckets").on("name").layout(Layout.bucketedByPrefix(1)).build();
    Index wide = Index.named("wide").on("name").layout(Layout.wideRow()).build();

    assertThat(chosen(where("city").in("Oslo", "Rome").and(ADA), BY_CITY, BY_NAME))
        .isEqualTo("by_name");
    assertThat(chosen(where("name").atLeast("B"), buckets, wide)).isEqualTo("wide");
  }

  @Test
  void theTableServesAQueryThatFixesItsPartitionKey() {
    assertThat(chosen(where("id").in(1, 2).and(OSLO), BY_CITY)).isEqualTo("primary_key");
    assertThat(chosen(where("id").atLeast(1).and(OSLO), BY_CITY)).isEqualTo("by_city");
  }

  @Test
  void upToTwoOtherIndexesNarrowAScanOfOneKey() {
    Index byWord = Index.named("by_word").on(KeyPart.words("name")).build();
    Condition all = OSLO.and(ADA).and(where("age").is(30)).and(where("name").hasWords("ada"));

    assertThat(explain(Query.of(all), BY_CITY, BY_NAME, BY_AGE, byWord).indexes())
        .containsExactly("by_city", "by_name", "by_age");
    assertThat(explain(Query.of(OSLO.and(ADULT)), BY_CITY, BY_AGE).indexes())
        .containsExactly("by_city");
  }

  @Test
  void anOrScansAnIndexForEachBranchIfThatBeatsAFilter() {
    Condition either = OSLO.or(ADA);

    assertThat(explain(Query.of(either.and(ADULT)), BY_AGE, BY_CITY, BY_NAME).indexes())
        .containsExactly("by_city", "by_name");
    assertThat(
            explain(Query.of(either.and(where("age").is(30))), BY_AGE, BY_CITY, BY_NAME).indexes())
        .containsExactly("by_age");
    assertRefused(Query.of(either), BY_CITY);
  }

  @Test
  void anOrderMayLeaveOutFixedPartsOnly() {
    Condition range = where("city").atLeast("O");
    for (Query served :
        List.of(
            Query.of(where("city").in("Oslo", "Rome")).orderBy(desc("age")),
            Query.of(where("city").in("Oslo", "Rome")).orderBy(asc("age")),
            Query.of(OSLO).orderBy(desc("age"), asc("id")),
            Query.of(range).orderBy(asc("city"), desc("age")))) {
      assertThat(explain(served, BY_CITY_AGE).indexes()).containsExactly("by_city_age");
    }
    assertRefused(Query.of(range).orderBy(desc("age")), BY_CITY_AGE);
  }

  @Test
  void anIndexThatIsNotBuiltIsNamedInTheRefusal() {
    IndexSet set = new IndexSet(SHAPE, List.of(bind(BY_CITY, IndexState.WRITE_ONLY)), 0);

    assertThatThrownBy(() -> Planner.plan(set, Query.of(OSLO), Set.of()))
        .isInstanceOf(IndexNotReadyException.class)
        .hasMessageContaining("build(\"by_city\")");
  }

  @Test
  void aQueryWaitsForItsOutdatedIndexRatherThanCompareAsAnotherDoes() {
    Index folded = Index.named("folded").on(text("name").ignoreCase()).build();
    BoundIndex outdated =
        new BoundIndex(
            SHAPE,
            2,
            "rows",
            folded,
            IndexState.WRITE_ONLY,
            List.of(),
            new IndexOrigin(0, Long.MIN_VALUE, 0));
    IndexSet set = new IndexSet(SHAPE, List.of(outdated, bind(BY_NAME, IndexState.READY)), 0);

    assertThatThrownBy(() -> Planner.plan(set, Query.of(ADA), Set.of()))
        .isInstanceOf(IndexNotReadyException.class)
        .hasMessageContaining("upgrade()");
  }

  @Test
  void proposedIndexesHaveNamesThatAreFree() {
    Query query =
        Query.of(
            where(text("name").ignoreCase())
                .is("ada")
                .or(where(text("name").ignoreAccents()).is("Eva")));

    assertThatThrownBy(() -> explain(query, BY_NAME))
        .hasMessageContaining("Index.named(\"by_name_2\").on(asc(\"name\").ignoreCase())")
        .hasMessageContaining("Index.named(\"by_name_3\").on(asc(\"name\").ignoreAccents())");
  }

  private static void assertRefused(Query query, Index... indexes) {
    assertThatThrownBy(() -> explain(query, indexes)).isInstanceOf(NoIndexException.class);
  }

  private static String chosen(Condition condition, Index... indexes) {
    return explain(Query.of(condition), indexes).indexes().get(0);
  }

  private static Explanation explain(Query query, Index... indexes) {
    List<BoundIndex> bound =
        Stream.of(indexes).map(index -> bind(index, IndexState.READY)).toList();
    return Planner.plan(new IndexSet(SHAPE, bound, 0), query, Set.copyOf(SHAPE.columns()))
        .explain();
  }

  private static BoundIndex bind(Index index, IndexState state) {
    return new BoundIndex(SHAPE, 1, "rows", index, state, BoundIndex.coveredColumns(SHAPE, index));
  }
}
