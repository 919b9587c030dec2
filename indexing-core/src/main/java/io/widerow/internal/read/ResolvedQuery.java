package io.widerow.internal.read;

import com.google.common.collect.Iterables;
import io.widerow.error.InvalidInputException;
import io.widerow.index.IndexState;
import io.widerow.index.KeyPart;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Field;
import io.widerow.internal.index.Filter;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.index.Match;
import io.widerow.query.Condition;
import io.widerow.query.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query bound to a table, with its treatment of case and accents decided.
 *
 * <p>A query that does not say how to compare text takes that from the indexes, and adding an index
 * must not change its answer. So only the oldest indexes that can serve it have a say. Indexes that
 * were added together are one generation, and count together.
 *
 * @param terms the filters that must all hold
 * @param usable the indexes that give it this meaning, whatever their state
 */
record ResolvedQuery(List<Filter> terms, List<Field> order, List<BoundIndex> usable) {
  static ResolvedQuery of(IndexSet set, List<BoundIndex> all, Query query) {
    ResolvedQuery latest = asOf(set, query, all);
    if (!latest.usesFoldedText(all)) {
      return latest;
    }
    long[] generations =
        all.stream().mapToLong(index -> index.origin().generation()).sorted().distinct().toArray();
    for (int i = 0; i < generations.length - 1; i++) {
      long newest = generations[i];
      List<BoundIndex> older =
          all.stream()
              .filter(
                  index ->
                      index.origin().generation() <= newest && index.state() != IndexState.DROPPING)
              .toList();
      ResolvedQuery then = asOf(set, query, older);
      List<AccessPath> branches = Planner.branches(older, then.terms, then.order);
      if (branches != null) {
        BoundIndex served = branches.get(0).index();
        return new ResolvedQuery(
            then.terms,
            then.order,
            all.stream()
                .filter(index -> older.contains(index) || then.sortsAlike(index, served))
                .toList());
      }
    }
    return latest;
  }

  private static ResolvedQuery asOf(IndexSet set, Query query, List<BoundIndex> indexes) {
    List<Filter> terms =
        Filter.of(query.condition(), comparison -> subject(set, indexes, comparison)).terms();
    List<Field> order = new ArrayList<>();
    query.order().forEach(part -> order.add(new Field(set.shape(), part)));
    order.removeIf(field -> isConstant(field, terms));
    checkOrder(terms, order);
    return new ResolvedQuery(terms, order, indexes);
  }

  private static void checkOrder(List<Filter> terms, List<Field> order) {
    for (Field field : order) {
      if (field.isSearchOnly()) {
        throw new InvalidInputException(
            "Results cannot be ordered by "
                + field.part()
                + "; to order by distance, use nearestTo()");
      }
    }
    long nearest = 0;
    for (Filter term : terms) {
      nearest +=
          term instanceof Match match
              ? (match.origin() == null ? 0 : 1)
              : term.matches().filter(AccessPath::ordersByDistance).count();
    }
    if (nearest > 0
        && (nearest + order.size() > 1 || terms.stream().noneMatch(AccessPath::ordersByDistance))) {
      throw new InvalidInputException(
          "nearestTo() sets the order, so it can be used once, without orderBy(), and not inside or() or not()");
    }
  }

  private static Field subject(
      IndexSet set, List<BoundIndex> indexes, Condition.Comparison comparison) {
    Field field = new Field(set.shape(), comparison.subject());
    if (comparison.statesFolding() || field.isDocument()) {
      return field;
    }
    // One that is being built counts too, or the meaning would change when its build ends.
    Iterable<BoundIndex> kept =
        Iterables.filter(indexes, index -> index.state() != IndexState.DROPPING);
    Field indexed = oldest(Iterables.concat(kept, indexes), field);
    if (indexed == null && field.part().selector() == KeyPart.Selector.SUBSTRINGS) {
      // A search of a text compares as an equality would.
      KeyPart part = field.part();
      Field whole =
          oldest(
              Iterables.concat(kept, indexes), new Field(set.shape(), KeyPart.text(part.path())));
      if (whole != null) {
        part = whole.part().ignoresCase() ? part.ignoreCase() : part;
        return new Field(set.shape(), whole.part().ignoresAccents() ? part.ignoreAccents() : part);
      }
    }
    return indexed == null ? field : indexed;
  }

  private static @Nullable Field oldest(Iterable<BoundIndex> indexes, Field field) {
    for (BoundIndex index : indexes) {
      for (Field indexed : index.fields()) {
        if (indexed.readsSameAs(field)) {
          return indexed;
        }
      }
    }
    return null;
  }

  private static boolean isConstant(Field field, List<Filter> terms) {
    return !field.isMultiValued()
        && terms.stream()
            .anyMatch(
                term ->
                    term instanceof Match match
                        && match.field().readsSameAs(field)
                        && match.isOnePoint());
  }

  /** Whether an index folds text of a column that the query compares or sorts by. */
  private boolean usesFoldedText(List<BoundIndex> indexes) {
    for (BoundIndex index : indexes) {
      for (Field indexed : index.fields()) {
        if (indexed.isFolded()
            && fields().anyMatch(field -> field.column().equals(indexed.column()))) {
          return true;
        }
      }
    }
    return false;
  }

  private Stream<Field> fields() {
    return Stream.concat(terms.stream().flatMap(Filter::matches).map(Match::field), order.stream());
  }

  /** An order that does not mention case or accents would accept either index's. */
  private boolean sortsAlike(BoundIndex one, BoundIndex other) {
    return order.stream().allMatch(field -> heldIn(one, field).encodesSameAs(heldIn(other, field)));
  }

  private static Field heldIn(BoundIndex index, Field field) {
    return field.isFolded()
        ? field
        : index.fields().stream().filter(field::readsSameAs).findFirst().orElse(field);
  }
}
