package io.widerow.collection;

import com.fasterxml.jackson.databind.JsonNode;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Change;
import io.widerow.query.Condition;
import io.widerow.query.Find;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** The items of one container. Thread-safe and cheap to make; it needs no creating or dropping. */
public final class ItemCollection {
  private final ItemTable items;
  private final Container container;

  ItemCollection(ItemTable items, Container container) {
    this.items = items;
    this.container = container;
  }

  /** Makes the item a member, and its present and future properties searchable here. */
  public void add(String id) {
    Futures.await(() -> addAsync(id));
  }

  public CompletionStage<Void> addAsync(String id) {
    return items.apply(
        Change.Kind.UPDATE, id, () -> List.of(items.membership(Change.Operation.ADD, container)));
  }

  /** Replaces the item's document and adds it, in one write. */
  public void put(String id, JsonNode document) {
    Futures.await(() -> putAsync(id, document));
  }

  public CompletionStage<Void> putAsync(String id, JsonNode document) {
    return items.apply(
        Change.Kind.UPDATE,
        id,
        () ->
            List.of(
                items.write(Change.Operation.SET, document),
                items.membership(Change.Operation.ADD, container)));
  }

  /** The item itself, and its other memberships, stay. */
  public void remove(String id) {
    Futures.await(() -> removeAsync(id));
  }

  public CompletionStage<Void> removeAsync(String id) {
    return items.apply(
        Change.Kind.UPDATE,
        id,
        () -> List.of(items.membership(Change.Operation.REMOVE, container)));
  }

  public boolean contains(String id) {
    return Futures.await(() -> items.containersOf(id)).contains(container);
  }

  /** In order of id. Ordered by a property, it leaves out the items that have no value for it. */
  public Find<Item> members() {
    return find(Condition.all());
  }

  /**
   * Conditions and orders name properties, nested ones by a dotted path. An array matches if any of
   * its elements does. Values sort as null, false, true, numbers, text, bytes.
   */
  public Find<Item> find(Condition condition) {
    return items.find(container, condition);
  }
}
