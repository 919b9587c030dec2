package io.widerow.compare;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import io.widerow.internal.entity.Names;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A view or a lookup table: partitioned by an index's first parts, and clustered by the rest.
 *
 * @param names the column that holds each part
 * @param hasEntities whether it has every column of the entity, for other terms to filter on
 */
record KeyedTable(
    String qualified,
    List<ResolvedPart> key,
    List<String> names,
    int partitionParts,
    boolean hasEntities) {
  /** The table that serves most of the search by its key. */
  static KeyedTable best(List<KeyedTable> tables, Search search) {
    return tables.stream()
        .filter(table -> table.findsPartition(search))
        .max(
            Comparator.comparingLong(
                    (KeyedTable table) ->
                        search.subjects().filter(subject -> table.position(subject) >= 0).count())
                .thenComparing(table -> table.orderClause(search) != null)
                .thenComparing(KeyedTable::hasEntities))
        .orElseThrow(
            () ->
                new UnsupportedByContenderException(
                    "it is partitioned by value, and the query names no partition"));
  }

  /** The PRIMARY KEY, which ends in what is left of the entity's. */
  String keyClause(Schema schema) {
    return Schema.keyClause(fullKey(schema), partitionParts);
  }

  /** So that the index's own order is read forwards. */
  String clusteringClause(Schema schema) {
    List<String> all = fullKey(schema);
    return all.size() == partitionParts
        ? ""
        : IntStream.range(partitionParts, all.size())
            .mapToObj(
                i ->
                    Names.quote(all.get(i))
                        + (i < key.size() && key.get(i).part().isDescending() ? " DESC" : " ASC"))
            .collect(joining(", ", " WITH CLUSTERING ORDER BY (", ")"));
  }

  List<String> fullKey(Schema schema) {
    return Stream.concat(names.stream(), schema.primaryKey().stream()).distinct().toList();
  }

  Select select(Schema schema, Search search) {
    Select select =
        new Select(
            hasEntities ? schema.selection() : Schema.quoted(schema.primaryKey()), qualified);
    for (Term term : search.conjunction()) {
      int position = position(term.subject());
      if (position >= 0
          && search.subjects().filter(term.subject()::isSameAs).count() > 1
          && !term.subject().isWholeColumn()) {
        throw new UnsupportedByContenderException("it holds one element or word to a row");
      } else if (position >= 0) {
        select.restrict(names.get(position), term);
      } else if (hasEntities) {
        select.restrictEntity(term, false);
      } else {
        throw new UnsupportedByContenderException("it does not hold " + term.subject().column());
      }
    }
    String order = orderClause(search);
    if (order != null) {
      select.ordered(order);
    }
    return select;
  }

  private boolean findsPartition(Search search) {
    return key.subList(0, partitionParts).stream()
        .allMatch(
            part ->
                search.conjunction().stream()
                    .anyMatch(term -> term.isEquality() && term.subject().isSameAs(part)));
  }

  private int position(ResolvedPart subject) {
    return Iterables.indexOf(key, subject::isSameAs);
  }

  /** Null if the clustering does not give the order. */
  private @Nullable String orderClause(Search search) {
    Predicate<ResolvedPart> fixed =
        subject ->
            search.conjunction().stream()
                .anyMatch(
                    term ->
                        term.isEquality()
                            && term.values().size() == 1
                            && term.subject().isSameAs(subject));
    List<ResolvedPart> wanted = search.order().stream().filter(fixed.negate()).toList();
    List<ResolvedPart> given = key.stream().filter(fixed.negate()).toList();
    if (wanted.isEmpty()) {
      return "";
    } else if (wanted.size() > given.size() || position(given.get(0)) < partitionParts) {
      return null;
    }
    boolean reversed = wanted.get(0).part().isDescending() != given.get(0).part().isDescending();
    for (int i = 0; i < wanted.size(); i++) {
      if (!wanted.get(i).isSameAs(given.get(i))
          || (wanted.get(i).part().isDescending() != given.get(i).part().isDescending())
              != reversed) {
        return null;
      }
    }
    return " ORDER BY "
        + Names.quote(names.get(position(wanted.get(0))))
        + (wanted.get(0).part().isDescending() ? " DESC" : " ASC");
  }
}
