package io.widerow.it.collection;

import static io.widerow.index.KeyPart.desc;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.widerow.Widerow;
import io.widerow.collection.IndexedCollections;
import io.widerow.collection.Item;
import io.widerow.collection.ItemCollection;
import io.widerow.error.InvalidInputException;
import io.widerow.it.support.SentRequest;
import io.widerow.it.support.TestKeyspace;
import io.widerow.query.Find;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class IndexedCollectionsIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  private static final ObjectMapper JSON = new ObjectMapper();
  private static IndexedCollections items;

  @BeforeAll
  static void open() {
    items = Widerow.on(keyspace.session()).collections(keyspace.name(), "items");
  }

  @AfterAll
  static void close() {
    items.close();
  }

  static List<String> ids(Find<Item> query) {
    return query.stream().map(Item::id).toList();
  }

  private static JsonNode json(String text) throws IOException {
    return JSON.readTree(text.replace('\'', '"'));
  }

  private static void setEach(String property, Object... values) {
    for (int i = 0; i < values.length; i++) {
      items.set("e" + (i + 1), property, values[i]);
    }
  }

  @Test
  void employeesAreFoundByNameHeightBytesAndLocation() {
    ItemCollection employees = items.collection("company", "employees");
    List.of("e1", "e2", "e3").forEach(employees::add);
    assertThat(ids(employees.members())).containsExactly("e1", "e2", "e3");

    setEach("name", "bob", "fred", "bill");
    assertThat(ids(employees.find(where("name").is("fred")))).containsExactly("e2");
    items.set("e2", "name", "steve");
    assertThat(ids(employees.find(where("name").is("fred")))).isEmpty();
    assertThat(ids(employees.find(where("name").between("bill", "c")))).containsExactly("e3", "e1");

    setEach("height", 5L, 6L, 7L);
    assertThat(ids(employees.find(where("height").is(6)))).containsExactly("e2");
    assertThat(ids(employees.find(where("height").between(6, 10)))).containsExactly("e2", "e3");
    items.set("e3", "height", 5L);
    assertThat(ids(employees.find(where("height").between(6, 10)))).containsExactly("e2");

    setEach("bytes", new byte[] {1, 2, 3}, new byte[] {1, 2, 4}, new byte[] {1, 2, 5});
    assertThat(ids(employees.find(where("bytes").is(new byte[] {1, 2, 4})))).containsExactly("e2");
    assertThat(ids(employees.find(where("bytes").between(new byte[] {1, 2, 4}, new byte[] {10}))))
        .containsExactly("e2", "e3");

    setEach("location", "san francisco", "san diego", "santa clara");
    assertThat(ids(employees.find(where("location").between("san francisco", "san francisco"))))
        .isEmpty();
    assertThat(
            ids(
                employees.find(
                    where("location").betweenInclusive("san francisco", "san francisco"))))
        .containsExactly("e1");
  }

  @Test
  void valuesOfMixedTypesHaveOneOrderAndNumbersCompareByValue() {
    ItemCollection mixed = items.collection("mixed", "all");
    List<Object> values =
        Arrays.asList(
            null,
            false,
            true,
            -1e300,
            6,
            6L,
            6.0,
            6.5,
            new BigInteger("9".repeat(30)),
            "",
            "6",
            new byte[] {0});
    for (int i = 0; i < values.size(); i++) {
      items.set("m%02d".formatted(i), "v", values.get(i));
      mixed.add("m%02d".formatted(i));
    }
    assertThat(ids(mixed.members().orderBy("v"))).hasSize(values.size() - 1).isSorted();
    assertThat(ids(mixed.find(where("v").isNull()))).containsExactly("m00");
    assertThat(ids(mixed.find(where("v").is(new BigDecimal("6.00")))))
        .containsExactly("m04", "m05", "m06");
    assertThat(ids(mixed.find(where("v").greaterThan(6)).orderBy(desc("v"))))
        .containsExactly("m08", "m07");
  }

  @Test
  void aDocumentComesBackAsItWasPutAndIsSearchedAtAnyDepth() throws IOException {
    ItemCollection shelf = items.collection("shop", "shelf");
    JsonNode lamp =
        json(
            "{'tags': ['red', 'rare'], 'size': {'cm': 1.5}, 'parts': [{'n': 1}, {'n': 2}], 'a.b': 1, 'a': {'b': 1}, 'none': null, 'empty': {}}");
    shelf.put("lamp", lamp);
    assertThat(items.get("lamp")).contains(new Item("lamp", (ObjectNode) lamp));
    assertThat(ids(shelf.find(where("tags").startsWith("r")))).containsExactly("lamp");
    assertThat(ids(shelf.find(where("size.cm").is(1.5).and(where("parts.n").contains(2)))))
        .containsExactly("lamp");

    items.unset("lamp", "a");
    items.flush();
    assertThat(ids(shelf.find(where("a.b").is(1)))).containsExactly("lamp");
    items.put("lamp", json("{'tags': ['blue']}"));
    assertThat(ids(shelf.find(where("tags").is("red").or(where("a.b").is(1))))).isEmpty();
    assertThat(ids(shelf.find(where("tags").is("blue")))).containsExactly("lamp");
  }

  @Test
  void connectionsAreWalkedBothWays() throws IOException {
    items.put("book", json("{'year': 1990}"));
    items.connections("reader2", "likes").add("book");
    items.connections("reader1", "likes").add("book");
    items.connections("reader1", "owns").add("book");
    items.collection("reader3", "likes").add("book");
    assertThat(items.connectedTo("book", "likes")).containsExactly("reader1", "reader2");
    assertThat(ids(items.connections("reader1", "likes").find(where("year").atLeast(1990))))
        .containsExactly("book");

    items.connections("reader1", "likes").remove("book");
    assertThat(items.connectedTo("book", "likes")).containsExactly("reader2");
    assertThat(ids(items.connections("reader1", "likes").members())).isEmpty();
    assertThat(items.connections("reader1", "owns").contains("book")).isTrue();
  }

  @Test
  void settingOnePropertyLeavesTheRowsOfTheOthersAlone() {
    ObjectNode wide = JSON.createObjectNode();
    IntStream.range(0, 200).forEach(i -> wide.put("p" + i, i));
    items.collection("wide", "all").put("wide", wide);
    items.flush();
    List<SentRequest> sent =
        keyspace
            .requests()
            .during(
                () -> {
                  items.set("wide", "p7", "seven");
                  items.flush();
                });
    assertThat(
            sent.stream()
                .flatMap(request -> request.cql().stream())
                .filter(cql -> cql.contains("items_idx_")))
        .hasSize(2);
  }

  @Test
  void aDocumentPastALimitIsRefusedWithNothingWritten() {
    ObjectNode deep = JSON.createObjectNode();
    ObjectNode inner = deep;
    for (int i = 0; i < 100_000; i++) {
      inner = inner.putObject("d");
    }
    ObjectNode many = JSON.createObjectNode();
    IntStream.range(0, 20_000).forEach(many.putArray("all")::add);
    ObjectNode big = JSON.createObjectNode();
    IntStream.range(0, 30).forEach(i -> big.put("p" + i, "x".repeat(50_000)));
    Map<String, JsonNode> refused =
        Map.of(
            "levels deep",
            deep,
            "values long",
            many,
            "bytes long",
            big,
            "with its path",
            JSON.createObjectNode().put("p", "x".repeat(61_000)),
            "NaN",
            JSON.createObjectNode().put("p", Double.NaN),
            "JSON object",
            JSON.createArrayNode());
    items.flush();
    List<SentRequest> sent =
        keyspace
            .requests()
            .during(
                () ->
                    refused.forEach(
                        (cause, document) ->
                            assertThatThrownBy(() -> items.put("refused", document))
                                .isInstanceOf(InvalidInputException.class)
                                .hasMessageContaining(cause)));
    assertThat(sent.stream().flatMap(request -> request.cql().stream()))
        .noneMatch(cql -> cql.contains("items"));
  }
}
