package io.widerow.internal.read;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.widerow.index.Index;
import io.widerow.index.KeyPart;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Field;
import io.widerow.internal.index.Filter;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.index.Match;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyReader;
import io.widerow.internal.key.Point;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one index serves a conjunction of terms.
 *
 * @param fixed the matches that pin the first parts to points
 * @param range the match on the part after those, if any
 * @param residual the terms that are left to test on each row
 * @param orderStart the first part that counts for the order
 */
record AccessPath(
    BoundIndex index,
    List<Match> fixed,
    @Nullable Match range,
    List<Filter> residual,
    int orderStart,
    boolean backwards) {
  // Each range costs a request, which is more than a few rows between ranges do.
  private static final int MAX_RANGES = 32;

  /** A requested order. */
  record Sort(List<Field> fields, boolean maySkipConstants) {
    static final Sort NONE = new Sort(List.of(), false);
  }

  /** Null if the index would miss a match, or cannot give the order. */
  static @Nullable AccessPath of(BoundIndex index, List<Filter> terms, Sort sort) {
    Filter condition = index.condition();
    if (condition != null && !Filter.allOf(terms).implies(condition)) {
      return null;
    }
    List<Filter> residual = new ArrayList<>(terms);
    List<Match> fixed = new ArrayList<>();
    Match range = null;
    for (Field field : index.fields()) {
      Match match = take(field, residual, sort);
      if (match == null || !match.isPoints()) {
        range = match;
        break;
      }
      fixed.add(match);
    }
    if (range != null && range.spans().size() > MAX_RANGES && !range.field().isMultiValued()) {
      residual.add(range);
      range = range.hull();
    }
    if (Iterables.any(residual, AccessPath::ordersByDistance)) {
      return null;
    } else if (condition != null) {
      residual.removeIf(condition::implies);
    }
    AccessPath access = new AccessPath(index, fixed, range, residual, 0, false);
    return access.missesNothing() ? access.sorted(sort) : null;
  }

  /** Removes from {@code terms} what the index can decide for {@code field}. */
  private static @Nullable Match take(Field field, List<Filter> terms, Sort sort) {
    List<Match> candidates = new ArrayList<>();
    for (Filter term : terms) {
      if (term instanceof Match match && match.field().encodesSameAs(field)) {
        candidates.add(match);
      }
    }
    if (candidates.isEmpty()) {
      return null;
    } else if (!field.isMultiValued()) {
      terms.removeAll(candidates);
      return candidates.size() == 1
          ? candidates.get(0)
          : candidates.stream().reduce(Match::intersect).orElseThrow();
    }
    // Each condition may be met by a different element, so one is scanned and the rest filter.
    Match best =
        Collections.max(
            candidates,
            Comparator.<Match, Boolean>comparing(
                    match -> sort.fields.stream().anyMatch(wanted -> isSame(wanted, match.field())))
                .thenComparing(Match::isPoints));
    if (best.isDecidedByKeys()) {
      terms.remove(best);
    }
    return best;
  }

  static boolean ordersByDistance(Filter term) {
    return term instanceof Match match && match.origin() != null;
  }

  private static boolean isSame(Field one, Field other) {
    return one.readsSameAs(other) && Objects.equals(one.part().property(), other.part().property());
  }

  private @Nullable Match matchOn(int part) {
    return part < fixed.size() ? fixed.get(part) : part == fixed.size() ? range : null;
  }

  /** The index's part, narrowed to one property if it is a document's. */
  Field fieldAt(int part) {
    Match match = matchOn(part);
    return match == null ? index.fields().get(part) : match.field();
  }

  private boolean missesNothing() {
    Match first = matchOn(0);
    Filter condition = index.condition();
    Field firstField = index.fields().get(0);
    boolean excludesNull =
        first != null
            ? !first.acceptsNull()
            : firstField.isNeverNull()
                || (condition != null
                    && condition.terms().stream()
                        .anyMatch(
                            term ->
                                term instanceof Match match
                                    && match.field().readsSameAs(firstField)
                                    && !match.acceptsNull()));
    return excludesNull
        && fixed.size() >= index.definition().leadingParts()
        && (!index.isDocument() || matchOn(index.fields().size() - 1) != null);
  }

  /** Any fixed parts can be left out of the order, by merging the ranges of their values. */
  private @Nullable AccessPath sorted(Sort sort) {
    if (sort.fields.isEmpty()) {
      return this;
    }
    for (int start = fixed.size(); start >= 0; start--) {
      for (boolean reverse : List.of(false, true)) {
        AccessPath access = new AccessPath(index, fixed, range, residual, start, reverse);
        if (access.gives(sort)) {
          return access;
        }
      }
    }
    return null;
  }

  /** Rows are in the order of the index's parts, and then of the primary key. */
  private boolean gives(Sort sort) {
    List<Field> passed = new ArrayList<>();
    int parts = index.fields().size();
    int end = parts + index.shape().primaryKey().size();
    int matched = 0;
    for (int at = orderStart; at < end && matched < sort.fields.size(); at++) {
      Field field = at < parts ? fieldAt(at) : keyField(at - parts);
      boolean descending = at < parts && index.fields().get(at).part().isDescending();
      Field wanted = sort.fields.get(matched);
      if (isSame(wanted, field)
          && (!wanted.isFolded() || wanted.encodesSameAs(field))
          && wanted.part().isDescending() == (descending != backwards)) {
        matched++;
      } else if (!(sort.maySkipConstants && isConstant(at, field))
          && (field.isMultiValued() || passed.stream().noneMatch(field::encodesSameAs))) {
        return false;
      }
      passed.add(field);
    }
    return matched == sort.fields.size();
  }

  private Field keyField(int column) {
    return new Field(index.shape(), KeyPart.asc(index.shape().primaryKey().get(column).name()));
  }

  private boolean isConstant(int part, Field field) {
    if (field.isMultiValued()) {
      return part < fixed.size() && fixed.get(part).isOnePoint();
    }
    return Stream.concat(fixed.stream(), residual.stream())
        .anyMatch(
            term ->
                term instanceof Match match
                    && match.field().encodesSameAs(field)
                    && match.isPoints()
                    && match.spans().size() <= 1);
  }

  /** Whether its ranges hold points outside the area that is searched. */
  boolean searchesArea() {
    return range != null && range.hasAreas();
  }

  /** Whether a row in its ranges may match, going by its key. */
  boolean admits(Bytes rowKey) {
    return !searchesArea() || requireNonNull(range).acceptsPoint(pointIn(rowKey));
  }

  /** The point from which the results are in order of distance, if they are. */
  @Nullable Point origin() {
    return range == null ? null : range.origin();
  }

  Point pointIn(Bytes rowKey) {
    return Point.read(afterFixedParts(rowKey));
  }

  KeyReader afterFixedParts(Bytes rowKey) {
    KeyReader in = new KeyReader(rowKey);
    index.fields().subList(0, fixed.size()).forEach(field -> field.skip(in));
    return in;
  }

  /** Whether it fixes every column of the table's partition key. */
  boolean fixesPartitionKey() {
    return index.shape().partitionKey().stream()
        .allMatch(
            column ->
                fixed.stream()
                    .map(Match::field)
                    .anyMatch(field -> field.isWholeColumn() && field.column().equals(column)));
  }

  /** The part that gives the order by {@code wanted}, which may fold its text. */
  Field sortingBy(Field wanted) {
    return wanted.isFolded()
        ? wanted
        : index.fields().stream()
            .skip(orderStart)
            .filter(wanted::readsSameAs)
            .findFirst()
            .orElse(wanted);
  }

  /** The field by which a condition pins {@code wanted} to one value, which may fold its text. */
  Field pinning(Field wanted) {
    Filter condition = index.condition();
    List<Filter> implied = condition == null ? List.of() : condition.terms();
    for (Filter term : Iterables.<Filter>concat(fixed, residual, implied)) {
      if (term instanceof Match match && match.isOnePoint() && match.field().readsSameAs(wanted)) {
        return match.field();
      }
    }
    return wanted;
  }

  boolean isFullyFixed() {
    return fixed.size() == index.fields().size();
  }

  /** Whether it scans one key, whose rows are in entity order. */
  boolean isOneValue() {
    return isFullyFixed() && Iterables.all(fixed, Match::isOnePoint);
  }

  /** Each value of an IN is a read of its own, and a range of buckets needs their directory too. */
  boolean readsOnePartition() {
    Index definition = index.definition();
    return index.placement().fanOut(fixed.size()) == 1
        && Iterables.all(fixed, Match::isOnePoint)
        && !(definition.layout().isBucketed() && fixed.size() == definition.leadingParts());
  }

  /** Higher for a scan that is likely to be shorter. */
  int selectivity() {
    return ((index.definition().isUnique() || index.isTable()) && isFullyFixed() ? 100 : 0)
        + 4 * fixed.size()
        + (range == null ? 0 : isNegation() ? 1 : 2)
        + (index.condition() == null ? 0 : 1);
  }

  /** A long list of exceptions is scanned as one range, and is then among the filters. */
  private boolean isNegation() {
    Field ranged = requireNonNull(range).field();
    return range.isOpenAtBothEnds()
        || Iterables.any(
            residual,
            term ->
                term instanceof Match match
                    && match.isOpenAtBothEnds()
                    && match.field().equals(ranged));
  }

  /** Whether it reads a row for each character of a text that the query does not search. */
  boolean readsEverySubstring() {
    for (int part = fixed.size(); part < index.fields().size(); part++) {
      if (matchOn(part) == null
          && index.fields().get(part).part().selector() == KeyPart.Selector.SUBSTRINGS) {
        return true;
      }
    }
    return false;
  }

  /** Whether the scan can meet one entity under several keys. */
  boolean mayRepeat() {
    for (int part = 0; part < index.fields().size(); part++) {
      if (mayRepeatBy(part)) {
        return true;
      }
    }
    return false;
  }

  private boolean mayRepeatBy(int part) {
    return index.fields().get(part).isMultiValued()
        && !(part < fixed.size() && fixed.get(part).isOnePoint());
  }

  /** A test that spares making all the keys of an entity which the scan has met. May miss some. */
  boolean meetsOnce(Cells cells) {
    for (int part = 0; part < index.fields().size(); part++) {
      if (part != fixed.size() && mayRepeatBy(part)) {
        return false;
      }
    }
    return range != null && range.findsOneSubstring(cells);
  }

  /** Whether the keys of both can be compared from the start of their order on. */
  boolean mergesWith(AccessPath other) {
    int count = index.fields().size() - orderStart;
    return backwards == other.backwards
        && count == other.index.fields().size() - other.orderStart
        && IntStream.range(0, count)
            .allMatch(
                i -> {
                  Field mine = index.fields().get(orderStart + i);
                  Field theirs = other.index.fields().get(other.orderStart + i);
                  return mine.encodesSameAs(theirs)
                      && mine.part().isDescending() == theirs.part().isDescending();
                });
  }

  Lanes lanes() {
    return fieldAt(index.fields().size() - 1).lanes();
  }
}
