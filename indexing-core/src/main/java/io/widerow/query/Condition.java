package io.widerow.query;

import io.widerow.error.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Which entities a query or a conditional index takes. It is immutable data, and building one sends
 * no request.
 *
 * <pre>{@code
 * Condition adults = where("city").is("Recife").and(where("age").atLeast(18));
 * }</pre>
 */
public sealed interface Condition {
  /** The most values that one comparison may have. */
  int MAX_VALUES = 10_000;

  /** The most terms that one condition may have. */
  int MAX_COMPARISONS = 256;

  /**
   * Starts a comparison. It ignores case or accents if the oldest index on {@code path} does,
   * unless the table could serve the query before that index was added.
   *
   * @param path a column, or a dotted path into its UDT fields
   * @return the subject, to be compared with something
   */
  static Where where(String path) {
    return new Where(PlainExpression.of(path), false);
  }

  /**
   * Starts a comparison that treats case and accents as {@code part} says, whatever the indexes do.
   *
   * @param part a key part, such as {@code text("name").ignoreCase()}
   * @return the subject, to be compared with something
   */
  static Where where(Expression part) {
    return new Where(part, true);
  }

  /** {@return the condition that every entity meets} */
  static Condition all() {
    return new Group(true, List.of());
  }

  /**
   * Negates a condition. As in SQL, a null meets neither a comparison nor its negation, apart from
   * {@code isNull()} and {@code isNotNull()}. A comparison of elements, keys, entries or words is
   * negated by an entity that has none that match, or none at all; no index can find those, so it
   * is only ever a filter.
   *
   * @param condition the condition
   * @return its negation
   */
  static Condition not(Condition condition) {
    if (condition instanceof Group group) {
      return new Group(!group.needsAll, group.members.stream().map(Condition::not).toList());
    }
    return condition instanceof Not not ? not.negated : new Not((Comparison) condition);
  }

  /**
   * Requires both conditions.
   *
   * @param other the second condition
   * @return their AND
   * @throws InvalidInputException if it would have more than {@link #MAX_COMPARISONS} terms
   */
  default Condition and(Condition other) {
    return new Group(true, List.of(this, other));
  }

  /**
   * Requires either condition.
   *
   * @param other the second condition
   * @return their OR
   * @throws InvalidInputException if it would have more than {@link #MAX_COMPARISONS} terms
   */
  default Condition or(Condition other) {
    return new Group(false, List.of(this, other));
  }

  /**
   * One comparison, which holds if any value of its subject compares so.
   *
   * @param subject what is taken from an entity
   * @param statesFolding whether the caller chose the subject's treatment of case and accents
   * @param operator how the subject is compared
   * @param values what it is compared with
   */
  record Comparison(
      Expression subject, boolean statesFolding, Operator operator, List<Object> values)
      implements Condition {
    /**
     * Checks and copies the values.
     *
     * @param subject what is taken from an entity
     * @param statesFolding whether the caller chose the subject's treatment of case and accents
     * @param operator how the subject is compared
     * @param values what it is compared with
     * @throws InvalidInputException if one is null, or there are too many or too few
     */
    public Comparison {
      if (values.stream().anyMatch(Objects::isNull)) {
        throw new InvalidInputException(subject.path() + " is compared with null; use isNull()");
      } else if (values.size() > MAX_VALUES) {
        throw new InvalidInputException(
            "%s is compared with %s values, and the limit is %s; split them over several queries"
                .formatted(subject.path(), values.size(), MAX_VALUES));
      } else if (!operator.takes(values.size())) {
        throw new InvalidInputException(operator + " does not take " + values.size() + " values");
      }
      subject = PlainExpression.copyOf(subject);
      values = List.copyOf(values);
    }
  }

  /**
   * A negation, which {@link Condition#not} has moved down to one comparison.
   *
   * @param negated the comparison
   */
  record Not(Comparison negated) implements Condition {
    /**
     * Checks the comparison.
     *
     * @param negated the comparison
     */
    public Not {
      Objects.requireNonNull(negated, "negated");
    }
  }

  /**
   * An AND or an OR.
   *
   * @param needsAll true for an AND
   * @param members the conditions that are joined
   */
  record Group(boolean needsAll, List<Condition> members) implements Condition {
    /**
     * Flattens nested groups of the same kind.
     *
     * @param needsAll true for an AND
     * @param members the conditions that are joined
     * @throws InvalidInputException if there are more than {@link #MAX_COMPARISONS} terms
     */
    public Group {
      List<Condition> flat = new ArrayList<>();
      for (Condition member : members) {
        flat.addAll(
            member instanceof Group group && group.needsAll == needsAll
                ? group.members
                : List.of(member));
      }
      if (size(flat) > MAX_COMPARISONS) {
        throw new InvalidInputException(
            "A condition may have at most "
                + MAX_COMPARISONS
                + " terms, and each word of a search is one; "
                + (needsAll ? "leave some out" : "use in() for many values of one column"));
      }
      members = List.copyOf(flat);
    }

    private static int size(List<Condition> members) {
      int size = members.size();
      for (Condition member : members) {
        size += member instanceof Group group ? size(group.members) : 0;
      }
      return size;
    }
  }
}
