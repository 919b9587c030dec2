package io.widerow.internal.read;

import com.google.common.collect.Iterables;
import io.widerow.error.WiderowException;
import io.widerow.index.IndexState;
import io.widerow.internal.entity.Column;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Field;
import io.widerow.internal.index.Filter;
import io.widerow.internal.index.IndexSet;
import io.widerow.query.Expression;
import io.widerow.query.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses indexes by rule. An AND scans its most selective index and filters the rest; an OR scans
 * an index for each branch, if each is more selective than a scan that leaves the OR as a filter.
 */
public final class Planner {
  private static final int MAX_ATTEMPTS = 1024;
  private static final int MAX_INTERSECTIONS = 2;

  private final List<BoundIndex> indexes;
  private final Set<Column> wanted;
  private int attempts;

  private Planner(List<BoundIndex> indexes, Set<Column> wanted) {
    this.indexes = indexes;
    this.wanted = wanted;
  }

  /** Plans {@code query} for a caller that wants these columns. */
  public static Plan plan(IndexSet set, Query query, Set<Column> wanted) {
    return plan(set, true, query, Selection.of(wanted));
  }

  /** With {@code usesTable}, the entity table may serve as an index on its primary key. */
  static Plan plan(IndexSet set, boolean usesTable, Query query, Selection selection) {
    set.checkMeaningKept(query);
    List<BoundIndex> indexes = usesTable ? set.allAndTable() : set.all();
    try {
      return choose(
          set,
          indexes,
          selection.isGrouped() ? inGroups(set, indexes, query, selection.groupedBy()) : query,
          selection.columns());
    } catch (WiderowException refusal) {
      throw set.explain(query, refusal);
    }
  }

  /** The query in an order that keeps groups together, with the directions that an index has. */
  private static Query inGroups(
      IndexSet set, List<BoundIndex> indexes, Query query, List<Field> groupedBy) {
    for (BoundIndex index : indexes) {
      boolean flips = isDescendingIn(index, groupedBy.get(0));
      Query ordered =
          query.orderBy(
              groupedBy.stream()
                  .map(
                      field ->
                          isDescendingIn(index, field) == flips
                              ? field.part()
                              : field.part().descending())
                  .toArray(Expression[]::new));
      ResolvedQuery resolved = ResolvedQuery.of(set, indexes, ordered);
      if (index.state() == IndexState.READY
          && serves(usable(resolved, query), resolved.terms(), resolved.order())) {
        return ordered;
      }
    }
    return query.orderBy(groupedBy.stream().map(Field::part).toArray(Expression[]::new));
  }

  private static boolean isDescendingIn(BoundIndex index, Field field) {
    return index.fields().stream()
        .anyMatch(part -> part.readsSameAs(field) && part.part().isDescending());
  }

  private static List<BoundIndex> usable(ResolvedQuery resolved, Query query) {
    return query.index() == null
        ? resolved.usable()
        : resolved.usable().stream().filter(index -> index.name().equals(query.index())).toList();
  }

  private static Plan choose(
      IndexSet set, List<BoundIndex> indexes, Query query, Set<Column> wanted) {
    ResolvedQuery resolved = ResolvedQuery.of(set, indexes, query);
    List<Filter> terms = resolved.terms();
    List<Field> order = resolved.order();
    String named = query.index();
    List<BoundIndex> usable = usable(resolved, query);
    List<BoundIndex> ready = new ArrayList<>(usable);
    ready.removeIf(index -> index.state() != IndexState.READY);
    Planner planner = new Planner(ready, wanted);
    List<AccessPath> branches = planner.serve(terms, new AccessPath.Sort(order, true));
    if (branches != null) {
      return new Plan(
          set.shape(),
          branches,
          planner.intersections(branches, terms, !order.isEmpty()),
          order,
          query.isReversed(),
          wanted);
    }
    List<AccessPath> later = branches(usable, terms, order);
    if (later != null) {
      throw Refusals.notReady(set, later);
    }
    throw named == null
        ? Refusals.noIndex(set, terms, order)
        : Refusals.cannotServe(set, indexes, named);
  }

  static boolean serves(List<BoundIndex> indexes, List<Filter> terms, List<Field> order) {
    return branches(indexes, terms, order) != null;
  }

