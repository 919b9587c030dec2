package io.widerow.query;

import org.jspecify.annotations.Nullable;

/**
 * What a condition compares or an order sorts by: zero or more values taken from an entity. Make
 * one with the factory methods of {@code KeyPart}, such as {@code desc("age")}.
 */
public interface Expression {
  /** What is taken from the value at the path. Most give several values. */
  enum Selector {
    /** The value itself. */
    VALUE,
    /** Each element of a set or list, or each value of a map. */
    ELEMENTS,
    /** Each key of a map. */
    KEYS,
    /** Each key of a map together with its value. */
    ENTRIES,
    /** Each word of a text. */
    WORDS,
    /** Each leaf of a JSON document. */
    PROPERTIES,
    /** Each substring of a text. */
    SUBSTRINGS,
    /** The place on Earth that has this latitude. It is one value. */
    POINT
  }

  /** {@return a column, or a dotted path into its UDT fields such as {@code address.city}} */
  String path();

  /** {@return what is taken from the value at the path} */
  Selector selector();

  /** {@return whether texts that differ only in case are equal} */
  boolean ignoresCase();

  /** {@return whether texts that differ only in accents are equal} */
  boolean ignoresAccents();

  /** {@return whether the highest value comes first} */
  boolean isDescending();

  /** {@return the dotted path of one leaf in a document, the longitude of a point, or null} */
  @Nullable String property();
}
