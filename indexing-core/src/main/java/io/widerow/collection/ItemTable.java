package io.widerow.collection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.widerow.config.Options;
import io.widerow.error.InvalidInputException;
import io.widerow.index.Index;
import io.widerow.index.KeyPart;
import io.widerow.index.Layout;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.Ddl;
import io.widerow.internal.cql.HelperTable;
import io.widerow.internal.engine.Engine;
import io.widerow.internal.engine.PreparedFind;
import io.widerow.internal.engine.TableOpener;
import io.widerow.internal.engine.WriteSettings;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.Decoders;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.Mapping;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.Documents;
import io.widerow.internal.index.Field;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.key.Serialized;
import io.widerow.query.Condition;
import io.widerow.query.Expression;
import io.widerow.query.Find;
import io.widerow.query.Query;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Items as entities of the engine: their columns, their two indexes, and the changes to them. */
final class ItemTable {
  private static final String PROPERTIES = "properties";
  private static final String CONTAINERS = "containers";
  private static final int MAX_NAME_BYTES = 512;
  // Leaves room in a row's key for the container and the id.
  private static final int MAX_LEAF_BYTES = 60_000;

  private record Membership(Set<Container> containers) {}

  private final Engine engine;
  private final WriteSettings settings;
  private final TableShape shape;
  private final Column properties;
  private final Column containers;
  private final Field leaves;
  private final Set<Column> contents;
  private final Mapping<Membership> membership;

  private ItemTable(Engine engine, WriteSettings settings) {
    this.settings = settings;
    this.engine = engine;
    shape = engine.shape();
    properties = shape.column(PROPERTIES);
    containers = shape.column(CONTAINERS);
    leaves = new Field(shape, KeyPart.properties(PROPERTIES));
    contents = ImmutableSet.of(shape.primaryKey().get(0), properties);
    membership = Mapping.of(shape, Membership.class);
  }

  /** Creates or validates the table and its indexes. Blocks. */
  static ItemTable open(
      CqlSession session,
      Options options,
      LongSupplier timestamps,
      String keyspace,
      String table,
      int shards,
      boolean covering) {
    List<Index> indexes = indexes(shards, covering);
    new Ddl(session, Environment.system(options.clock()), keyspace, options.createsTables())
        .ensure(
            List.of(new HelperTable(table, HelperTable.Kind.ITEMS)),
            HelperTable.DEFAULT_GC_GRACE_SECONDS);
    return new ItemTable(
        new TableOpener(session, options, timestamps, keyspace, table).open(indexes),
        WriteSettings.DEFAULTS);
  }

  ItemTable withTtl(Duration ttl) {
    return new ItemTable(engine, settings.withTtl(ttl));
  }

  private static List<Index> indexes(int shards, boolean covering) {
    KeyPart container = KeyPart.elements(CONTAINERS);
    Layout layout = Layout.ranges().sharded(shards);
    return Stream.of(
            Index.named("members").partitionBy(container),
            Index.named("properties").partitionBy(container).on(KeyPart.properties(PROPERTIES)))
        .map(index -> (covering ? index.coveringAll() : index).layout(layout).build())
        .toList();
  }

  static void checkName(String what, String name) {
    if (name.isEmpty() || name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
      throw new InvalidInputException(
          what + " must be from 1 to " + MAX_NAME_BYTES + " bytes long");
    }
  }

  Engine engine() {
    return engine;
  }

  EntityKey key(String id) {
    checkName("An item's id", id);
    return shape.key(id);
  }

  /** SET replaces the document, and ADD the properties that it has. */
  Change.Edit write(Change.Operation operation, JsonNode document) {
    ByteBuffer stored = shape.encode(properties, Documents.write(document));
    Cells cells = new Cells(shape);
    cells.set(properties, stored);
    // Now, and not when the item first joins a container and its keys are written.
    if (leaves.keys(cells, Lanes.ALL).stream().anyMatch(key -> key.length() > MAX_LEAF_BYTES)) {
      throw new InvalidInputException(
          "A value in a document may take " + MAX_LEAF_BYTES + " bytes with its path");
    }
    return new Change.Edit(properties, operation, stored);
  }

  Change.Edit unset(String property) {
    return new Change.Edit(
        properties,
        Change.Operation.REMOVE,
        shape.values().encode(PROPERTIES, DataTypes.setOf(DataTypes.TEXT), Set.of(property)));
  }

  Change.Edit membership(Change.Operation operation, Container container) {
    return new Change.Edit(containers, operation, shape.encode(containers, Set.of(container)));
  }

  CompletableFuture<Void> apply(Change.Kind kind, String id, Supplier<List<Change.Edit>> edits) {
    return Futures.call(
        () ->
            engine.write(
                new Change(kind, key(id), edits.get(), settings.ttlOn(engine.shape())), settings));
  }

  CompletableFuture<Optional<Item>> get(String id) {
    return Futures.call(() -> engine.get(key(id), contents))
        .thenApply(state -> state.exists() ? Optional.of(item(state.cells())) : Optional.empty());
  }

  CompletableFuture<Set<Container>> containersOf(String id) {
    return Futures.call(() -> engine.get(key(id), membership.columns()))
        .thenApply(state -> membership.read(state.cells()).containers());
  }

  Find<Item> find(Container container, Condition condition) {
    return PreparedFind.of(
        engine, query -> within(container, query), contents, this::item, Query.of(condition));
  }

  private Item item(Cells cells) {
    ObjectNode document = JsonNodeFactory.instance.objectNode();
    List<@Nullable ByteBuffer> entries = Serialized.split(properties.type(), cells.get(properties));
    for (int i = 0; i < entries.size(); i += 2) {
      document.set(text(entries.get(i)), Documents.read(text(entries.get(i + 1))));
    }
    return new Item(text(cells.get(shape.primaryKey().get(0))), document);
  }

  private static String text(@Nullable ByteBuffer value) {
    return requireNonNull(Decoders.text(value));
  }

  private static Query within(Container container, Query query) {
    if (query.order().size() > 1) {
      throw new InvalidInputException("Items can be ordered by one property");
    }
    Condition condition =
        Condition.where(CONTAINERS).contains(container).and(onProperties(query.condition()));
    List<KeyPart> order = new ArrayList<>();
    for (Expression part : query.order()) {
      // Last, so that a narrower condition of the caller's on the same property is the one scanned.
      condition = condition.and(Condition.where(property(part)).isNotNull());
      order.add(part.isDescending() ? property(part).descending() : property(part));
    }
    return new Query(condition, order, query.isReversed(), query.index());
  }

  private static Condition onProperties(Condition condition) {
    if (condition instanceof Condition.Comparison comparison) {
      return new Condition.Comparison(
          property(comparison.subject()), true, comparison.operator(), comparison.values());
    }
    if (condition instanceof Condition.Not not) {
      return Condition.not(onProperties(not.negated()));
    }
    Condition.Group group = (Condition.Group) condition;
    return new Condition.Group(
        group.needsAll(), Lists.transform(group.members(), ItemTable::onProperties));
  }

  /** The elements of an array are values of its property, so contains() is is(). */
  private static KeyPart property(Expression part) {
    if (part.ignoresCase()
        || part.ignoresAccents()
        || (part.selector() != KeyPart.Selector.VALUE
            && part.selector() != KeyPart.Selector.ELEMENTS)) {
      throw new InvalidInputException(
          "Property " + part.path() + " can be searched by exact value, range or prefix only");
    }
    return KeyPart.property(PROPERTIES, part.path());
  }
}
