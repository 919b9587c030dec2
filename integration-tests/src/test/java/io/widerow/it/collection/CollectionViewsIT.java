package io.widerow.it.collection;

import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.widerow.Widerow;
import io.widerow.collection.IndexedCollections;
import io.widerow.collection.Item;
import io.widerow.collection.WideRows;
import io.widerow.config.Options;
import io.widerow.config.WiderowListener;
import io.widerow.it.support.Eventually;
import io.widerow.it.support.TestKeyspace;
import io.widerow.maintenance.IndexInfo;
import io.widerow.query.Find;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Single members of wide rows, and the TTLs and maintenance of indexed collections. */
class CollectionViewsIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  @Test
  void oneMemberOfAWideRowIsReadWithItsValueAndReported() {
    List<WiderowListener.Operation> operations = new CopyOnWriteArrayList<>();
    WiderowListener listener =
        new WiderowListener() {
          @Override
          public void onOperation(
              String table, Operation operation, long nanos, boolean succeeded) {
            operations.add(operation);
          }
        };
    WideRows<String, String> notes =
        Widerow.on(keyspace.session(), Options.builder().listener(listener).build())
            .wideRows(keyspace.name(), "notes")
            .open(String.class, String.class);
    String large = "x".repeat(100_000);
    notes.add("ana", "large", large);
    notes.add("ana", "bare");

    assertThat(notes.get("ana", "large")).contains(new WideRows.Entry<>("large", large));
    assertThat(notes.get("ana", "bare")).contains(new WideRows.Entry<>("bare", null));
    notes.remove("ana", "bare");
    assertThat(notes.get("ana", "bare")).isEmpty();
    assertThat(operations)
        .map(Enum::name)
        .containsExactly("SAVE", "SAVE", "GET", "GET", "DELETE", "GET");
  }

  @Test
  void anItemWithATtlLeavesItsCollectionAndMaintenanceFindsNothingAmiss() {
    try (IndexedCollections items =
        Widerow.on(keyspace.session()).collections(keyspace.name(), "items")) {
      ObjectNode lamp = JsonNodeFactory.instance.objectNode().put("kind", "lamp");
      items.collection("ana", "cart").put("kept", lamp);
      items.withTtl(Duration.ofSeconds(3)).collection("ana", "cart").put("brief", lamp);
      Find<String> lamps =
          items.collection("ana", "cart").find(where("kind").is("lamp")).map(Item::id);

      assertThat(lamps.list()).containsExactly("brief", "kept");
      Eventually.holds("the expiry", () -> lamps.list().equals(List.of("kept")));
      items.flush();
      assertThat(items.maintenance().list())
          .map(IndexInfo::name)
          .containsExactly("members", "properties");
      assertThat(items.maintenance().verify().isClean()).isTrue();
    }
  }
}
