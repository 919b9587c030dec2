package io.widerow.spring;

import static io.widerow.query.Condition.not;
import static io.widerow.query.Condition.where;

import com.google.common.collect.PeekingIterator;
import io.widerow.error.InvalidInputException;
import io.widerow.error.NoIndexException;
import io.widerow.index.KeyPart;
import io.widerow.query.Condition;
import io.widerow.query.Expression.Selector;
import io.widerow.query.Where;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.data.cassandra.core.convert.QueryMapper;
import org.springframework.data.cassandra.core.query.Criteria;
import org.springframework.data.cassandra.core.query.CriteriaDefinition;
import org.springframework.data.cassandra.core.query.Filter;
import org.springframework.data.domain.Range;
import org.springframework.data.geo.Distance;
import org.springframework.data.repository.query.parser.Part;
import org.springframework.data.repository.query.parser.Part.IgnoreCaseType;
import org.springframework.util.ObjectUtils;

/** One comparison of a repository method's name, such as {@code TotalGreaterThan}. */
final class DerivedCondition {
  private final Part part;
  private final String property;
  private final KeyPart subject;
  private final EntityColumns columns;
  private final QueryMapper values;

  /** Throws {@link IllegalArgumentException} if the property is not a column or a UDT field. */
  DerivedCondition(Part part, EntityColumns columns, QueryMapper values) {
    this.part = part;
    this.property = part.getProperty().toDotPath();
    this.columns = columns;
    this.values = values;
    KeyPart exact =
        KeyPart.asc(isPlace() ? columns.pathsOf(property).get(0) : columns.pathOf(property));
    boolean ignoresCase =
        part.shouldIgnoreCase() == IgnoreCaseType.ALWAYS
            || (part.shouldIgnoreCase() == IgnoreCaseType.WHEN_POSSIBLE
                && part.getProperty().getLeafType() == String.class);
    this.subject = ignoresCase ? exact.ignoreCase() : exact;
  }

  Part.Type type() {
    return part.getType();
  }

  KeyPart subject() {
    return subject;
  }

  private boolean isPlace() {
    return type() == Part.Type.NEAR || type() == Part.Type.WITHIN;
  }

  /** Takes the arguments that this comparison needs. */
  Condition bind(PeekingIterator<Object> arguments, OpenTable table) {
    if (part.getNumberOfArguments() > 0 && !arguments.hasNext()) {
      throw new InvalidInputException("The method has no argument for " + property);
    }
    // A key part states the folding, so only the method's name decides whether case counts.
    Where where = where(subject);
    return switch (part.getType()) {
      case SIMPLE_PROPERTY -> equal(List.of(stored(arguments.next())), table);
      case NEGATING_SIMPLE_PROPERTY -> where.isNot(stored(arguments.next()));
      case TRUE -> where.is(stored(true));
      case FALSE -> where.is(stored(false));
      case IN -> equal(storedEach(arguments.next()), table);
      case NOT_IN -> where.notIn(storedEach(arguments.next()));
      case LESS_THAN, BEFORE -> where.lessThan(stored(arguments.next()));
      case LESS_THAN_EQUAL -> where.atMost(stored(arguments.next()));
      case GREATER_THAN, AFTER -> where.greaterThan(stored(arguments.next()));
      case GREATER_THAN_EQUAL -> where.atLeast(stored(arguments.next()));
      case BETWEEN -> between(where, arguments);
      case IS_NULL -> where.isNull();
      case IS_NOT_NULL -> where.isNotNull();
      case STARTING_WITH -> where.startsWith(stored(arguments.next()));
      case ENDING_WITH -> where.endsWith(text(arguments.next()));
      case CONTAINING -> containing(where, arguments.next());
      case NOT_CONTAINING -> not(containing(where, arguments.next()));
      case LIKE -> like(where, text(arguments.next()));
      case NOT_LIKE -> not(like(where, text(arguments.next())));
      case NEAR -> Places.near(point(table), given(arguments.next()), distance(arguments));
      case WITHIN -> Places.within(point(table), given(arguments.next()));
      default ->
          throw new NoIndexException(
              "No index serves the keyword %s on %s"
                  .formatted(part.getType().getKeywords().iterator().next(), property));
    };
  }

