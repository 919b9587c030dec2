package io.widerow.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.hash.Hasher;
import com.google.common.primitives.Booleans;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Field;
import io.widerow.internal.index.Filter;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.index.Match;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyEncoding;
import io.widerow.internal.key.KeyRange;
import io.widerow.query.Explanation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ranges to scan, the order in which their rows merge, and what decides whether one counts. */
public final class Plan {
  // Each count is a request of its own, while the reads of a long IN share theirs.
  private static final int MAX_COUNTED_SOURCES = 64;
  // The cells of a circle are about this many times its size.
  private static final int ROWS_PER_PLACE = 3;

  private final TableShape shape;
  private final List<AccessPath> branches;
  // The branches, and then the other equalities of an AND. A source's branch is its place here.
  private final List<AccessPath> paths;
  private final List<List<Source>> sources = new ArrayList<>();
  private final List<Field> order;
  private final boolean reversed;
  private final boolean mergesByEntityKey;
  private final boolean mayRepeat;
  private final Set<Column> wanted;
  private final boolean[] indexOnly;
  private final boolean wantsOnlyKeys;

  /** {@code others} serve the same AND as the one branch, each by another of its equalities. */
  Plan(
      TableShape shape,
      List<AccessPath> branches,
      List<AccessPath> others,
      List<Field> order,
      boolean reverse,
      Set<Column> wanted) {
    this.shape = shape;
    this.branches = branches;
    this.wanted = wanted;
    this.order = order;
    boolean ordered = !order.isEmpty();
    paths = others.isEmpty() ? branches : ImmutableList.copyOf(Iterables.concat(branches, others));
    wantsOnlyKeys =
        Iterables.all(wanted, column -> column.isKey() && KeyEncoding.isLossless(column.type()));
    reversed = reverse != branches.get(0).backwards();
    mayRepeat = branches.size() > 1 || branches.get(0).mayRepeat();
    indexOnly = new boolean[paths.size()];
    // With no order asked for, equalities merge by entity key; other branches follow one another.
    mergesByEntityKey =
        !ordered
            && (branches.size() > 1
                ? branches.stream().allMatch(AccessPath::isFullyFixed)
                : branches.get(0).isOneValue());
    boolean tagged = branches.size() > 1 && !ordered && !mergesByEntityKey;
    for (int i = 0; i < paths.size(); i++) {
      AccessPath path = paths.get(i);
      sources.add(
          Source.of(
              i,
              path,
              tagged ? Bytes.of(i >> 8, i) : Bytes.EMPTY,
              mergesByEntityKey || !others.isEmpty() ? path.fixed().size() : path.orderStart()));
      Set<Column> covered = path.index().covered();
      indexOnly[i] =
          path.index().isTable()
              || (!covered.isEmpty()
                  && covered.containsAll(mayRepeat ? checkedColumns() : wanted)
                  && (path.residual().isEmpty() || filtered(path).allMatch(covered::contains)));
    }
  }

  private static Stream<Column> filtered(AccessPath path) {
    return path.residual().stream()
        .flatMap(Filter::matches)
        .flatMap(match -> match.field().columns());
  }

  TableShape shape() {
    return shape;
  }

  boolean isReversed() {
    return reversed;
  }

  /** What the results are sorted by, as the indexes compare it, without what is constant. */
  List<Field> order() {
    return order.stream().map(branches.get(0)::sortingBy).toList();
  }

  /** How the results of a group compare {@code grouped}: by the order, or else by a condition. */
  Field comparing(Field grouped) {
    return order().stream()
        .filter(grouped::readsSameAs)
        .findFirst()
        .orElseGet(() -> branches.get(0).pinning(grouped));
  }

  /** How many rows to read at once for each result, where too many cost no reads of entities. */
  int rowsPerResult() {
    return branches.get(0).searchesArea() && nearest() == null && indexOnly[0] ? ROWS_PER_PLACE : 1;
  }

  BoundIndex firstIndex() {
    return branches.get(0).index();
  }

  boolean readsTable() {
    return Iterables.any(branches, branch -> branch.index().isTable());
  }

  /** Whether each confirmed row in its ranges is one result, so that the server can count them. */
  boolean countsByKeys() {
    AccessPath path = branches.get(0);
    BoundIndex index = path.index();
    // Rows of format 1 and wide rows may be of any size, and a count loads a thousand at a time.
    return !mayRepeat
        && path.residual().isEmpty()
        && !path.searchesArea()
        && index.isCovering()
        && !index.isWideRows()
        && !index.origin().isFormat1()
        && sources.get(0).size() <= MAX_COUNTED_SOURCES;
  }

  /** The sources of the branches, without those that are only intersected. */
  Iterable<Source> sources() {
    return Iterables.concat(sources.subList(0, branches.size()));
  }

