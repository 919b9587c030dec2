package io.widerow.collection;

import com.datastax.oss.driver.api.core.CqlSession;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.widerow.config.Options;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Change;
import io.widerow.internal.index.Documents;
import io.widerow.maintenance.Maintenance;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Schemaless JSON items that belong to containers' collections, or are linked by named connections,
 * and can be searched within each by any property. Thread-safe; open it once and share it. Methods
 * block, fail and pair with their {@code Async} twins as those of an indexed table do.
 */
public final class IndexedCollections implements AutoCloseable {
  private final ItemTable items;

  /** Applications call {@code Widerow.collections}. */
  public IndexedCollections(
      CqlSession session,
      Options options,
      LongSupplier timestamps,
      String keyspace,
      String table,
      int shards) {
    this(ItemTable.open(session, options, timestamps, keyspace, table, shards));
  }

  private IndexedCollections(ItemTable items) {
    this.items = items;
  }

  public IndexedCollections withTtl(Duration ttl) {
    return new IndexedCollections(items.withTtl(ttl));
  }

  public Maintenance maintenance() {
    return items.engine().maintenance();
  }

  /** The collection {@code name} of {@code owner}, which may be an item's id or any other text. */
  public ItemCollection collection(String owner, String name) {
    return new ItemCollection(items, new Container(owner, name, false));
  }

  /** The items that {@code from} is connected to by {@code name}; adding one connects it. */
  public ItemCollection connections(String from, String name) {
    return new ItemCollection(items, new Container(from, name, true));
  }

  /** The other way: the ids that are connected to {@code to} by {@code name}, in order. */
  public List<String> connectedTo(String to, String name) {
    return containersOf(to).stream()
        .filter(container -> container.isConnection() && container.name().equals(name))
        .map(Container::owner)
        .toList();
  }

  /** The collections that the item is in, and the connections that lead to it. One request. */
  public Set<Container> containersOf(String id) {
    return Futures.await(() -> containersOfAsync(id));
  }

  public CompletionStage<Set<Container>> containersOfAsync(String id) {
    return items.containersOf(id);
  }

  /** Replaces the item's whole document, in every container that it is in. */
  public void put(String id, JsonNode document) {
    Futures.await(() -> putAsync(id, document));
  }

  public CompletionStage<Void> putAsync(String id, JsonNode document) {
    return items.apply(
        Change.Kind.SAVE, id, () -> List.of(items.write(Change.Operation.SET, document)));
  }

  /** Sets one top-level property to a scalar, bytes, a list, a map or a Jackson tree. */
  public void set(String id, String property, @Nullable Object value) {
    Futures.await(() -> setAsync(id, property, value));
  }

  public CompletionStage<Void> setAsync(String id, String property, @Nullable Object value) {
    return items.apply(
        Change.Kind.UPDATE,
        id,
        () ->
            List.of(
                items.write(
                    Change.Operation.ADD,
                    JsonNodeFactory.instance.objectNode().set(property, Documents.of(value)))));
  }

  /** Removes one top-level property. */
  public void unset(String id, String property) {
    Futures.await(() -> unsetAsync(id, property));
  }

  public CompletionStage<Void> unsetAsync(String id, String property) {
    return items.apply(Change.Kind.UPDATE, id, () -> List.of(items.unset(property)));
  }

  public Optional<Item> get(String id) {
    return Futures.await(() -> getAsync(id));
  }

  public CompletionStage<Optional<Item>> getAsync(String id) {
    return items.get(id);
  }

  /** Deletes the item, and so its memberships. Collections and connections that it owns stay. */
  public void delete(String id) {
    Futures.await(() -> deleteAsync(id));
  }

  public CompletionStage<Void> deleteAsync(String id) {
    return items.apply(Change.Kind.DELETE, id, List::of);
  }

  /** Waits for the writes started so far, and for their clean-up. */
  public void flush() {
    Futures.await(() -> items.engine().flush());
  }

  @Override
  public void close() {
    items.engine().close();
  }
}