  /**
   * An index that folds more than the method asks for can find the candidates, which are filtered.
   * Each is offered to the planner, since one that compares as asked may not serve this query.
   */
  private Condition equal(List<Object> any, OpenTable table) {
    Condition all = where(subject).in(any);
    for (KeyPart indexed : table.parts()) {
      boolean foldsMore =
          subject.ignoresCase()
              ? indexed.ignoresCase() && indexed.ignoresAccents()
              : indexed.ignoresCase() || indexed.ignoresAccents();
      if (foldsMore
          && indexed.selector() == Selector.VALUE
          && indexed.path().equals(subject.path())) {
        all = all.and(where(indexed).in(any));
      }
    }
    return all;
  }

  private KeyPart point(OpenTable table) {
    return Places.pointIn(property, columns.pathsOf(property), table.parts());
  }

  private static @Nullable Distance distance(PeekingIterator<Object> arguments) {
    return arguments.hasNext() && arguments.peek() instanceof Distance
        ? (Distance) arguments.next()
        : null;
  }

  /** As in CQL, a pattern has % at either end or both, and no other wildcard. */
  private Condition like(Where where, String pattern) {
    boolean anyStart = pattern.startsWith("%");
    String rest = anyStart ? pattern.substring(1) : pattern;
    boolean anyEnd = rest.endsWith("%");
    String text = anyEnd ? rest.substring(0, rest.length() - 1) : rest;
    if (text.contains("%")) {
      throw new InvalidInputException("A pattern for " + property + " may have % only at its ends");
    } else if (anyStart) {
      return anyEnd ? where.containsText(text) : where.endsWith(text);
    }
    return anyEnd ? where.startsWith(text) : where.is(text);
  }

  /** Two arguments exclude both ends, as they do in Spring Data Cassandra's own queries. */
  private Condition between(Where where, Iterator<Object> arguments) {
    Object first = arguments.next();
    if (!(first instanceof Range<?> range)) {
      return where.greaterThan(stored(first)).and(where.lessThan(stored(arguments.next())));
    }
    Range.Bound<?> lower = range.getLowerBound();
    Range.Bound<?> upper = range.getUpperBound();
    List<Condition> bounds = new ArrayList<>();
    lower
        .getValue()
        .map(this::stored)
        .ifPresent(v -> bounds.add(lower.isInclusive() ? where.atLeast(v) : where.greaterThan(v)));
    upper
        .getValue()
        .map(this::stored)
        .ifPresent(v -> bounds.add(upper.isInclusive() ? where.atMost(v) : where.lessThan(v)));
    return bounds.stream().reduce(Condition::and).orElseGet(where::isNotNull);
  }

  private Condition containing(Where where, @Nullable Object argument) {
    var leaf = part.getProperty().getLeafProperty().getTypeInformation();
    if (leaf.isCollectionLike() || leaf.isMap()) {
      return where.contains(mapped(Criteria.where(property).contains(given(argument))));
    }
    return where.containsText(text(argument));
  }

  private String text(@Nullable Object argument) {
    if (stored(argument) instanceof String text) {
      return text;
    }
    throw new InvalidInputException(property + " is searched as text, but is not stored as text");
  }

  private List<Object> storedEach(@Nullable Object argument) {
    Object given = given(argument);
    Collection<?> each =
        given instanceof Collection<?> collection
            ? collection
            : given.getClass().isArray()
                ? Arrays.asList(ObjectUtils.toObjectArray(given))
                : List.of(given);
    return each.stream().map(this::stored).toList();
  }

  /** The argument as Spring Data writes it: an enum's name, a UDT value, a converter's result. */
  private Object stored(@Nullable Object argument) {
    return mapped(Criteria.where(property).is(given(argument)));
  }

  private Object mapped(CriteriaDefinition criteria) {
    Filter mapped = values.getMappedObject(Filter.from(criteria), columns.entity());
    return given(Objects.requireNonNull(mapped.iterator().next().getPredicate()).getValue());
  }

  private Object given(@Nullable Object argument) {
    if (argument == null) {
      throw new InvalidInputException(property + " is compared with null; use IsNull");
    }
    return argument;
  }
}