  /** For an AND of several indexed equalities, the one source of each; otherwise none. */
  List<Source> intersected() {
    return paths.size() == branches.size()
        ? List.of()
        : ImmutableList.copyOf(Iterables.concat(sources));
  }

  AccessPath pathOf(Source source) {
    return paths.get(source.branch());
  }

  /** The path whose results come in order of distance; null for any other order. */
  @Nullable AccessPath nearest() {
    return branches.get(0).origin() == null ? null : branches.get(0);
  }

  /** What to read of an entity, to check it and to hand it to the caller. */
  Set<Column> checkedColumns() {
    ImmutableSet.Builder<Column> columns = ImmutableSet.<Column>builder().addAll(wanted);
    for (AccessPath path : paths) {
      columns.addAll(path.index().keyInputs()).addAll(filtered(path).iterator());
    }
    return columns.build();
  }

  boolean isIndexOnly(Source source) {
    return indexOnly[source.branch()];
  }

  /** Whether the primary key, which an index row's key ends with, is all that a result needs. */
  boolean needsOnlyKeys(Source source) {
    return wantsOnlyKeys
        && (mergesByEntityKey || !mayRepeat)
        && pathOf(source).residual().isEmpty();
  }

  Lanes lanes(Source source) {
    return pathOf(source).lanes();
  }

  /** Whether to emit an entity here, given that it does hold the key of this source's row. */
  boolean emits(Source source, Bytes position, Cells cells) {
    AccessPath branch = pathOf(source);
    if (!mayRepeat || (branches.size() == 1 && branch.meetsOnce(cells))) {
      return passes(branch, cells);
    }
    // By entity, all of its rows have the one position.
    return (mergesByEntityKey && passes(branch, cells)) || position.equals(firstPosition(cells));
  }

  private static boolean passes(AccessPath branch, Cells cells) {
    for (Filter term : branch.residual()) {
      if (!term.test(cells)) {
        return false;
      }
    }
    return true;
  }

  /** Where the scan first meets this entity, so that it is emitted once even across pages. */
  private @Nullable Bytes firstPosition(Cells cells) {
    Bytes entity = cells.key(shape).encoded();
    List<Bytes> positions = new ArrayList<>();
    for (int i = 0; i < branches.size(); i++) {
      AccessPath branch = branches.get(i);
      if (passes(branch, cells)) {
        for (Bytes key : branch.index().keys(cells, branch.lanes())) {
          Bytes rowKey = key.concat(entity);
          int holder = KeyRange.search(Lists.transform(sources.get(i), Source::range), rowKey);
          if (holder >= 0 && branch.admits(rowKey)) {
            positions.add(
                branch.origin() == null
                    ? sources.get(i).get(holder).position(rowKey)
                    : NearestRows.position(branch, rowKey));
          }
        }
      }
    }
    return positions.isEmpty()
        ? null
        : reversed ? Collections.max(positions) : Collections.min(positions);
  }

  /** Fails if an index of the plan has left the catalog, because writers then stop keeping it. */
  void checkStillKept(IndexSet current) {
    for (AccessPath access : paths) {
      if (!access.index().isTable() && current.byId(access.index().id()) == null) {
        throw Refusals.notReady(access.index());
      }
    }
  }

  /** Feeds in all that decides the results and their order, but not the layout or the columns. */
  void identify(Hasher hasher) {
    hasher.putString(shape.toString(), UTF_8).putBoolean(reversed);
    branches.forEach(
        branch -> {
          hasher.putString(branch.index().name(), UTF_8);
          branch.residual().forEach(term -> identify(term, hasher));
          if (branch.searchesArea()) {
            requireNonNull(branch.range()).identify(hasher);
          }
        });
    for (Source source : sources()) {
      for (Bytes bytes :
          List.of(source.range().from(), source.range().to(), source.head(), source.tag())) {
        hasher.putInt(bytes.length()).putBytes(bytes.buffer());
      }
    }
  }

  private static void identify(Filter filter, Hasher hasher) {
    if (filter instanceof Filter.Group group) {
      hasher.putBoolean(group.needsAll()).putInt(group.members().size());
      group.members().forEach(member -> identify(member, hasher));
    } else if (filter instanceof Filter.Not not) {
      not.match().identify(hasher.putString("not", UTF_8));
    } else {
      ((Match) filter).identify(hasher);
    }
  }

  public Explanation explain() {
    List<Source> all = ImmutableList.copyOf(Iterables.concat(sources));
    return new Explanation(
        paths.stream().map(access -> access.index().name()).distinct().toList(),
        all.stream()
            .mapToInt(source -> source.index().placement().fanOut(source.fixedParts()))
            .sum(),
        all.stream()
            .anyMatch(
                source ->
                    source.index().placement().needsDirectory(source.range(), source.fixedParts())),
        !Booleans.contains(indexOnly, false),
        branches.stream().flatMap(Plan::filtered).map(Column::name).distinct().toList());
  }
}
