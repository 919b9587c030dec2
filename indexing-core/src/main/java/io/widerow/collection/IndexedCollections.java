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
 * Schemaless JSON items that belong to owners' collections, or are linked by named connections, and
 * can be searched within each by any property. Thread-safe; open it once and share it.
 *
 * <pre>{@code
 * try (IndexedCollections items = widerow.collections("app", "items")) {
 *   ItemCollection shelf = items.collection("shop", "shelf");
 *   shelf.add("lamp");
 *   items.set("lamp", "price", 19.5);
 *   List<Item> cheap = shelf.find(where("price").lessThan(20)).list();
 * }
 * }</pre>
 *
 * <p>Methods block and fail as those of {@link io.widerow.IndexedTable} do. An id, an owner and a
 * name each take 1 to 512 bytes. An item has one index row for each of its values in each of its
 * containers, so it suits tens or hundreds of containers, not millions.
 */
public final class IndexedCollections implements AutoCloseable {
  private final ItemTable items;

  /**
   * For Widerow's own use. Applications call {@link io.widerow.Widerow#collections(String,
   * String)}.
   *
   * @param session the session
   * @param options the settings
   * @param timestamps the source of write timestamps
   * @param keyspace the keyspace
   * @param table the table of items
   * @param shards how many partitions each container's index rows are spread over
   * @param covering whether each index row holds a copy of its item
   */
  public IndexedCollections(
      CqlSession session,
      Options options,
      LongSupplier timestamps,
      String keyspace,
      String table,
      int shards,
      boolean covering) {
    this(ItemTable.open(session, options, timestamps, keyspace, table, shards, covering));
  }

  private IndexedCollections(ItemTable items) {
    this.items = items;
  }

  /**
   * Returns a view whose writes expire. The TTL applies to the properties and memberships that each
   * write sets.
   *
   * @param ttl rounded up to seconds; zero means never
   * @return the view
   * @throws io.widerow.error.InvalidInputException if it is negative or over 7,300 days
   */
  public IndexedCollections withTtl(Duration ttl) {
    return new IndexedCollections(items.withTtl(ttl));
  }

  /**
   * {@return the means to verify and repair the two indexes, {@code members} and {@code
   * properties}}
   */
  public Maintenance maintenance() {
    return items.engine().maintenance();
  }

  /**
   * Names a collection. Sends no request.
   *
   * @param owner an item's id, or any other text
   * @param name tells the owner's collections apart
   * @return the collection, which is empty until an item is added
   */
  public ItemCollection collection(String owner, String name) {
    return new ItemCollection(items, new Container(owner, name, false));
  }

  /**
   * Names the items that one item is connected to. Sends no request.
   *
   * @param from an item's id, or any other text
   * @param name the kind of connection, such as {@code "likes"}
   * @return a collection; adding an item to it makes the connection
   */
  public ItemCollection connections(String from, String name) {
    return new ItemCollection(items, new Container(from, name, true));
  }

  /**
   * Follows connections backwards, in one request.
   *
   * @param to an item's id
   * @param name the kind of connection
   * @return the ids that are connected to it, in order
   */
  public List<String> connectedTo(String to, String name) {
    return containersOf(to).stream()
        .filter(container -> container.isConnection() && container.name().equals(name))
        .map(Container::owner)
        .toList();
  }

  /**
   * Reads what an item is in, in one request.
   *
   * @param id the item's id
   * @return its collections and the connections that lead to it; empty if there is no such item
   */
  public Set<Container> containersOf(String id) {
    return Futures.await(() -> containersOfAsync(id));
  }

  /**
   * Does {@link #containersOf} without blocking.
   *
   * @param id the item's id
   * @return a stage of its containers
   */
  public CompletionStage<Set<Container>> containersOfAsync(String id) {
    return items.containersOf(id);
  }

  /**
   * Creates an item or replaces its whole document, in every container that it is in.
   *
   * @param id the item's id
   * @param document a JSON object of at most 32 levels, 10,000 values and 1 MiB
   */
  public void put(String id, JsonNode document) {
    Futures.await(() -> putAsync(id, document));
  }

  /**
   * Does {@link #put} without blocking.
   *
   * @param id the item's id
   * @param document a JSON object
   * @return a stage that completes when searches see the write
   */
  public CompletionStage<Void> putAsync(String id, JsonNode document) {
    return items.apply(
        Change.Kind.SAVE, id, () -> List.of(items.write(Change.Operation.SET, document)));
  }

  /**
   * Sets one top-level property, and creates the item if there is none. Without covering, only that
   * property's index rows are written.
   *
   * @param id the item's id
   * @param property the property's name
   * @param value a scalar, bytes, a list, a map or a Jackson tree; null stores a JSON null
   */
  public void set(String id, String property, @Nullable Object value) {
    Futures.await(() -> setAsync(id, property, value));
  }

  /**
   * Does {@link #set} without blocking.
   *
   * @param id the item's id
   * @param property the property's name
   * @param value its value
   * @return a stage that completes when searches see the write
   */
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

  /**
   * Removes one top-level property, if the item has it.
   *
   * @param id the item's id
   * @param property the property's name
   */
  public void unset(String id, String property) {
    Futures.await(() -> unsetAsync(id, property));
  }

  /**
   * Does {@link #unset} without blocking.
   *
   * @param id the item's id
   * @param property the property's name
   * @return a stage that completes when searches see the write
   */
  public CompletionStage<Void> unsetAsync(String id, String property) {
    return items.apply(Change.Kind.UPDATE, id, () -> List.of(items.unset(property)));
  }

  /**
   * Reads an item, in one request.
   *
   * @param id the item's id
   * @return the item, or empty if there is none
   */
  public Optional<Item> get(String id) {
    return Futures.await(() -> getAsync(id));
  }

  /**
   * Does {@link #get} without blocking.
   *
   * @param id the item's id
   * @return a stage of the item, or of empty
   */
  public CompletionStage<Optional<Item>> getAsync(String id) {
    return items.get(id);
  }

  /**
   * Deletes the item, and so its memberships. Collections and connections that it owns stay.
   *
   * @param id the item's id
   */
  public void delete(String id) {
    Futures.await(() -> deleteAsync(id));
  }

  /**
   * Does {@link #delete} without blocking.
   *
   * @param id the item's id
   * @return a stage that completes when searches no longer find the item
   */
  public CompletionStage<Void> deleteAsync(String id) {
    return items.apply(Change.Kind.DELETE, id, List::of);
  }

  /** Waits for the writes started so far, and for their clean-up. */
  public void flush() {
    Futures.await(() -> items.engine().flush());
  }

  /** Closes the table and its views, as {@link io.widerow.IndexedTable#close} does. */
  @Override
  public void close() {
    items.engine().close();
  }
}
