package io.widerow.internal.read;

import io.widerow.error.IndexNotReadyException;
import io.widerow.error.InvalidInputException;
import io.widerow.error.NoIndexException;
import io.widerow.index.IndexState;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Field;
import io.widerow.internal.index.Filter;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.index.Match;
import java.util.List;

/** Says why a query cannot be answered, and what would answer it. */
final class Refusals {
  private Refusals() {}

  static IndexNotReadyException notReady(IndexSet set, List<AccessPath> branches) {
    BoundIndex needed =
        branches.stream()
            .map(AccessPath::index)
            .filter(index -> index.state() != IndexState.READY)
            .findFirst()
            .orElse(branches.get(0).index());
    boolean outdated =
        needed.state() == IndexState.WRITE_ONLY
            && set.all().stream()
                .anyMatch(
                    index ->
                        index.name().equals(needed.name())
                            && index.origin().isOutdated(index.definition()));
    return outdated
        ? new IndexNotReadyException(
            "Index "
                + needed.name()
                + " of "
                + set.shape()
                + " has keys from older Unicode rules, so it would miss matches. Rebuild it with"
                + " maintenance().upgrade() or \"index upgrade\", or wait for the rebuild under way")
        : notReady(needed);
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

  static NoIndexException cannotServe(IndexSet set, List<BoundIndex> indexes, String named) {
    List<String> names = indexes.stream().map(BoundIndex::name).distinct().toList();
    return new NoIndexException(
        names.contains(named)
            ? "Index %s of %s cannot serve this query, which must fix its partitionBy() parts, rule out a null first part, imply its condition, and compare and sort as it does"
                .formatted(named, set.shape())
            : "%s has no index named %s; it has %s".formatted(set.shape(), named, names));
  }

  static NoIndexException noIndex(IndexSet set, List<Filter> terms, List<Field> order) {
    TableShape shape = set.shape();
    String refusal = "No index of " + shape + " serves this query. ";
    if (set.all().stream().anyMatch(BoundIndex::isWideRows)) {
      return new NoIndexException(
          "The wide rows of "
              + shape
              + " can be sorted only by member, with or without reversed()");
    }
    try {
      List<BoundIndex> proposed = Proposals.of(shape, terms, order);
      if (Planner.serves(proposed, terms, order)) {
        return new NoIndexException(
            refusal
                + (proposed.size() == 1 ? "This one would: " : "These would: ")
                + Proposals.declarations(set, proposed));
      }
      return new NoIndexException(
          refusal
              + "An index leaves out entities whose first part is null, so the query needs a"
              + " condition that does too, such as isNotNull()"
              + (order.isEmpty() ? " on an indexed column" : forOrder(set, order)));
    } catch (InvalidInputException e) {
      return new NoIndexException(refusal + "Nor can one be made for it: " + e.getMessage());
    }
  }

  private static String forOrder(IndexSet set, List<Field> order) {
    Field first = order.get(0);
    boolean served = Planner.serves(set.all(), List.of(Match.notNull(first)), order);
    return " on "
        + first.part().path()
        + (served
            ? ""
            : ", and then "
                + Proposals.declarations(set, List.of(Proposals.on(set.shape(), order))));
  }
}
