package io.widerow.it.collection;

import static io.widerow.index.KeyPart.desc;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.collect.Lists;
import io.widerow.Widerow;
import io.widerow.collection.IndexedCollections;
import io.widerow.collection.Item;
import io.widerow.collection.ItemCollection;
import io.widerow.it.support.Pages;
import io.widerow.it.support.TestKeyspace;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two clients race random writes on a few items; searches must then equal a scan of the items. */
class CollectionsContractIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  private static final List<String> IDS =
      IntStream.range(0, 12).mapToObj("i%02d"::formatted).toList();
  private static final List<String> OWNERS = List.of("x", "y", "z");
  private static final List<String> PROPERTIES = List.of("a", "b", "c");

  private final Random random = new Random(11);

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void searchesEqualAScanAfterRacingWritesAndNothingOutlivesTheItems(int shards) {
    String table = "items" + shards;
    try (IndexedCollections one =
            Widerow.on(keyspace.session()).collections(keyspace.name(), table, shards);
        IndexedCollections other =
            Widerow.on(keyspace.session()).collections(keyspace.name(), table, shards)) {
      for (int round = 0; round < 12; round++) {
        CompletableFuture.allOf(
                IntStream.range(0, 40)
                    .mapToObj(i -> write(i % 2 == 0 ? one : other).toCompletableFuture())
                    .toArray(CompletableFuture<?>[]::new))
            .join();
        OWNERS.forEach(owner -> compare(one, owner));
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
