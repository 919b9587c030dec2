package io.widerow.it.collection;

import static io.widerow.index.KeyPart.desc;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.collect.Lists;
import io.widerow.Widerow;
import io.widerow.collection.IndexedCollections;
import io.widerow.collection.Item;
import io.widerow.collection.ItemCollection;
import io.widerow.config.Options;
import io.widerow.config.WiderowListener;
import io.widerow.error.SchemaException;
import io.widerow.it.support.Pages;
import io.widerow.it.support.TestKeyspace;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two clients race random writes on a few items; searches must then equal a scan of the items. */
class CollectionsContractIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  private static final List<String> IDS =
      IntStream.range(0, 12).mapToObj("i%02d"::formatted).toList();
  private static final List<String> OWNERS = List.of("x", "y", "z");
  private static final List<String> PROPERTIES = List.of("a", "b", "c");

  private final Random random = new Random(11);

  @ParameterizedTest
  @CsvSource({"1, false", "3, false", "2, true"})
  void searchesEqualAScanAfterRacingWritesAndNothingOutlivesTheItems(int shards, boolean covering) {
    String table = "items" + shards;
    try (IndexedCollections one = open(table, shards, covering);
        IndexedCollections other = open(table, shards, covering)) {
      for (int round = 0; round < 8; round++) {
        CompletableFuture.allOf(
                IntStream.range(0, 40)
                    .mapToObj(i -> write(i % 2 == 0 ? one : other).toCompletableFuture())
                    .toArray(CompletableFuture<?>[]::new))
            .join();
        OWNERS.forEach(owner -> compare(one, owner));
        // Lone writes leave confirmed rows, which the next ones have to invalidate.
        for (int i = 0; i < 6; i++) {
          write(one).toCompletableFuture().join();
        }
        compare(other, pick(OWNERS));
      }
      other.flush();
      IDS.forEach(one::delete);
      one.flush();
      other.flush();
      for (String index : List.of("members", "properties")) {
        assertThat(keyspace.session().execute("SELECT key FROM " + table + "_idx_" + index).all())
            .isEmpty();
      }
    }
  }

  private static IndexedCollections open(String table, int shards, boolean covering) {
    Widerow widerow = Widerow.on(keyspace.session());
    return covering
        ? widerow.coveringCollections(keyspace.name(), table, shards)
        : widerow.collections(keyspace.name(), table, shards);
  }

  @Test
  void aCoveredSearchReadsNoItemAndShowsEveryLaterChange() {
    AtomicInteger itemReads = new AtomicInteger();
    WiderowListener listener =
        new WiderowListener() {
          @Override
          public void onRowsRead(
              String table, String index, int confirmed, int checked, int stale) {
            itemReads.addAndGet(checked + stale);
          }
        };
    try (IndexedCollections items =
        Widerow.on(keyspace.session(), Options.builder().listener(listener).build())
            .coveringCollections(keyspace.name(), "covered", 1)) {
      ItemCollection shelf = items.collection("shop", "shelf");
      shelf.put("lamp", JsonNodeFactory.instance.objectNode().put("cm", 40).put("note", "a \"b\""));
      items.set("lamp", "colour", "red");
      items.flush();
      List<Item> lamp = List.of(items.get("lamp").orElseThrow());

      assertThat(lamp.get(0).document().toString())
          .isEqualTo("{\"cm\":40,\"colour\":\"red\",\"note\":\"a \\\"b\\\"\"}");
      assertThat(shelf.find(where("cm").atLeast(30)).list()).isEqualTo(lamp);
      assertThat(shelf.find(where("colour").is("red")).list()).isEqualTo(lamp);
      assertThat(shelf.members().list()).isEqualTo(lamp);
      // Cassandra 4 does not tell a collection's TTL, so there each search checks its row.
      assertThat(itemReads).hasValue(keyspace.serverMajorVersion() < 5 ? 3 : 0);
      assertThat(items.maintenance().verify().isClean()).isTrue();
    }
    assertThatThrownBy(() -> open("covered", 1, false))
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining("covering was");
  }

  private CompletionStage<Void> write(IndexedCollections items) {
    String id = pick(IDS);
    ItemCollection collection = items.collection(pick(OWNERS), "all");
    return switch (random.nextInt(12)) {
      case 0 -> items.deleteAsync(id);
      case 1 -> items.unsetAsync(id, pick(PROPERTIES));
      case 2, 3 -> collection.removeAsync(id);
      case 4, 5, 6 -> collection.addAsync(id);
      case 7 ->
          items.putAsync(
              id,
              JsonNodeFactory.instance
                  .objectNode()
                  .put("a", random.nextInt(6))
                  .put("c", random.nextInt(6)));
      case 8 -> items.setAsync(id, pick(PROPERTIES), List.of(random.nextInt(6), random.nextInt(6)));
      default -> items.setAsync(id, pick(PROPERTIES), random.nextInt(6));
    };
  }

  private void compare(IndexedCollections items, String owner) {
    ItemCollection collection = items.collection(owner, "all");
    List<Item> scan =
        IDS.stream().filter(collection::contains).map(id -> items.get(id).orElseThrow()).toList();
    int low = random.nextInt(5);
    int size = 1 + random.nextInt(4);
    assertThat(Pages.all(collection.members(), size)).isEqualTo(scan);
    assertThat(collection.find(where("a").is(low)).count())
        .isEqualTo(scan.stream().filter(item -> values(item, "a").anyMatch(a -> a == low)).count());
    assertThat(collection.members().totals("b").sum())
        .isEqualByComparingTo("" + scan.stream().flatMapToInt(item -> values(item, "b")).sum());
    assertThat(Pages.all(collection.find(where("a").atLeast(low)), size))
        .isEqualTo(
            scan.stream()
                .filter(item -> values(item, "a").anyMatch(value -> value >= low))
                .sorted(
                    Comparator.comparingInt(
                        item ->
                            values(item, "a").filter(value -> value >= low).min().orElseThrow()))
                .toList());
    assertThat(Pages.all(collection.members().orderBy(desc("b")), size))
        .isEqualTo(
            Lists.reverse(
                scan.stream()
                    .filter(item -> item.document().has("b"))
                    .sorted(Comparator.comparingInt(item -> values(item, "b").max().orElseThrow()))
                    .toList()));
    assertThat(Pages.all(collection.find(where("a").is(low).or(where("c").in(low, 5))), size))
        .isEqualTo(
            scan.stream()
                .filter(
                    item ->
                        values(item, "a").anyMatch(value -> value == low)
                            || values(item, "c").anyMatch(value -> value == low || value == 5))
                .toList());
    assertThat(Pages.all(collection.find(where("a").is(low).and(where("c").lessThan(3))), size))
        .isEqualTo(
            scan.stream()
                .filter(
                    item ->
                        values(item, "a").anyMatch(value -> value == low)
                            && values(item, "c").anyMatch(value -> value < 3))
                .toList());
  }

  private static IntStream values(Item item, String property) {
    JsonNode value = item.document().path(property);
    return value.isNumber()
        ? IntStream.of(value.asInt())
        : value.valueStream().mapToInt(JsonNode::asInt);
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
