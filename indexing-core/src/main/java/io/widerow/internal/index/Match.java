package io.widerow.internal.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import io.widerow.error.InvalidInputException;
import io.widerow.index.KeyPart;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.index.Span.Cut;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyEncoding;
import io.widerow.internal.key.KeyRange;
import io.widerow.query.Operator;
import java.util.List;
import java.util.stream.Stream;

/** A filter on one field: some points, or one range. */
public final class Match implements Filter {
  private final Field field;
  private final List<Span> spans;
  private final List<KeyRange> ranges;

  private Match(Field field, List<Span> spans) {
    this.field = field;
    this.spans = spans;
    this.ranges = spans.stream().map(span -> span.range(false)).toList();
  }

  static Match of(Field field, Operator operator, List<Object> values) {
    if (field.isDocument() && field.part().property() == null) {
      throw new InvalidInputException("A condition on a document must name a property");
    }
    List<Bytes> keys =
        values.stream()
            .map(operator == Operator.STARTS_WITH ? field::prefixOf : field::keyOf)
            .toList();
    Bytes nullKey = field.head().concat(KeyEncoding.nullKey());
    // An open end stays within the type of a document's value: "above 6" means numbers.
    Bytes type =
        field.isDocument() && !keys.isEmpty() ? keys.get(0).slice(0, nullKey.length()) : null;
    Cut bottom = type == null ? Cut.after(nullKey) : Cut.before(type);
    Cut top = Cut.after(type == null ? field.head() : type);
    return new Match(
        field,
        switch (operator) {
          case IN -> keys.stream().sorted().distinct().map(Span::point).toList();
          case IS_NULL -> List.of(Span.point(nullKey));
          case IS_NOT_NULL -> range(bottom, top);
          case LESS_THAN -> range(bottom, Cut.before(keys.get(0)));
          case AT_MOST -> range(bottom, Cut.after(keys.get(0)));
          case GREATER_THAN -> range(Cut.after(keys.get(0)), top);
          case AT_LEAST -> range(Cut.before(keys.get(0)), top);
          case BETWEEN -> range(Cut.before(keys.get(0)), Cut.before(keys.get(1)));
          case BETWEEN_INCLUSIVE -> range(Cut.before(keys.get(0)), Cut.after(keys.get(1)));
          case STARTS_WITH -> range(Cut.before(keys.get(0)), Cut.after(keys.get(0)));
        });
  }

  public static Match notNull(Field field) {
    return of(field, Operator.IS_NOT_NULL, List.of());
  }

  private static List<Span> range(Cut low, Cut high) {
    return List.of(Span.between(low, high));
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

  public boolean acceptsNull() {
    return accepts(KeyEncoding.nullKey());
  }

  /** Both at once. Only for a field with a single value, where it is the same value in both. */
  public Match intersect(Match other) {
    if (isPoints()) {
      return new Match(
          field, spans.stream().filter(point -> other.accepts(point.low().prefix())).toList());
    }
    return other.isPoints()
        ? other.intersect(this)
        : new Match(field, List.of(spans.get(0).intersect(other.spans.get(0))));
  }

  boolean isWithin(Match other) {
    return field.encodesSameAs(other.field)
        && ranges.stream()
            .allMatch(
                range -> {
                  int holder = KeyRange.search(other.ranges, range.from());
                  return holder >= 0 && other.ranges.get(holder).encloses(range);
                });
  }

  @Override
  public boolean test(Cells cells) {
    List<Bytes> keys = field.keys(cells, field.lanes());
    return keys.isEmpty() ? acceptsNull() : keys.stream().anyMatch(this::accepts);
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
  }
}
