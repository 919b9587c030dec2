package io.widerow.internal.catalog;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.error.InvalidInputException;
import io.widerow.error.SchemaException;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.internal.cql.CatalogTable;
import io.widerow.internal.cql.HelperTable;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexOrigin;
import io.widerow.internal.index.UnicodeKeys;
import java.io.IOException;
import java.util.List;
import java.util.Map;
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
 * @param covered the columns of {@code confirmed}, in order
 * @param types the CQL type of each column that it reads, when it was added
 * @param replaced the definitions of its earlier versions, which applications may still declare
 * @param origin what was noted when it was added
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
    IndexOrigin origin) {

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
      int unicode) {}

  /** A write-only entry. {@code predecessor} is the version that it will replace, if any. */
  @CanIgnoreReturnValue
  static IndexEntry create(
      TableShape shape,
      long id,
      Index definition,
      long rank,
      long revision,
      int version,
      long initialFloor,
      @Nullable IndexEntry predecessor) {
    String table =
        (definition.isDynamic()
                ? HelperTable.shared(shape.table())
                : HelperTable.index(shape.table(), definition.name(), version))
            .name();
    try {
      // Through JSON, so that this client binds exactly what the others will.
      Index stored = Index.fromJson(definition.toJson());
      List<String> covered = BoundIndex.coveredColumns(shape, stored);
      BoundIndex bound = new BoundIndex(shape, id, table, stored, IndexState.WRITE_ONLY, covered);
      List<Index> replaced =
          predecessor == null
              ? List.of()
              : ImmutableList.<Index>builder()
                  .addAll(predecessor.replaced)
                  .add(predecessor.definition)
                  .build();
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
              UnicodeKeys.version()));
    } catch (InvalidInputException e) {
      throw new SchemaException(
          "Cannot make index " + definition.name() + " on " + shape + ": " + e.getMessage(), e);
    }
  }

  private static Map<String, String> typesOf(BoundIndex index) {
    Map<String, String> types = new TreeMap<>();
    Iterables.concat(index.shape().primaryKey(), index.inputs())
        .forEach(
            column ->
                types.put(
                    column.name(),
                    column
                        .type()
                        .asCql(true, true)
                        .replace(
                            CqlIdentifier.fromInternal(index.shape().keyspace()).asCql(true) + ".",
                            "")));
    return types;
  }

  public String name() {
    return definition.name();
  }

  public HelperTable helperTable() {
    return new HelperTable(
        table, HelperTable.Kind.INDEX, !covered.isEmpty() && !definition.isDynamic());
  }

  IndexEntry in(IndexState newState) {
    return new IndexEntry(
        id, definition, newState, table, version, rank, revision, covered, types, replaced, origin);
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
        new IndexOrigin(origin.generation(), initialFloor, UnicodeKeys.version()));
  }

  /**
   * Whether its keys came from older Unicode data than this client's, so that it must be rebuilt.
   */
  public boolean isOutdated() {
    return origin.isOutdated(definition);
  }

  /** An outdated index stays ready in the catalog until its successor is, but answers no query. */
  public IndexState effectiveState() {
    return state == IndexState.READY && isOutdated() ? IndexState.WRITE_ONLY : state;
  }

  /** Whether an application that declares {@code declared} means this index. */
  boolean answersTo(Index declared) {
    return Stream.concat(Stream.of(definition), replaced.stream())
        .anyMatch(known -> declared.differencesFrom(known).isEmpty());
  }

  BoundIndex bind(TableShape shape) {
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
    try {
      BoundIndex index =
          new BoundIndex(shape, id, table, definition, effectiveState(), covered, origin);
      if (!typesOf(index).equals(types)) {
        throw new InvalidInputException(
            "its columns were " + types + " and are now " + typesOf(index));
      }
      return index;
    } catch (InvalidInputException e) {
      throw new SchemaException(
          "Index "
              + name()
              + " no longer fits "
              + shape
              + ": "
              + e.getMessage()
              + ". Restore the column, and drop the index before changing it",
          e);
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
                    origin.unicode()))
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
          new IndexOrigin(details.generation, details.initialFloor, details.unicode));
    } catch (IOException | IllegalArgumentException e) {
      throw new SchemaException("The catalog's entry for index " + line.name() + " is damaged", e);
    }
  }
}
