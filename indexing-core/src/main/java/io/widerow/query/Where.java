package io.widerow.query;

import io.widerow.error.InvalidInputException;
import io.widerow.internal.key.Words;
import io.widerow.query.Expression.Selector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The subject of a comparison. Only {@link #isNull} matches a null.
 *
 * <p>Every method throws {@link InvalidInputException} if it is given null. Whether a value fits
 * its column is checked when the query runs. A bound is compared by value, so it may be more
 * precise than the column or outside its range.
 */
public final class Where {
  private final Expression subject;
  private final boolean statesFolding;

  Where(Expression subject, boolean statesFolding) {
    this.subject = subject;
    this.statesFolding = statesFolding;
  }

  /**
   * Matches an equal value.
   *
   * @param value the value, which is rounded as a write would round it
   * @return the condition
   */
  public Condition is(Object value) {
    return compare(Operator.IN, value);
  }

  /**
   * Matches any of some values. An index is scanned once for each.
   *
   * @param values the values; none matches nothing
   * @return the condition
   * @throws InvalidInputException if there are more than {@link Condition#MAX_VALUES}
   */
  public Condition in(Object... values) {
    return compare(Operator.IN, values);
  }

  /**
   * Matches any of some values. An index is scanned once for each.
   *
   * @param values the values; none matches nothing
   * @return the condition
   * @throws InvalidInputException if there are more than {@link Condition#MAX_VALUES}
   */
  public Condition in(Collection<?> values) {
    return in(given(values).toArray());
  }

  /**
   * Matches any other value, but not a null. An index is scanned on both sides of the value.
   *
   * @param value the value to leave out
   * @return the condition
   */
  public Condition isNot(Object value) {
    return compare(Operator.NOT_IN, value);
  }

  /**
   * Matches any value but these, and not a null. An index is scanned between them.
   *
   * @param values the values to leave out
   * @return the condition
   * @throws InvalidInputException if there are more than {@link Condition#MAX_VALUES}
   */
  public Condition notIn(Object... values) {
    return compare(Operator.NOT_IN, values);
  }

  /**
   * Matches any value but these, and not a null. An index is scanned between them.
   *
   * @param values the values to leave out
   * @return the condition
   * @throws InvalidInputException if there are more than {@link Condition#MAX_VALUES}
   */
  public Condition notIn(Collection<?> values) {
    return notIn(given(values).toArray());
  }

  /**
   * Matches values below a bound.
   *
   * @param bound the value to compare with
   * @return the condition
   */
  public Condition lessThan(Object bound) {
    return compare(Operator.LESS_THAN, bound);
  }

  /**
   * Matches values at or below a bound.
   *
   * @param bound the value to compare with
   * @return the condition
   */
  public Condition atMost(Object bound) {
    return compare(Operator.AT_MOST, bound);
  }

  /**
   * Matches values above a bound.
   *
   * @param bound the value to compare with
   * @return the condition
   */
  public Condition greaterThan(Object bound) {
    return compare(Operator.GREATER_THAN, bound);
  }

  /**
   * Matches values at or above a bound.
   *
   * @param bound the value to compare with
   * @return the condition
   */
  public Condition atLeast(Object bound) {
    return compare(Operator.AT_LEAST, bound);
  }

  /**
   * Matches a range without its end.
   *
   * @param start the lowest value that matches
   * @param end the lowest value above those that match
   * @return the condition
   */
  public Condition between(Object start, Object end) {
    return compare(Operator.BETWEEN, start, end);
  }

  /**
   * Matches a range with both its ends.
   *
   * @param start the lowest value that matches
   * @param end the highest value that matches
   * @return the condition
   */
  public Condition betweenInclusive(Object start, Object end) {
    return compare(Operator.BETWEEN_INCLUSIVE, start, end);
  }

  /**
   * Matches a text or a blob by its start.
   *
   * @param prefix text or bytes
   * @return the condition
   */
  public Condition startsWith(Object prefix) {
    return compare(Operator.STARTS_WITH, prefix);
  }

  /**
   * Matches a text that has another anywhere in it. An index on {@code substrings(path)} serves it.
   *
   * @param text what to look for, of any length
   * @return the condition
   */
  public Condition containsText(String text) {
    return select(Selector.SUBSTRINGS).compare(Operator.CONTAINS_TEXT, given(text));
  }

  /**
   * Matches a text by its end. An index on {@code substrings(path)} serves it.
   *
   * @param suffix the end, of any length
   * @return the condition
   */
  public Condition endsWith(String suffix) {
    return select(Selector.SUBSTRINGS).compare(Operator.ENDS_WITH, given(suffix));
  }

  /**
   * Matches a {@code point} in a circle or on its edge. The Earth is taken as a sphere.
   *
   * @param latitude of the centre, from -90 to 90 degrees
   * @param longitude of the centre, from -180 to 180 degrees
   * @param metres the radius, along the surface
   * @return the condition
   */
  public Condition within(double latitude, double longitude, double metres) {
    return compare(Operator.WITHIN, latitude, longitude, metres);
  }

  /**
   * Matches a {@code point} in a box or on its edge. The box crosses the date line if {@code west}
   * is greater than {@code east}.
   *
   * @param south the lowest latitude, from -90 to 90 degrees
   * @param west the longitude of the western edge, from -180 to 180 degrees
   * @param north the highest latitude
   * @param east the longitude of the eastern edge
   * @return the condition
   */
  public Condition withinBox(double south, double west, double north, double east) {
    return compare(Operator.WITHIN_BOX, south, west, north, east);
  }

  /**
   * Matches every {@code point}, and puts the results in order of distance, nearest first. Take the
   * nearest few with {@link Find#limit} or {@link Find#page}. Other conditions may be joined to it
   * by AND only, and the query can have no other order.
   *
   * @param latitude where to measure from, from -90 to 90 degrees
   * @param longitude where to measure from, from -180 to 180 degrees
   * @return the condition
   */
  public Condition nearestTo(double latitude, double longitude) {
    return compare(Operator.NEAREST_TO, latitude, longitude);
  }

  /** {@return the condition that there is no value} */
  public Condition isNull() {
    return compare(Operator.IS_NULL);
  }

  /** {@return the condition that there is a value} */
  public Condition isNotNull() {
    return compare(Operator.IS_NOT_NULL);
  }

  /**
   * Matches a set or list with this element, or a map with this value.
   *
   * @param element the element
   * @return the condition
   */
  public Condition contains(Object element) {
    return select(Selector.ELEMENTS).is(element);
  }

  /**
   * Matches a set or list with any of these elements, or a map with any of these values.
   *
   * @param elements the elements
   * @return the condition
   * @throws InvalidInputException if there are more than {@link Condition#MAX_VALUES}
   */
  public Condition containsAny(Object... elements) {
    return select(Selector.ELEMENTS).in(elements);
  }

  /**
   * Matches a map with this key.
   *
   * @param key the key
   * @return the condition
   */
  public Condition containsKey(Object key) {
    return select(Selector.KEYS).is(key);
  }

  /**
   * Matches a map that has this value under this key.
   *
   * @param key the key
   * @param value the value
   * @return the condition
   */
  public Condition containsEntry(Object key, Object value) {
    return select(Selector.ENTRIES).is(List.of(given(key), given(value)));
  }

  /**
   * Matches a text that has all of some words, in any order and any case. A word is a run of
   * letters and digits; {@code docs/key-encoding.md} gives the exact rule.
   *
   * @param text the words; text without a word matches nothing
   * @return the condition
   * @throws InvalidInputException if it has more than {@link Condition#MAX_COMPARISONS} words
   */
  public Condition hasWords(String text) {
    return words(text, Operator.IN);
  }

  /**
   * Matches as {@link #hasWords} does, but takes the last word as a prefix, to search as one types.
   *
   * @param text the words
   * @return the condition
   * @throws InvalidInputException if it has more than {@link Condition#MAX_COMPARISONS} words
   */
  public Condition hasWordStartingWith(String text) {
    return words(text, Operator.STARTS_WITH);
  }

  private Condition words(String text, Operator last) {
    Where word = select(Selector.WORDS);
    List<String> words = Words.of(given(text));
    List<Condition> each = new ArrayList<>();
    for (int i = 0; i < words.size(); i++) {
      each.add(word.compare(i == words.size() - 1 ? last : Operator.IN, words.get(i)));
    }
    return words.isEmpty() ? word.in() : new Condition.Group(true, each);
  }

  private Where select(Selector selector) {
    boolean ignoresCase = subject.ignoresCase() || selector == Selector.WORDS;
    return new Where(
        new PlainExpression(
            subject.path(), selector, ignoresCase, subject.ignoresAccents(), false, null),
        statesFolding);
  }

  private Condition compare(Operator operator, Object... values) {
    return new Condition.Comparison(subject, statesFolding, operator, Arrays.asList(given(values)));
  }

  private <T> T given(@Nullable T value) {
    if (value == null) {
      throw new InvalidInputException(subject.path() + " is compared with null; use isNull()");
    }
    return value;
  }
}