  /** The scans that would answer a query if these indexes were ready; null if they could not. */
  static @Nullable List<AccessPath> branches(
      List<BoundIndex> indexes, List<Filter> terms, List<Field> order) {
    return new Planner(indexes, Set.of()).serve(terms, new AccessPath.Sort(order, true));
  }

  /** The best indexes for the branches of an OR may not merge in order, where one for all does. */
  private @Nullable List<AccessPath> serve(List<Filter> terms, AccessPath.Sort sort) {
    List<AccessPath> branches = branches(terms, sort);
    for (int i = 0; branches == null && !sort.fields().isEmpty() && i < indexes.size(); i++) {
      branches = new Planner(List.of(indexes.get(i)), wanted).branches(terms, sort);
    }
    return branches;
  }

  private @Nullable List<AccessPath> branches(List<Filter> terms, AccessPath.Sort sort) {
    if (attempts++ > MAX_ATTEMPTS) {
      return null;
    }
    AccessPath direct = best(terms, sort);
    if (Iterables.any(terms, AccessPath::ordersByDistance)) {
      return direct == null ? null : List.of(direct);
    }
    for (Filter term : terms) {
      List<AccessPath> union =
          term instanceof Filter.Group choice ? union(terms, choice, sort) : null;
      if (union != null
          && (direct == null
              || union.stream().allMatch(branch -> branch.selectivity() > direct.selectivity()))) {
        return union;
      }
    }
    return direct == null ? null : List.of(direct);
  }

  private @Nullable List<AccessPath> union(
      List<Filter> terms, Filter.Group choice, AccessPath.Sort sort) {
    List<AccessPath> union = new ArrayList<>();
    for (Filter member : choice.members()) {
      List<Filter> narrowed = new ArrayList<>(member.terms());
      terms.stream().filter(term -> !term.equals(choice)).forEach(narrowed::add);
      // What is constant within a branch differs between branches.
      List<AccessPath> branches = branches(narrowed, new AccessPath.Sort(sort.fields(), false));
      if (branches == null) {
        return null;
      }
      union.addAll(branches);
    }
    return !union.isEmpty()
            && (sort.fields().isEmpty() || union.stream().allMatch(union.get(0)::mergesWith))
        ? union
        : null;
  }

  private @Nullable AccessPath best(List<Filter> terms, AccessPath.Sort sort) {
    AccessPath best = null;
    for (BoundIndex index : indexes) {
      AccessPath access = AccessPath.of(index, terms, sort);
      if (access != null && (best == null || beats(access, best))) {
        best = access;
      }
    }
    return best;
  }

  /**
   * The table, which is tried last, wins a tie. An index that fixes the partition key as well is
   * the exception: it was declared to give that partition another order.
   */
  private boolean beats(AccessPath access, AccessPath best) {
    return access.index().isTable()
        ? access.selectivity() >= best.selectivity() + (best.fixesPartitionKey() ? 1 : 0)
        : rank(access) > rank(best);
  }

  private int rank(AccessPath access) {
    BoundIndex index = access.index();
    return 8 * access.selectivity()
        + (access.readsEverySubstring() ? 0 : 4)
        + (index.isCovering() && index.covered().containsAll(wanted) ? 2 : 0)
        + (access.readsOnePartition() ? 1 : 0);
  }

  /** Other equalities whose rows are in entity order too, and so can be read side by side. */
  private List<AccessPath> intersections(
      List<AccessPath> branches, List<Filter> terms, boolean ordered) {
    List<AccessPath> intersections = new ArrayList<>();
    AccessPath chosen = branches.get(0);
    if (branches.size() > 1
        || !chosen.isOneValue()
        || chosen.index().definition().isUnique()
        || chosen.index().isTable()
        || (ordered && chosen.orderStart() < chosen.fixed().size())) {
      return intersections;
    }
    for (Filter term : chosen.residual()) {
      List<Filter> preferring = new ArrayList<>(List.of(term));
      terms.stream().filter(other -> !other.equals(term)).forEach(preferring::add);
      indexes.stream()
          .map(index -> AccessPath.of(index, preferring, AccessPath.Sort.NONE))
          .filter(
              access ->
                  access != null
                      && access.isOneValue()
                      && !access.index().isTable()
                      && !chosen.fixed().contains(term)
                      && access.fixed().stream().anyMatch(term::equals))
          .limit(intersections.size() < MAX_INTERSECTIONS ? 1 : 0)
          .forEach(intersections::add);
    }
    return intersections;
  }
}
