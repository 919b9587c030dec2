package io.widerow.query;

import io.widerow.index.KeyPart;
import io.widerow.internal.key.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** The subject of a comparison. Ranges never match null. */
public final class Where {
  private final KeyPart subject;
  private final boolean statesFolding;

  Where(KeyPart subject, boolean statesFolding) {
    this.subject = subject;
    this.statesFolding = statesFolding;
  }

  public Condition is(Object value) {
    return compare(Operator.IN, value);
  }

  public Condition in(Object... values) {
    return compare(Operator.IN, values);
  }

  public Condition in(Collection<?> values) {
    return in(values.toArray());
  }

  public Condition lessThan(Object bound) {
    return compare(Operator.LESS_THAN, bound);
  }

  public Condition atMost(Object bound) {
    return compare(Operator.AT_MOST, bound);
  }

  public Condition greaterThan(Object bound) {
    return compare(Operator.GREATER_THAN, bound);
  }

  public Condition atLeast(Object bound) {
    return compare(Operator.AT_LEAST, bound);
  }

  /** From {@code start} up to, but not including, {@code end}. */
  public Condition between(Object start, Object end) {
    return compare(Operator.BETWEEN, start, end);
  }

  public Condition betweenInclusive(Object start, Object end) {
    return compare(Operator.BETWEEN_INCLUSIVE, start, end);
  }

  /** For text and blobs. */
  public Condition startsWith(Object prefix) {
    return compare(Operator.STARTS_WITH, prefix);
  }

  public Condition isNull() {
    return compare(Operator.IS_NULL);
  }

  public Condition isNotNull() {
    return compare(Operator.IS_NOT_NULL);
  }

  /** An element of a set or list, or a value of a map. */
  public Condition contains(Object element) {
    return select(KeyPart.Selector.ELEMENTS).is(element);
  }

  public Condition containsAny(Object... elements) {
    return select(KeyPart.Selector.ELEMENTS).in(elements);
  }

  public Condition containsKey(Object key) {
    return select(KeyPart.Selector.KEYS).is(key);
  }

  public Condition containsEntry(Object key, Object value) {
    return select(KeyPart.Selector.ENTRIES).is(List.of(key, value));
  }

  /** Every word of {@code text}, in any order. Text without a word matches nothing. */
  public Condition hasWords(String text) {
    return words(text, Operator.IN);
  }

  /** As {@link #hasWords}, with the last word taken as a prefix: search as one types. */
  public Condition hasWordStartingWith(String text) {
    return words(text, Operator.STARTS_WITH);
  }

  private Condition words(String text, Operator last) {
    Where word = select(KeyPart.Selector.WORDS);
    List<String> words = Words.of(text);
    List<Condition> each = new ArrayList<>();
    for (int i = 0; i < words.size(); i++) {
      each.add(word.compare(i == words.size() - 1 ? last : Operator.IN, words.get(i)));
    }
    return words.isEmpty() ? word.in() : new Condition.Group(true, each);
  }

  private Where select(KeyPart.Selector selector) {
    boolean ignoresCase = subject.ignoresCase() || selector == KeyPart.Selector.WORDS;
    return new Where(
        new KeyPart(subject.path(), selector, ignoresCase, subject.ignoresAccents(), false, null),
        statesFolding);
  }

  private Condition compare(Operator operator, Object... values) {
    return new Condition.Comparison(subject, statesFolding, operator, Arrays.asList(values));
  }
}
