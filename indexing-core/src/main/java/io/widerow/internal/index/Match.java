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
      throw new InvalidInputException(
          "A condition on a document must name a property; use property(column, name)");
    }
    Bytes nullKey = field.head().concat(KeyEncoding.nullKey());
    if (operator == Operator.IN) {
      return new Match(
          field, values.stream().map(field::keyOf).sorted().distinct().map(Span::point).toList());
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

  public static Match notNull(Field field) {
    return of(field, Operator.IS_NOT_NULL, List.of());
  }

  private static Match range(Field field, Cut low, Cut high) {
    return new Match(field, List.of(Span.between(low, high)));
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

  /** The AND of both. The field must have a single value, so that both test the same one. */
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
