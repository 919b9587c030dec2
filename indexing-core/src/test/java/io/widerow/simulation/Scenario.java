package io.widerow.simulation;

import static io.widerow.index.KeyPart.desc;
import static io.widerow.index.KeyPart.elements;
import static io.widerow.query.Condition.where;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.index.KeyPart;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.entity.Values;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Field;
import io.widerow.internal.index.Filter;
import io.widerow.internal.index.IndexOrigin;
import io.widerow.query.Condition;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** A table, its indexes, and the queries to ask of them. */
@SuppressWarnings("ImmutableEnumChecker")
enum Scenario {
  BLIND("a", List.of(Index.named("by_a").on("a")), where("a").in(1, 2, 3), where("a").is(1)),
  COMPOSITE(
      "a b",
      List.of(Index.named("by_a_b").partitionBy("a").orderBy(desc("b"))),
      where("a").in(1, 2, 3),
      where("a").is(1).and(where("b").atLeast(2))),
  COVERING(
      "a b",
      List.of(Index.named("by_a").on("a").covering("b")),
      where("a").in(1, 2, 3),
      where("a").is(1)),
  COVERING_COMPOSITE(
      "a b", List.of(Index.named("by_a_b").on("a", "b").coveringKeys()), where("a").atLeast(1)),
  THREE_KEY_COLUMNS(
      "a b c",
      List.of(Index.named("by_a_b_c").partitionBy("a").orderBy("b", "c").coveringKeys()),
      where("a").in(1, 2, 3)),
  TWO_COVERING(
      "a b c",
      List.of(
          Index.named("by_a").on("a").covering("b"),
          Index.named("by_b_c").partitionBy("b").orderBy("c").covering("a")),
      where("a").in(1, 2, 3)),
  ELEMENTS_LAST(
      "a tags",
      List.of(Index.named("by_a_tag").partitionBy("a").on(elements("tags"))),
      where("a").in(1, 2, 3).and(where("tags").contains(1))),
  CONDITIONAL(
      "a b",
      List.of(Index.named("by_a").on("a").onlyWhere(where("b").in(1, 2)).covering("b")),
      where("a").in(1, 2, 3).and(where("b").in(1, 2))),
  ELEMENTS(
      "tags b",
      List.of(Index.named("by_tag").on(elements("tags")).covering("b")),
      where("tags").containsAny(1, 2, 3),
      where("tags").contains(1)),
  SEVERAL_INDEXES(
      "a b tags",
      List.of(
          Index.named("by_a").on("a"),
          Index.named("by_b").on("b").covering("a"),
          Index.named("by_tag").on(elements("tags"))),
      where("a").is(1).or(where("b").is(2)),
      where("b").in(1, 2, 3),
      where("tags").contains(2)),
  LED_BY_PRIMARY_KEY(
      "a note",
      List.of(Index.named("by_id_a").on("id", "a").coveringKeys()),
      where("id").atLeast(1)),
  DOCUMENT(
      "tags properties",
      List.of(
          Index.named("by_property")
              .partitionBy(elements("tags"))
              .on(KeyPart.properties("properties"))),
      where("tags").contains(1).and(where(KeyPart.property("properties", "p1")).atLeast(1)),
      where("tags").contains(2).and(where(KeyPart.property("properties", "p2")).is(1))),
  UNIQUE("a", List.of(Index.named("by_a").on("a").unique()), where("a").in(1, 2, 3)),
  SEVERAL_UNIQUE_VALUES(
      "a b",
      List.of(
          Index.named("by_a").on("a").unique(), Index.named("by_b").on("b").unique().covering("a")),
      where("b").in(1, 2, 3));

  static final int GC_GRACE_SECONDS = 100_000;

  /** A query, the columns that it asks for, and the same condition as a test of one entity. */
  record Search(Condition condition, Set<Column> columns, Filter filter) {}

  final TableShape shape;
  final List<Column> columns;
  final List<BoundIndex> indexes;
  private final List<Index> definitions;
  final List<Search> searches = new ArrayList<>();
  final List<EntityKey> keys;

  Scenario(String columnNames, List<Index.Builder> definitions, Condition... conditions) {
    List<Column> all = new ArrayList<>();
    all.add(new Column("id", DataTypes.INT, Column.Kind.PARTITION_KEY, 0));
    for (String name : columnNames.split(" ", -1)) {
      all.add(new Column(name, typeOf(name), Column.Kind.REGULAR, all.size()));
    }
    shape =
        new TableShape(
            "simulated", "things", all, GC_GRACE_SECONDS, 0, new Values(CodecRegistry.DEFAULT));
    columns = shape.regularColumns();
    this.definitions = List.copyOf(Lists.transform(definitions, Index.Builder::build));
    indexes = bind(Long.MIN_VALUE);
    Set<Column> covered =
        indexes.stream()
            .filter(BoundIndex::isCovering)
            .map(BoundIndex::covered)
            .findFirst()
            .orElse(new LinkedHashSet<>(all));
    for (Condition condition : conditions) {
      searches.add(
          new Search(
              condition,
              covered,
              Filter.of(condition, comparison -> new Field(shape, comparison.subject()))));
    }
    keys = IntStream.rangeClosed(1, isUnique() ? 3 : 2).mapToObj(id -> shape.key(id)).toList();
  }

  /** The indexes, as added after writes up to {@code initialFloor}. */
  List<BoundIndex> bind(long initialFloor) {
    List<BoundIndex> bound = new ArrayList<>();
    for (Index index : definitions) {
      bound.add(
          new BoundIndex(
              shape,
              bound.size() + 1,
              index.name(),
              index,
              IndexState.READY,
              BoundIndex.coveredColumns(shape, index),
              new IndexOrigin(0, initialFloor, IndexOrigin.BEFORE_ANY_WRITE.unicode())));
    }
    return bound;
  }

  private static DataType typeOf(String column) {
    return switch (column) {
      case "tags" -> DataTypes.setOf(DataTypes.INT);
      case "properties" -> DataTypes.mapOf(DataTypes.TEXT, DataTypes.TEXT);
      default -> DataTypes.INT;
    };
  }

  boolean isUnique() {
    return indexes.get(0).definition().isUnique();
  }

  /** Whether the first search meets every row of every index. */
  boolean readsEveryRowFirst() {
    return indexes.size() == 1 && this != DOCUMENT && this != ELEMENTS_LAST;
  }

  BoundIndex indexIn(String table) {
    return Iterables.find(indexes, index -> index.table().equals(table));
  }
}
