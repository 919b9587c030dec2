package io.widerow.internal.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.hash.Hasher;
import io.widerow.error.InvalidInputException;
import io.widerow.index.KeyPart;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.index.Span.Cut;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyEncoding;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.key.Point;
import io.widerow.query.Expression.Selector;
import io.widerow.query.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A filter on one field: some points, or some ranges. For a search of text or places, those hold
 * every match and perhaps more, and the search itself then decides.
 */
public final class Match implements Filter {
  private final Field field;
  private final List<Span> spans;
  private final List<KeyRange> ranges;
  private final @Nullable TextSearch search;
  private final List<Area> areas;

  private Match(Field field, List<Span> spans) {
    this(field, spans, null, List.of());
  }

  private Match(Field field, List<Span> spans, @Nullable TextSearch search, List<Area> areas) {
    this.search = search;
    this.areas = areas;
    this.field = field;
    this.spans = spans;
    this.ranges = List.copyOf(Lists.transform(spans, span -> span.range(false)));
  }

  static Match of(Field field, Operator operator, List<Object> values) {
    if (field.isDocument() && field.part().property() == null) {
      throw new InvalidInputException(
          "A condition on a document must name a property; use property(column, name)");
    }
    checkSuits(field.part(), operator);
    if (field.part().selector() == Selector.SUBSTRINGS) {
      TextSearch search =
          new TextSearch(field.foldedText(values.get(0)), operator == Operator.ENDS_WITH);
      return new Match(field, List.of(search.span()), search, List.of());
    } else if (field.part().selector() == Selector.POINT && !values.isEmpty()) {
      Area area = Area.of(operator, values.stream().mapToDouble(field::number).toArray());
      return new Match(field, area.spans(), null, List.of(area));
    }
    Bytes nullKey = field.head().concat(KeyEncoding.nullKey());
    if (operator == Operator.NOT_IN) {
      return of(field, Operator.IN, values).otherValues();
    } else if (operator == Operator.IN) {
      return new Match(
          field,
          values.size() == 1
              ? List.of(Span.point(field.keyOf(values.get(0))))
              : values.stream().map(field::keyOf).sorted().distinct().map(Span::point).toList());
    } else if (operator == Operator.IS_NULL) {
      return new Match(field, List.of(Span.point(nullKey)));
    } else if (operator == Operator.STARTS_WITH) {
      Bytes prefix = field.prefixOf(values.get(0));
      return range(field, Cut.before(prefix), Cut.after(prefix));
    }
    // An open end stays within the type of a document's value: "above 6" means numbers.
    Bytes type =
        field.isDocument() && !values.isEmpty()
            ? field.keyOf(values.get(0)).slice(0, nullKey.length())
            : null;
    Cut low =
        switch (operator) {
          case GREATER_THAN -> field.cutAt(values.get(0), true);
          case AT_LEAST, BETWEEN, BETWEEN_INCLUSIVE -> field.cutAt(values.get(0), false);
          default -> type == null ? Cut.after(nullKey) : Cut.before(type);
        };
    Cut high =
        switch (operator) {
          case LESS_THAN, BETWEEN -> field.cutAt(values.get(values.size() - 1), false);
          case AT_MOST, BETWEEN_INCLUSIVE -> field.cutAt(values.get(values.size() - 1), true);
          default -> Cut.after(type == null ? field.head() : type);
        };
    return range(field, low, high);
  }

  private static void checkSuits(KeyPart part, Operator operator) {
    boolean isText = part.selector() == Selector.SUBSTRINGS;
    boolean isPoint = part.selector() == Selector.POINT;
    boolean suits =
        switch (operator) {
          case CONTAINS_TEXT, ENDS_WITH -> isText;
          case WITHIN, WITHIN_BOX, NEAREST_TO -> isPoint;
          case IS_NULL, IS_NOT_NULL -> !isText;
          default -> !isText && !isPoint;
        };
    if (!suits) {
      throw new InvalidInputException(
          "%s cannot be compared by %s. Substrings take containsText() and endsWith(); a point(latitude, longitude) takes within(), withinBox() and nearestTo()"
              .formatted(part, operator));
    }
  }

  public static Match notNull(Field field) {
    return of(field, Operator.IS_NOT_NULL, List.of());
  }

  private static Match range(Field field, Cut low, Cut high) {
    return new Match(field, List.of(Span.between(low, high)));
  }

  /** With several values, the negation is that none matches, and not that another one does. */
  Filter negated() {
    return field.isMultiValued() || !areas.isEmpty() ? new Filter.Not(this) : otherValues();
  }

  /** Whether it searches a null, which meets neither the search nor its negation. */
  boolean searchesNull(Cells cells) {
    return search != null
        ? field.valueIn(cells) == null
        : !areas.isEmpty() && field.pointIn(cells) == null;
  }

