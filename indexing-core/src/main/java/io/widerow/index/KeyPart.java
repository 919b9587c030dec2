package io.widerow.index;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One part of an index's key, or the subject of a condition or an order: an expression that maps an
 * entity to zero or more values.
 *
 * @param path a column, or a dotted path into its UDT fields such as {@code address.city}
 * @param property for a condition on {@link Selector#PROPERTIES}, the dotted path in the document
 */
public record KeyPart(
    String path,
    Selector selector,
    boolean ignoresCase,
    boolean ignoresAccents,
    boolean isDescending,
    @Nullable String property) {
  /** What is taken from the value at the path. All but the first may give several keys. */
  public enum Selector {
    VALUE,
    ELEMENTS,
    KEYS,
    ENTRIES,
    WORDS,
    PROPERTIES
  }

  public KeyPart {
    checkArgument(!path.isEmpty(), "A key part needs a column name");
  }

  public static KeyPart asc(String path) {
    return of(path, Selector.VALUE);
  }

  public static KeyPart desc(String path) {
    return asc(path).descending();
  }

  /** The same as {@link #asc}; it reads better before {@link #ignoreCase}. */
  public static KeyPart text(String path) {
    return asc(path);
  }

  /** Each element of a set or list, or each value of a map. */
  public static KeyPart elements(String path) {
    return of(path, Selector.ELEMENTS);
  }

  public static KeyPart keys(String path) {
    return of(path, Selector.KEYS);
  }

  public static KeyPart entries(String path) {
    return of(path, Selector.ENTRIES);
  }

  /** Each word of a text, ignoring case. */
  public static KeyPart words(String path) {
    return of(path, Selector.WORDS).ignoreCase();
  }

  /** Each leaf of a document that is kept as a {@code map<text, text>} of names to JSON. */
  public static KeyPart properties(String column) {
    return of(column, Selector.PROPERTIES);
  }

  /** One leaf of such a document, to search or to order by. */
  public static KeyPart property(String column, String property) {
    return new KeyPart(column, Selector.PROPERTIES, false, false, false, requireNonNull(property));
  }

  public static KeyPart of(String path, Selector selector) {
    return new KeyPart(path, selector, false, false, false, null);
  }

  public KeyPart ignoreCase() {
    return new KeyPart(path, selector, true, ignoresAccents, isDescending, property);
  }

  public KeyPart ignoreAccents() {
    return new KeyPart(path, selector, ignoresCase, true, isDescending, property);
  }

  public KeyPart descending() {
    return new KeyPart(path, selector, ignoresCase, ignoresAccents, true, property);
  }

  /** The Java expression that declares this part. */
  @Override
  public String toString() {
    String factory =
        selector != Selector.VALUE
            ? selector.name().toLowerCase(Locale.ROOT)
            : isDescending ? "desc" : "asc";
    return (property == null
            ? factory + "(\"" + path + "\")"
            : "property(\"" + path + "\", \"" + property + "\")")
        + (ignoresCase && selector != Selector.WORDS ? ".ignoreCase()" : "")
        + (ignoresAccents ? ".ignoreAccents()" : "")
        + (isDescending && selector != Selector.VALUE ? ".descending()" : "");
  }
}
