package io.widerow.compare;

import com.google.common.collect.Iterables;
import io.widerow.index.Index;
import io.widerow.index.KeyPart;
import io.widerow.query.Condition;
import io.widerow.query.Operator;
import io.widerow.query.Query;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query with its limit, in the form from which each contender makes its own. */
final class Search {
  /** The limit of a search that asks only for the number, or the totals, of its matches. */
  static final int COUNT = Integer.MAX_VALUE;

  private final Schema schema;
  private final List<Index> indexes;
  private final Query query;
  private final int limit;
  private final @Nullable ColumnTotals totalled;
  private final List<Term> terms = new ArrayList<>();
  private final Predicate<Function<String, @Nullable Object>> test;
  private final List<ResolvedPart> order;
  private boolean hasOr;
  private boolean hasNot;

  Search(Schema schema, List<Index> indexes, Query query, int limit, @Nullable String totalled) {
    this.totalled = totalled == null ? null : ColumnTotals.of(schema, totalled);
    this.schema = schema;
    this.indexes = indexes;
    this.query = query;
    this.limit = limit;
    test = compile(query.condition());
    order =
        query.order().stream()
            .map(KeyPart::of)
            .map(part -> subject(part, part.ignoresCase() || part.ignoresAccents()))
            .toList();
  }

  private Predicate<Function<String, @Nullable Object>> compile(Condition condition) {
    if (condition instanceof Condition.Comparison comparison) {
      hasNot |= comparison.operator() == Operator.NOT_IN;
      return term(comparison)::matches;
    } else if (condition instanceof Condition.Not not) {
      hasNot = true;
      return term(not.negated())::fails;
    }
    Condition.Group group = (Condition.Group) condition;
    hasOr |= !group.needsAll();
    return group.members().stream()
        .map(this::compile)
        .reduce(row -> group.needsAll(), group.needsAll() ? Predicate::and : Predicate::or);
  }

  private Term term(Condition.Comparison comparison) {
    ResolvedPart subject = subject(KeyPart.of(comparison.subject()), comparison.statesFolding());
    Term term = Term.of(schema, subject, comparison.operator(), comparison.values());
    terms.add(term);
    return term;
  }

  /** Unless the query says otherwise, text is folded as the first index on it folds it. */
  private ResolvedPart subject(KeyPart part, boolean statesFolding) {
    ResolvedPart asked = ResolvedPart.of(schema, part);
    KeyPart folding =
        statesFolding
            ? part
            : indexes.stream()
                .flatMap(index -> index.parts().stream())
                .filter(indexed -> ResolvedPart.of(schema, indexed).selectsAs(asked))
                .findFirst()
                .orElseGet(
                    () ->
                        asked.isSubstrings()
                            ? subject(KeyPart.text(part.path()), false).part()
                            : part);
    return ResolvedPart.of(
        schema,
        new KeyPart(
            part.path(),
            part.selector(),
            folding.ignoresCase(),
            folding.ignoresAccents(),
            !asked.isPoint() && part.isDescending() != query.isReversed(),
            part.property()));
  }

  Query query() {
    return query;
  }

  int limit() {
    return limit;
  }

  /** Null unless it asks for the totals of a column. */
  @Nullable ColumnTotals totalled() {
    return totalled;
  }

  List<ResolvedPart> order() {
    return order;
  }

  Stream<ResolvedPart> subjects() {
    return terms.stream().map(Term::subject);
  }

  /** The terms, which must all hold. */
  List<Term> conjunction() {
    if (hasOr) {
      throw new UnsupportedByContenderException("CQL has no OR");
    } else if (hasNot) {
      throw new UnsupportedByContenderException("CQL has no negation");
    }
    return terms;
  }

  boolean matches(Function<String, @Nullable Object> row) {
    return test.test(row);
  }

  /** All rows tie if the query asks for no order. */
  <T> Comparator<T> comparator(RowModel<T> model) {
    Comparator<T> all = Comparator.comparingInt(row -> 0);
    for (Term term : terms) {
      if (term.operator() == Operator.NEAREST_TO) {
        // In millimetres, since two formulas may round distances that are equal apart.
        all =
            Comparator.comparingLong(
                row ->
                    Math.round(
                        1000 * term.metresTo(term.subject().valuesIn(model.cells(row)).get(0))));
        return query.isReversed() ? all.reversed() : all;
      }
    }
    for (ResolvedPart subject : order) {
      Comparator<T> one =
          (left, right) ->
              ValueOrder.compare(
                  Iterables.getFirst(subject.valuesIn(model.cells(left)), null),
                  Iterables.getFirst(subject.valuesIn(model.cells(right)), null));
      all = all.thenComparing(subject.part().isDescending() ? one.reversed() : one);
    }
    return all;
  }
}
