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
    List<Index> replaced) {
  /** Of the catalog, the index tables, the ledger and the key encoding together. */
  public static final int FORMAT = 1;

  private static final ObjectMapper JSON = new ObjectMapper();

  /** The rest of the entry, as one JSON column. */
  record Details(
      String table,
      int version,
      long rank,
      long revision,
      List<String> covered,
      Map<String, String> types,
      List<String> replaced) {}

  /** A write-only entry. {@code predecessor} is the version that it will replace, if any. */
  @CanIgnoreReturnValue
  static IndexEntry create(
      TableShape shape,
      long id,
      Index definition,
      long rank,
      long revision,
      int version,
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
          replaced);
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
        id, definition, newState, table, version, rank, revision, covered, types, replaced);
  }

  /** Whether an application that declares {@code declared} means this index. */
  boolean answersTo(Index declared) {
    return Stream.concat(Stream.of(definition), replaced.stream())
        .anyMatch(known -> declared.differencesFrom(known).isEmpty());
  }

  BoundIndex bind(TableShape shape) {
    try {
      BoundIndex index = new BoundIndex(shape, id, table, definition, state, covered);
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
                    Lists.transform(replaced, Index::toJson)))
            .toString();
    return new CatalogTable.Line(id, name(), definition.toJson(), state.name(), FORMAT, details);
  }

  static IndexEntry of(CatalogTable.Line line) {
    if (line.format() > FORMAT) {
      throw new SchemaException(
          "Index "
              + line.name()
              + " is stored in format "
              + line.format()
              + ", and this version of Widerow knows formats up to "
              + FORMAT
              + "; upgrade the library");
    }
    try {
      Details details = JSON.readValue(line.details(), Details.class);
      return new IndexEntry(
          line.id(),
          Index.fromJson(line.definition()),
          IndexState.valueOf(line.state()),
          details.table,
          details.version,
          details.rank,
          details.revision,
          details.covered,
          details.types,
          details.replaced.stream().map(Index::fromJson).toList());
    } catch (IOException | IllegalArgumentException e) {
      throw new SchemaException("The catalog's entry for index " + line.name() + " is damaged", e);
    }
  }
}
