package io.widerow.it.engine;

import static io.widerow.index.KeyPart.elements;
import static io.widerow.index.KeyPart.entries;
import static io.widerow.index.KeyPart.keys;
import static io.widerow.index.KeyPart.text;
import static io.widerow.index.KeyPart.words;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Lists;
import io.widerow.IndexedTable;
import io.widerow.entity.EntityRow;
import io.widerow.error.InvalidInputException;
import io.widerow.index.Index;
import io.widerow.it.support.SentRequest;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Condition;
import io.widerow.query.Find;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Values that other index systems have got wrong. */
class ValuesIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  record Address(String street, Integer zip) {}

  @BeforeAll
  static void createType() {
    keyspace.ddl("CREATE TYPE address (street text, zip int)");
  }

  @Test
  void aUdtFieldIsFoundUntilItIsSetToNull() {
    tables.create("id int PRIMARY KEY, home address, work frozen<address>");
    IndexedTable<EntityRow> rows = tables.open(EntityRow.class, on("home.zip"), on("work.zip"));
    for (String column : List.of("home", "work")) {
      rows.update(1).set(column, new Address(null, 7)).execute();
      assertThat(ids(rows, where(column + ".zip").is(7))).containsExactly(1);

      rows.update(1).set(column, new Address(null, null)).execute();
      assertThat(ids(rows, where(column + ".zip").isNotNull())).isEmpty();
    }
  }

  @Test
  void emptyTextIsNotNull() {
    IndexedTable<EntityRow> rows = holding("text", on("v"), "", null, "x");

    assertThat(ids(rows, where("v").is(""))).containsExactly(0);
    assertThat(ids(rows, where("v").startsWith(""))).containsExactly(0, 2);
  }

  @Test
  void decimalsAreEqualWhateverTheirScale() {
    Object[] tens =
        Stream.of("10", "10.0", "10.00", "1E+1", "10.01").map(BigDecimal::new).toArray();
    IndexedTable<EntityRow> rows =
        holding("decimal", Index.named("v").on("v").coveringKeys().dynamic().build(), tens);

    assertThat(rows.find(where("v").is(new BigDecimal("10.000"))).stream().map(row -> row.get("v")))
        .containsExactly(Arrays.copyOf(tens, 4));
  }

  @Test
  void doublesSortNumericallyWithNanLast() {
    double infinity = Double.POSITIVE_INFINITY;
    IndexedTable<EntityRow> rows =
        holding(
            "double",
            on("v"),
            Double.NaN,
            infinity,
            2.5,
            Double.MIN_VALUE,
            0.0,
            -1.0,
            -10.0,
            -infinity);

    assertThat(ids(rows, where("v").isNotNull())).containsExactly(7, 6, 5, 4, 3, 2, 1, 0);
    assertThat(ids(rows, where("v").lessThan(-1))).containsExactly(7, 6);
    assertThat(ids(rows, where("v").is(Double.NaN))).containsExactly(0);
    assertThat(ids(rows, where("v").is(-0.0))).isEmpty();
    assertThat(ids(rows, where("v").between(-0.0, 1))).containsExactly(4, 3);
  }

  @Test
  void caseIsIgnoredAlikeUnderATurkishLocale() {
    Locale usual = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag("tr-TR"));
    try {
      IndexedTable<EntityRow> rows =
          holding(
              "text",
              Index.named("v").on(text("v").ignoreCase().ignoreAccents()).build(),
              "TITLE",
              "Sãö");
      assertThat(ids(rows, where("v").is("title"))).containsExactly(0);
      assertThat(ids(rows, where("v").startsWith("TI"))).containsExactly(0);
      assertThat(ids(rows, where("v").is("SAO"))).containsExactly(1);
    } finally {
      Locale.setDefault(usual);
    }
  }

  @Test
  void aBoundOnTheFirstPartTakesOrLeavesAllOfItsLaterParts() {
    tables.create("id int PRIMARY KEY, day int, name text");
    IndexedTable<EntityRow> rows =
        tables.open(EntityRow.class, Index.named("by_day").on("day", "name").dynamic().build());
    List<String> names = Arrays.asList("z", null, "", "a", "\uffff\uffff", null);
    List<Integer> days = List.of(2, 3, 3, 3, 3, 4);
    IntStream.range(0, 6)
        .forEach(
            id -> rows.update(id).set("day", days.get(id)).set("name", names.get(id)).execute());

    assertThat(ids(rows.find(where("day").atMost(3)))).containsExactly(0, 1, 2, 3, 4);
    assertThat(ids(rows.find(where("day").atMost(3)).reversed())).containsExactly(4, 3, 2, 1, 0);
    assertThat(ids(rows.find(where("day").greaterThan(3)))).containsExactly(5);
    assertThat(ids(rows.find(where("day").greaterThan(3)).reversed())).containsExactly(5);
  }

  @Test
  void aValueAndAKeyTooLongTogetherAreRefusedBeforeAnyRequest() {
    tables.create("id text PRIMARY KEY, v text");
    IndexedTable<EntityRow> rows = tables.open(EntityRow.class, on("v"));
    String large = "x".repeat(40_000);

    assertThat(
            tables.requestsOf(
                () ->
                    assertThatThrownBy(rows.update(large).set("v", large)::execute)
                        .isInstanceOf(InvalidInputException.class)
                        .hasMessageContainingAll("by_v", "limit")))
        .isEmpty();
    rows.update("short").set("v", large).execute();
    assertThat(rows.find(where("v").is(large)).count()).isOne();
  }

  @Test
  void aSetOfTwoThousandTagsIsReplacedWithNoBatchWarning() {
    tables.create("id int PRIMARY KEY, tags set<int>");
    IndexedTable<EntityRow> rows =
        tables.open(EntityRow.class, Index.named("by_tag").on(elements("tags")).dynamic().build());
    List<Integer> tags = IntStream.range(0, 4000).boxed().toList();

    List<SentRequest> sent =
        tables.requestsOf(
            () -> {
              Lists.partition(tags, 2000)
                  .forEach(some -> rows.update(1).set("tags", some).execute());
              rows.flush();
            });

    assertThat(sent).flatMap(SentRequest::warnings).isEmpty();
    assertThat(ids(rows, where(elements("tags")).lessThan(2000))).isEmpty();
    assertThat(ids(rows, where("tags").containsAny(2000, 3999))).containsExactly(1);
    assertThat(tables.helpers().indexRows()).hasSize(2000);
  }

  @Test
  void aBlobFromJsonIsBase64EvenIfItLooksHexadecimal() {
    IndexedTable<EntityRow> rows = holding("blob", on("v"), TextNode.valueOf("0xAB"), "0xAB");

    assertThat(ids(rows, where("v").is(Base64.getDecoder().decode("0xAB")))).containsExactly(0);
    assertThat(ids(rows, where("v").startsWith(new byte[] {(byte) 0xAB}))).containsExactly(1);
  }

  @Test
  void wordsAreFoundInAnyOrderAndByTheirStart() {
    Index byWord = Index.named("by_word").on(words("v")).dynamic().build();
    IndexedTable<EntityRow> rows =
        holding("text", byWord, "The Red fox, red!", "a well-kept fox", "Reed");

    assertThat(ids(rows, where("v").hasWords("FOX red"))).containsExactly(0);
    assertThat(ids(rows, where("v").hasWordStartingWith("re"))).containsExactly(0, 2);
    assertThat(ids(rows, where("v").hasWordStartingWith("fox ke"))).containsExactly(1);
    assertThat(ids(rows, where("v").hasWords("?!"))).isEmpty();
  }

  @Test
  void aMapIsFoundByItsKeysValuesAndEntries() {
    tables.create("id int PRIMARY KEY, m frozen<map<text, int>>");
    Index[] indexes =
        Stream.of(keys("m"), elements("m"), entries("m"))
            .map(part -> Index.named(part.selector().name()).on(part).dynamic().build())
            .toArray(Index[]::new);
    IndexedTable<EntityRow> rows = tables.open(EntityRow.class, indexes);
    rows.update(0).set("m", Map.of("a", 1, "b", 2)).execute();
    rows.update(1).set("m", Map.of("b", 1)).execute();

    assertThat(ids(rows, where("m").containsKey("a"))).containsExactly(0);
    assertThat(ids(rows, where("m").contains(1))).containsExactly(0, 1);
    assertThat(ids(rows, where("m").containsEntry("b", 1))).containsExactly(1);
  }

  private static Index on(String path) {
    return Index.named("by_" + path.replace('.', '_')).on(path).dynamic().build();
  }

  /** Rows that partial updates alone have created, with their positions as ids. */
  private IndexedTable<EntityRow> holding(String type, Index index, Object... values) {
    tables.create("id int PRIMARY KEY, v " + type);
    IndexedTable<EntityRow> rows = tables.open(EntityRow.class, index);
    IntStream.range(0, values.length).forEach(id -> rows.update(id).set("v", values[id]).execute());
    rows.flush();
    return rows;
  }

  private static List<Object> ids(IndexedTable<EntityRow> rows, Condition condition) {
    return ids(rows.find(condition));
  }

  private static List<Object> ids(Find<EntityRow> find) {
    return find.stream().map(row -> row.get("id")).toList();
  }
}
