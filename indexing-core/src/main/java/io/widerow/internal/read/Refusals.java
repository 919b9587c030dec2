package io.widerow.internal.read;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import io.widerow.error.IndexNotReadyException;
import io.widerow.error.NoIndexException;
import io.widerow.index.IndexState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Field;
import io.widerow.internal.index.Filter;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.index.Match;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Says why a query cannot be answered, and what would answer it. */
final class Refusals {
  private Refusals() {}

  static IndexNotReadyException notReady(List<Access> branches) {
    return notReady(
        branches.stream()
            .map(Access::index)
            .filter(index -> index.state() != IndexState.READY)
            .findFirst()
            .orElse(branches.get(0).index()));
  }

  static IndexNotReadyException notReady(BoundIndex index) {
    return new IndexNotReadyException(
        "Index "
            + index.name()
            + " of "
            + index.shape()
            + (index.state() == IndexState.WRITE_ONLY
                ? " is not built yet, so it would give a partial answer. Build it with"
                    + " maintenance().build(\""
                    + index.name()
                    + "\") or \"index add\", or wait for the build under way"
                : " has been dropped or replaced"));
  }

  static NoIndexException noIndex(IndexSet set, List<Filter> terms, List<Field> order) {
    String refusal = "No index of " + set.shape() + " serves this query. ";
    List<Match> matches =
        terms.stream().filter(Match.class::isInstance).map(Match.class::cast).toList();
    if (matches.stream().allMatch(Match::acceptsNull)
        && !terms.isEmpty()
        && matches.size() < terms.size()) {
      String branches =
          Filter.allOf(terms)
              .matches()
              .map(match -> declaration(List.of(match.field()), order))
              .distinct()
              .collect(joining(" and "));
      return new NoIndexException(
          refusal + "Each branch of an OR needs an index with the same order, such as " + branches);
    } else if (matches.stream().allMatch(Match::acceptsNull)) {
      return new NoIndexException(
          refusal
              + "An index leaves out entities whose first part is null, so the query needs a"
              + " condition that does too, such as isNotNull()"
              + (order.isEmpty() ? "" : ", and " + declaration(List.of(), order)));
    }
    List<Field> leading =
        new ArrayList<>(
            matches.stream()
                .filter(Match::isPoints)
                .sorted(Comparator.comparing(Match::acceptsNull))
                .map(Match::field)
                .toList());
    Optional<Field> ranged =
        matches.stream().filter(match -> !match.isPoints()).map(Match::field).findFirst();
    boolean rangeIsOrder = !order.isEmpty() && ranged.filter(order.get(0)::readsSameAs).isPresent();
    boolean onlyNulls = matches.stream().filter(Match::isPoints).allMatch(Match::acceptsNull);
    if (onlyNulls) {
      leading.clear();
    }
    if (order.isEmpty()) {
      ranged.ifPresent(leading::add);
    }
    String unbounded =
        onlyNulls && !order.isEmpty() && !rangeIsOrder
            ? ", once the query has a condition such as isNotNull() on "
                + order.get(0).part().path()
            : "";
    return new NoIndexException(
        refusal + "This one would: " + declaration(leading, order) + unbounded);
  }

  private static String declaration(List<Field> leading, List<Field> order) {
    List<Field> fields = new ArrayList<>();
    for (Field field : Iterables.concat(leading, order)) {
      if (fields.stream().noneMatch(field::readsSameAs)) {
        fields.add(field);
      }
    }
    String name =
        fields.stream()
            .map(field -> field.part().path().replaceAll("\\W", "_"))
            .collect(joining("_", "by_", ""));
    return "Index.named(\""
        + name
        + "\").on("
        + fields.stream().map(field -> field.part().toString()).collect(joining(", "))
        + ").build()";
  }
}
