package io.widerow.it.engine;

import static io.widerow.index.KeyPart.desc;
import static io.widerow.query.Condition.where;
import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.collection.WideRows;
import io.widerow.entity.EntityRow;
import io.widerow.error.InvalidInputException;
import io.widerow.index.Index;
import io.widerow.index.Layout;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Condition;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Bounds compare by value, also past the precision or the range of their column's type. */
class BoundsIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  private static final Instant ONE_MS = Instant.ofEpochMilli(1);
  private static final Instant NEARLY_TWO_MS = Instant.ofEpochSecond(0, 1_900_000);

  /**
   * Three ascending values of a type, and some bounds.
   *
   * @param places where each bound lies: 0, 1 or 2 on a value, and a half between or beyond them
   */
  record Case(String type, List<?> stored, Map<?, Double> places) {
    @Override
    public String toString() {
      return type;
    }
  }

  static Stream<Case> cases() {
    BigDecimal tiny = new BigDecimal("1E-999999999");
    BigDecimal huge = new BigDecimal("1E+999999999");
    return Stream.of(
        new Case(
            "timestamp",
            List.of(Instant.ofEpochMilli(-1), ONE_MS, Instant.ofEpochMilli(2)),
            Map.of(
                Instant.MIN,
                -.5,
                Instant.ofEpochSecond(0, -1),
                .5,
                ONE_MS,
                1.0,
                NEARLY_TWO_MS,
                1.5,
                "1970-01-01T00:00:00.0019Z",
                1.5,
                1.9,
                1.5,
                Instant.MAX,
                2.5)),
        new Case(
            "date",
            Stream.of(Integer.MIN_VALUE, 0, Integer.MAX_VALUE).map(LocalDate::ofEpochDay).toList(),
            Map.of(LocalDate.MIN, -.5, "1970-01-01", 1.0, LocalDate.MAX, 2.5)),
        new Case(
            "int",
            List.of(Integer.MIN_VALUE, 0, Integer.MAX_VALUE),
            Map.of(
                Long.MIN_VALUE,
                -.5,
                NEGATIVE_INFINITY,
                -.5,
                -.5,
                .5,
                0.0,
                1.0,
                tiny,
                1.5,
                "6.5",
                1.5,
                Long.MAX_VALUE,
                2.5,
                huge,
                2.5)),
        new Case("tinyint", List.of(-128, 1, 127), Map.of(-129, -.5, 127L, 2.0, 128, 2.5)),
        new Case(
            "bigint",
            List.of(Long.MIN_VALUE, 1L << 60, Long.MAX_VALUE),
            Map.of(0x1p60, 1.0, 0x1p63, 2.5, BigInteger.TEN.pow(30).negate(), -.5)),
        new Case(
            "varint",
            List.of(-5, 6, BigInteger.TEN.pow(30)),
            Map.of(NEGATIVE_INFINITY, -.5, 5.5, .5, POSITIVE_INFINITY, 2.5)),
        new Case(
            "decimal",
            List.of(-1, 0.1, 7),
            Map.of(NEGATIVE_INFINITY, -.5, 0.1, 1.0, POSITIVE_INFINITY, 2.5)),
        new Case(
            "float",
            List.of(0.1f, 16_777_216f, Float.POSITIVE_INFINITY),
            Map.of(
                -1e300,
                -.5,
                0.1,
                0.0,
                (double) 0.1f,
                0.0,
                16_777_215.9,
                .5,
                16_777_217,
                1.5,
                1e300,
                1.5)),
        new Case(
            "double",
            List.of(0.0, 0.1, 0x1p53),
            Map.of(
                "-0.0", -.5, tiny, .5, new BigDecimal("0.1"), 1.0, (1L << 53) + 1, 2.5, huge, 2.5)),
        new Case("ascii", List.of("a", "az", "b"), Map.of("aé", 1.5, "é", 2.5)),
        new Case(
            "frozen<tuple<timestamp, int>>",
            List.of(List.of(1, 1), List.of(1, 9), List.of(2, -9)),
            Map.of(List.of(1, 1.5), .5, List.of(ONE_MS, 9), 1.0, List.of(NEARLY_TWO_MS, 5), 1.5)));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void scansFiltersAndRangeDeletesCompareByValue(Case sample) {
    tables.create("p int, c %s, id int, PRIMARY KEY (p, c)".formatted(sample.type));
    Index.Builder index = Index.named("by_c").on(desc("c")).dynamic();
    if (sample.type.equals("timestamp") || sample.type.equals("date")) {
      index.layout(Layout.bucketedByTime(Duration.ofDays(1)));
    }
    IndexedTable<EntityRow> table =
        tables.open(
            EntityRow.class, index.build(), Index.named("by_id").on("id").dynamic().build());
    sample.places.forEach(
        (bound, place) -> {
          fill(table, sample);
          int below = (int) Math.ceil(place);
          int upTo = (int) Math.floor(place) + 1;
          assertFinds(table, where("c").lessThan(bound), 0, below);
          assertFinds(table, where("c").atLeast(bound), below, 3);
          assertFinds(table, where("c").atMost(bound), 0, upTo);
          assertFinds(table, where("c").greaterThan(bound), upTo, 3);
          assertFinds(table, where("c").between(sample.stored.get(0), bound), 0, below);
          assertFinds(table, where("c").betweenInclusive(bound, bound), below, upTo);
          assertThat(table.deleteRange(List.of(0), null, bound))
              .as("to %s", bound)
              .isEqualTo(below);
          fill(table, sample);
          assertThat(table.deleteRange(List.of(0), bound, null))
              .as("from %s", bound)
              .isEqualTo(3 - below);
        });
  }

  @Test
  void aSliceOfAWideRowComparesByValue() {
    WideRows<Instant, String> rows =
        Widerow.on(keyspace.session())
            .wideRows(keyspace.name(), "times")
            .open(Instant.class, String.class);
    rows.add("r", ONE_MS, "first");

    assertThat(rows.slice("r", NEARLY_TWO_MS, null).count()).isZero();
    assertThat(rows.slice("r", ONE_MS, NEARLY_TWO_MS).count()).isOne();
    assertThat(rows.slice("r", Instant.MIN, Instant.MAX).count()).isOne();
  }

  @Test
  void aDateBeyondItsTypeIsNotStoredAsAnotherDate() {
    tables.create("id int PRIMARY KEY, day date");
    IndexedTable<EntityRow> table = tables.open(EntityRow.class);

    assertThatThrownBy(() -> table.update(1).set("day", LocalDate.MAX).execute())
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("out of range");
  }

  private static void fill(IndexedTable<EntityRow> table, Case sample) {
    for (int id = 0; id < 3; id++) {
      table.update(0, sample.stored.get(id)).set("id", id).execute();
    }
  }

  private static void assertFinds(
      IndexedTable<EntityRow> table, Condition range, int from, int to) {
    for (Condition condition : List.of(range, where("id").in(0, 1, 2).and(range))) {
      assertThat(table.find(condition).map(row -> row.get("id", Integer.class)).list())
          .as("%s", condition)
          .containsExactlyInAnyOrderElementsOf(IntStream.range(from, to).boxed().toList());
    }
  }
}
