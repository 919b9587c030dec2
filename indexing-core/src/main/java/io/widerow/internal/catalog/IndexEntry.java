package io.widerow.internal.catalog;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.error.InvalidInputException;
import io.widerow.error.SchemaException;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.index.Layout;
import io.widerow.internal.cql.CatalogTable;
import io.widerow.internal.cql.HelperTable;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexOrigin;
import io.widerow.internal.index.RangeView;
import io.widerow.internal.index.UnicodeKeys;
import io.widerow.internal.index.UnusableIndex;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One version of one index in the catalog.
 *
 * @param table the name of the table that holds its rows
 * @param version 1, and one more for each replacement under the same name
 * @param rank orders indexes from oldest to newest; a replacement keeps its predecessor's
 * @param revision the catalog's revision that added it
 * @param covered the columns of {@code confirmed}, in order; a dropped one keeps its place
 * @param types the CQL type of each column that it reads, when it was added
 * @param replaced the definitions of its earlier versions, which applications may still declare
 * @param origin what was noted when it was added
 * @param baseline the schema when it was added; null in format 1, and until its tables exist
 * @param outOfUse why writers have stopped keeping it, if they have
 */
public record IndexEntry(
    long id,
    Index definition,
    IndexState state,
    String table,
    int version,
    long rank,
    long revision,
    List<String> covered,
    Map<String, String> types,
    List<Index> replaced,
    IndexOrigin origin,
    @Nullable SchemaBaseline baseline,
    @Nullable String outOfUse) {

  private static final ObjectMapper JSON = new ObjectMapper();

  /** The rest of the entry, as one JSON column. */
  record Details(
      String table,
      int version,
      long rank,
      long revision,
      List<String> covered,
      Map<String, String> types,
      List<String> replaced,
      long generation,
      long initialFloor,
      int unicode,
      @Nullable SchemaBaseline baseline,
      @Nullable String outOfUse) {}

  /** A write-only entry. {@code predecessor} is the version that it will replace, if any. */
  @CanIgnoreReturnValue
  static IndexEntry create(
      TableShape shape,
      long id,
      Index definition,
      String table,
      long rank,
      long revision,
      int version,
      long initialFloor,
      @Nullable IndexEntry predecessor) {
    try {
      // Through JSON, so that this client binds exactly what the others will.
      Index stored = Index.fromJson(definition.toJson());
      List<String> covered = BoundIndex.coveredColumns(shape, stored);
      BoundIndex bound = new BoundIndex(shape, id, table, stored, IndexState.WRITE_ONLY, covered);
      List<Index> replaced =
          predecessor == null
              ? List.of()
              : Stream.concat(predecessor.replaced.stream(), Stream.of(predecessor.definition))
                  .distinct()
                  .toList();
      return new IndexEntry(
          id,
          stored,
          IndexState.WRITE_ONLY,
          table,
          version,
          predecessor == null ? rank : predecessor.rank,
          revision,
          covered,
          typesOf(bound),
          replaced,
          new IndexOrigin(
              predecessor == null ? revision : predecessor.origin.generation(),
              initialFloor,
              UnicodeKeys.version()),
          null,
          null);
    } catch (InvalidInputException e) {
      throw new SchemaException(
          "Cannot make index " + definition.name() + " on " + shape + ": " + e.getMessage(), e);
    }
  }

  private static Map<String, String> typesOf(BoundIndex index) {
    Map<String, String> types = new TreeMap<>();
    Iterables.concat(index.shape().primaryKey(), index.inputs())
        .forEach(column -> types.put(column.name(), typeOf(index.shape(), column)));
    return types;
  }

  static String typeOf(TableShape shape, Column column) {
    String keyspace = CqlIdentifier.fromInternal(shape.keyspace()).asCql(true);
    return column.type().asCql(true, true).replace(keyspace + ".", "");
  }

  public String name() {
    return definition.name();
  }

  public HelperTable helperTable() {
    return new HelperTable(
        table, HelperTable.Kind.INDEX, !covered.isEmpty() && !definition.isDynamic());
  }

  IndexEntry in(IndexState newState) {
    return with(newState, covered, baseline, outOfUse);
  }

  IndexEntry covering(List<String> columns) {
    return with(state, columns, baseline, outOfUse);
  }

  /** An entry that is dropping goes on dropping, and one that is out of use keeps its reason. */
  IndexEntry outOfUse(String reason) {
    IndexState next = state == IndexState.DROPPING ? state : IndexState.OUT_OF_USE;
    return outOfUse != null ? this : with(next, covered, baseline, reason);
  }

  boolean needsBaseline() {
    return baseline == null && outOfUse == null;
  }

  IndexEntry withBaseline(Schema schema, long time) {
    return with(state, covered, SchemaBaseline.of(schema, bind(schema.shape()), time), null);
  }

  private IndexEntry with(
      IndexState newState,
      List<String> newCovered,
      @Nullable SchemaBaseline newBaseline,
      @Nullable String newOutOfUse) {
    return new IndexEntry(
        id,
        definition,
        newState,
        table,
        version,
        rank,
        revision,
        newCovered,
        types,
        replaced,
        origin,
        newBaseline,
        newOutOfUse);
  }

  /** Why it answers no query although nobody asked for that; null if there is no such reason. */
  @Nullable UnusableIndex unusable(Schema schema) {
    if (state == IndexState.OUT_OF_USE) {
      return new UnusableIndex(
          definition,
          outOfUse
              + ". Once the table suits it, rebuild it with maintenance().build(\""
              + name()
              + "\") or \"index add --replace\"; or drop it",
          false);
    }
    String problem = state == IndexState.READY ? schema.optionProblem(table) : null;
    return problem == null ? null : new UnusableIndex(definition, problem, true);
  }

  /** Whether a new index of this definition would cover the same columns. */
  boolean coversAsNew(TableShape shape) {
    return Set.copyOf(coveredIn(shape))
        .equals(Set.copyOf(BoundIndex.coveredColumns(shape, definition)));
  }

  /** The primary key comes first, and its columns can be renamed. */
  private List<String> coveredIn(TableShape shape) {
    List<String> names = new ArrayList<>(covered);
    for (int i = 0; i < Math.min(names.size(), shape.primaryKey().size()); i++) {
      names.set(i, shape.primaryKey().get(i).name());
    }
    return names;
  }

  /** The same index with today's keys. It shares the table, so that an upgrade needs no DDL. */
  IndexEntry successor(long newId, long newRevision, long initialFloor) {
    return new IndexEntry(
        newId,
        definition,
        IndexState.WRITE_ONLY,
        table,
        version + 1,
        rank,
        newRevision,
        covered,
        types,
        replaced,
        new IndexOrigin(origin.generation(), initialFloor, UnicodeKeys.version()),
        null,
        null);
  }

  /**
   * Whether its keys came from older Unicode data than this client's, so that it must be rebuilt.
   */
  public boolean isOutdated() {
    return outOfUse == null && origin.isOutdated(definition);
  }

  /** An outdated index stays ready in the catalog until its successor is, but answers no query. */
  public IndexState effectiveState() {
    return state == IndexState.READY && isOutdated() ? IndexState.WRITE_ONLY : state;
  }

  /** Whether an application that declares {@code declared} means this index. */
  boolean answersTo(Index declared) {
    return Stream.concat(Stream.of(definition), replaced.stream())
        .anyMatch(
            known ->
                declared.differencesFrom(known).isEmpty()
                    || (origin.generation() == 0
                        && withLayoutOfFormat1(declared).differencesFrom(known).isEmpty()));
  }

  /** What format 1 stored for a declaration that names no layout. */
  private static Index withLayoutOfFormat1(Index declared) {
    int shards = declared.layout().shards();
    if (declared.layout().kind() != Layout.Kind.RANGES
        || (declared.leadingParts() == 0 && shards > Layout.MAX_PARTITIONS_PER_SCAN / 16)) {
      return declared;
    }
    return declared.withLayout(
        (declared.leadingParts() > 0 ? Layout.byValue() : Layout.hashed(16)).sharded(shards));
  }

  /** Throws {@link InvalidInputException} if it does not fit {@code shape}. */
  BoundIndex bind(TableShape shape) {
    return bind(shape, effectiveState(), RangeView.INITIAL);
  }

  BoundIndex bind(TableShape shape, IndexState shownState, RangeView ranges) {
    return new BoundIndex(
        shape, id, table, definition, shownState, coveredIn(shape), origin, ranges);
  }

  /** Refuses a client that could not make this index's keys. */
  void checkUnicode(TableShape shape) {
    if (origin.unicode() > UnicodeKeys.version() && UnicodeKeys.usedBy(definition)) {
      throw new SchemaException(
          "The keys of index "
              + name()
              + " of "
              + shape
              + " are made with ICU "
              + origin.unicode()
              + ", and this client has ICU "
              + UnicodeKeys.version()
              + "; upgrade its icu4j dependency");
    }
  }

  CatalogTable.Line toLine() {
    String details =
        JSON.valueToTree(
                new Details(
                    table,
                    version,
                    rank,
                    revision,
                    covered,
                    types,
                    Lists.transform(replaced, Index::toJson),
                    origin.generation(),
                    origin.initialFloor(),
                    origin.unicode(),
                    baseline,
                    outOfUse))
            .toString();
    return new CatalogTable.Line(
        id, name(), definition.toJson(), state.name(), CatalogStore.FORMAT, details);
  }

  static IndexEntry of(CatalogTable.Line line) {
    try {
      Details details = JSON.readValue(line.details(), Details.class);
      return new IndexEntry(
          line.id(),
          Index.fromJson(String.valueOf(line.definition())),
          IndexState.valueOf(String.valueOf(line.state())),
          details.table,
          details.version,
          details.rank,
          details.revision,
          details.covered,
          details.types,
          details.replaced.stream().map(Index::fromJson).toList(),
          new IndexOrigin(details.generation, details.initialFloor, details.unicode),
          details.baseline,
          details.outOfUse);
    } catch (IOException | IllegalArgumentException e) {
      throw new SchemaException("The catalog's entry for index " + line.name() + " is damaged", e);
    }
  }
}
