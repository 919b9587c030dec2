package io.widerow.collection;

import com.fasterxml.jackson.databind.JsonNode;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Change;
import io.widerow.query.Condition;
import io.widerow.query.Find;
import java.util.List;
import java.util.concurrent.CompletionStage;

/**
 * The items of one container. Thread-safe and cheap to make; it needs no creating or dropping.
 * {@link IndexedCollections} has an example, and gives the failures and limits. Each write here
 * rewrites the index rows of all the item's values, in all its containers.
 */
public final class ItemCollection {
  private final ItemTable items;
  private final Container container;

  ItemCollection(ItemTable items, Container container) {
    this.items = items;
    this.container = container;
  }

  /**
   * Makes the item a member, and its present and future properties searchable here.
   *
   * @param id the item's id; an item that does not exist is created with no properties
   */
  public void add(String id) {
    Futures.await(() -> addAsync(id));
  }

  /**
   * Does {@link #add} without blocking.
   *
   * @param id the item's id
   * @return a stage that completes when searches see the write
   */
  public CompletionStage<Void> addAsync(String id) {
    return items.apply(
        Change.Kind.UPDATE, id, () -> List.of(items.membership(Change.Operation.ADD, container)));
  }

  /**
   * Replaces the item's document and adds it, in one write.
   *
   * @param id the item's id
   * @param document a JSON object, which the item's other containers see too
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
        Change.Kind.UPDATE,
        id,
        () ->
            List.of(
                items.write(Change.Operation.SET, document),
                items.membership(Change.Operation.ADD, container)));
  }

  /**
   * Takes an item out of this container. The item itself, and its other memberships, stay.
   *
   * @param id the item's id
   */
  public void remove(String id) {
    Futures.await(() -> removeAsync(id));
  }

  /**
   * Does {@link #remove} without blocking.
   *
   * @param id the item's id
   * @return a stage that completes when searches here no longer find the item
   */
  public CompletionStage<Void> removeAsync(String id) {
    return items.apply(
        Change.Kind.UPDATE,
        id,
        () -> List.of(items.membership(Change.Operation.REMOVE, container)));
  }

  /**
   * Tests membership, in one request.
   *
   * @param id the item's id
   * @return whether the item is in this container
   */
  public boolean contains(String id) {
    return Futures.await(() -> items.containersOf(id)).contains(container);
  }

  /**
   * Starts a query of all the members. Ordered by a property, it leaves out those that have no
   * value for it.
   *
   * @return the query, in order of id
   */
  public Find<Item> members() {
    return find(Condition.all());
  }

  /**
   * Starts a search of the members, which reads index rows and, without covering, their items. An
   * array matches if any of its elements does. Values sort as null, false, true, numbers, text,
   * bytes.
   *
   * @param condition on properties, nested ones by a dotted path
   * @return the query, which can be ordered by one property
   */
  public Find<Item> find(Condition condition) {
    return items.find(container, condition);
  }
}