  /** Whether a key's part, which {@link #acceptsPoint} may have to judge, is enough to decide. */
  public boolean isDecidedByKeys() {
    return search == null || search.isDecidedByKeys();
  }

  /** Whether it searches a text that has the needle exactly once. */
  public boolean findsOneSubstring(Cells cells) {
    if (search == null) {
      return false;
    }
    String text = field.foldedTextIn(cells);
    return text != null && search.occursOnceIn(text);
  }

  public boolean hasAreas() {
    return !areas.isEmpty();
  }

  public boolean acceptsPoint(Point point) {
    for (Area area : areas) {
      if (!area.contains(point)) {
        return false;
      }
    }
    return true;
  }

  /** The point from which it orders the results by distance, if it does. */
  public @Nullable Point origin() {
    for (Area area : areas) {
      if (area instanceof Area.Everywhere everywhere) {
        return everywhere.origin();
      }
    }
    return null;
  }

  /** The gaps between the spans, among the values that are not null. */
  private Match otherValues() {
    List<Span> gaps = new ArrayList<>();
    Cut low = afterNull();
    for (Span span : spans) {
      if (!span.isEmpty()) {
        gaps.add(Span.between(low, span.low()));
        low = span.high();
      }
    }
    gaps.add(Span.between(low, Cut.after(field.head())));
    return new Match(field, Span.ranges(gaps));
  }

  /** One range from the first span to the last, for when a read of each would cost more. */
  public Match hull() {
    Span all = Span.between(spans.get(0).low(), spans.get(spans.size() - 1).high());
    return new Match(field, List.of(all), search, areas);
  }

  public Field field() {
    return field;
  }

  /** In ascending order, without overlap. */
  public List<Span> spans() {
    return spans;
  }

  public boolean isPoints() {
    return spans.isEmpty() || spans.get(0).isPoint();
  }

  public boolean isOnePoint() {
    return spans.size() == 1 && isPoints();
  }

  /** Whether it takes the values on both sides of those that it leaves out, as a negation does. */
  public boolean isOpenAtBothEnds() {
    return spans.size() > 1
        && spans.get(0).low().equals(afterNull())
        && spans.get(spans.size() - 1).high().equals(Cut.after(field.head()));
  }

  private Cut afterNull() {
    return Cut.after(field.head().concat(KeyEncoding.nullKey()));
  }

  public boolean acceptsNull() {
    return accepts(KeyEncoding.nullKey());
  }

  /** The AND of both. The field must have a single value, so that both test the same one. */
  public Match intersect(Match other) {
    if (other.isPoints() && !isPoints()) {
      return other.intersect(this);
    }
    return new Match(
        field,
        isPoints()
            ? spans.stream().filter(point -> other.accepts(point.low().prefix())).toList()
            : Span.intersect(spans, other.spans),
        null,
        Stream.concat(areas.stream(), other.areas.stream()).toList());
  }

  boolean isWithin(Match other) {
    return field.encodesSameAs(other.field)
        && (other.isDecidedByKeys() || Objects.equals(search, other.search))
        && areas.containsAll(other.areas)
        && ranges.stream()
            .allMatch(
                range -> {
                  int holder = KeyRange.search(other.ranges, range.from());
                  return holder >= 0 && other.ranges.get(holder).encloses(range);
                });
  }

  @Override
  public boolean test(Cells cells) {
    if (search != null) {
      String text = field.foldedTextIn(cells);
      return text != null && search.matches(text);
    } else if (!areas.isEmpty()) {
      Point point = field.pointIn(cells);
      return point != null && acceptsPoint(point);
    }
    List<Bytes> keys = field.keys(cells, field.lanes());
    for (Bytes key : keys) {
      if (accepts(key)) {
        return true;
      }
    }
    return keys.isEmpty() && acceptsNull();
  }

  private boolean accepts(Bytes key) {
    return KeyRange.search(ranges, key) >= 0;
  }

  @Override
  public Stream<Match> matches() {
    return Stream.of(this);
  }

  /** Feeds in all that decides which entities match. */
  public void identify(Hasher hasher) {
    KeyPart part = field.part();
    hasher
        .putString(part.path(), UTF_8)
        .putString(part.selector().name(), UTF_8)
        .putBoolean(part.ignoresCase())
        .putBoolean(part.ignoresAccents());
    ranges.forEach(range -> hasher.putBytes(range.from().buffer()).putBytes(range.to().buffer()));
    if (search != null) {
      hasher.putString(search.needle(), UTF_8).putBoolean(search.atEnd());
    }
    areas.forEach(area -> area.identify(hasher.putString(requireNonNull(part.property()), UTF_8)));
  }
}
