package io.widerow.index;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.widerow.query.Expression;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One part of an index's key. It also serves as the subject of a condition or an order.
 *
 * <p>A part that takes several values from an entity gives it an index row for each. Whether a part
 * fits its column is checked when the index is made or the query runs.
 *
 * @param path a column, or a dotted path into its UDT fields such as {@code address.city}
 * @param selector what is taken from the value at the path
 * @param ignoresCase whether texts that differ only in case are equal
 * @param ignoresAccents whether texts that differ only in accents are equal
 * @param isDescending whether the highest value comes first
 * @param property for a condition on a document, the dotted path of a leaf; for a point, the path
 *     of its longitude; otherwise null
 */
public record KeyPart(
    String path,
    Selector selector,
    boolean ignoresCase,
    boolean ignoresAccents,
    boolean isDescending,
    @Nullable String property)
    implements Expression {
  /**
   * Checks the path.
   *
   * @param path a column, or a dotted path into its UDT fields such as {@code address.city}
   * @param selector what is taken from the value at the path
   * @param ignoresCase whether texts that differ only in case are equal
   * @param ignoresAccents whether texts that differ only in accents are equal
   * @param isDescending whether the highest value comes first
   * @param property for a condition on a document, the dotted path of a leaf; for a point, the path
   *     of its longitude; otherwise null
   * @throws IllegalArgumentException if it is empty, or a point is descending or lacks its
   *     longitude
   */
  public KeyPart {
    checkArgument(!path.isEmpty(), "A key part needs a column name");
    checkArgument(
        selector != Selector.POINT || (property != null && !isDescending),
        "A point needs a latitude and a longitude, and cannot be descending");
  }

  /**
   * Takes a value, lowest first.
   *
   * @param path a column, or a dotted path into its UDT fields
   * @return the part
   */
  public static KeyPart asc(String path) {
    return of(path, Selector.VALUE);
  }

  /**
   * Takes a value, highest first.
   *
   * @param path a column, or a dotted path into its UDT fields
   * @return the part
   */
  public static KeyPart desc(String path) {
    return asc(path).descending();
  }

  /**
   * Takes a text. It is the same as {@link #asc}, and reads better before {@link #ignoreCase}.
   *
   * @param path a column, or a dotted path into its UDT fields
   * @return the part
   */
  public static KeyPart text(String path) {
    return asc(path);
  }

  /**
   * Takes each element of a set or list, or each value of a map.
   *
   * @param path a column, or a dotted path into its UDT fields
   * @return the part
   */
  public static KeyPart elements(String path) {
    return of(path, Selector.ELEMENTS);
  }

  /**
   * Takes each key of a map.
   *
   * @param path a column, or a dotted path into its UDT fields
   * @return the part
   */
  public static KeyPart keys(String path) {
    return of(path, Selector.KEYS);
  }

  /**
   * Takes each key of a map together with its value.
   *
   * @param path a column, or a dotted path into its UDT fields
   * @return the part
   */
  public static KeyPart entries(String path) {
    return of(path, Selector.ENTRIES);
  }

  /**
   * Takes each word of a text, ignoring case. {@code docs/key-encoding.md} defines a word.
   *
   * @param path a column, or a dotted path into its UDT fields
   * @return the part
   */
  public static KeyPart words(String path) {
    return of(path, Selector.WORDS).ignoreCase();
  }

  /**
   * Takes each substring of a text, for {@code containsText} and {@code endsWith}. An entity gets
   * an index row for each character. It cannot be a {@code partitionBy} part.
   *
   * @param path a column, or a dotted path into its UDT fields
   * @return the part
   */
  public static KeyPart substrings(String path) {
    return of(path, Selector.SUBSTRINGS);
  }

  /**
   * Takes a place on Earth, for {@code within}, {@code withinBox} and {@code nearestTo}. It is null
   * unless both numbers are finite and the latitude is from -90 to 90. It may follow {@code
   * partitionBy} parts, but cannot be one.
   *
   * @param latitude a numeric column or UDT field, in degrees north
   * @param longitude a numeric column or UDT field, in degrees east
   * @return the part
   */
  public static KeyPart point(String latitude, String longitude) {
    return new KeyPart(latitude, Selector.POINT, false, false, false, requireNonNull(longitude));
  }

  /**
   * Takes each leaf of a document.
   *
   * @param column a {@code map<text, text>} of property names to JSON
   * @return the part
   */
  public static KeyPart properties(String column) {
    return of(column, Selector.PROPERTIES);
  }

  /**
   * Takes one leaf of a document, to search or to order by.
   *
   * @param column a {@code map<text, text>} of property names to JSON
   * @param property the dotted path of the leaf
   * @return the part
   */
  public static KeyPart property(String column, String property) {
    return new KeyPart(column, Selector.PROPERTIES, false, false, false, requireNonNull(property));
  }

  /**
   * Takes what a selector names, ascending and with text compared exactly.
   *
   * @param path a column, or a dotted path into its UDT fields
   * @param selector what to take
   * @return the part
   */
  public static KeyPart of(String path, Selector selector) {
    return new KeyPart(path, selector, false, false, false, null);
  }

  /**
   * Turns the subject of a condition or an order into a key part.
   *
   * @param expression the subject
   * @return the part that takes the same values
   */
  public static KeyPart of(Expression expression) {
    return expression instanceof KeyPart part
        ? part
        : new KeyPart(
            expression.path(),
            expression.selector(),
            expression.ignoresCase(),
            expression.ignoresAccents(),
            expression.isDescending(),
            expression.property());
  }

  /**
   * Reads the form that the command line takes, such as {@code email:ignore-case}.
   *
   * @param text a path, and after colons any of desc, ignore-case, ignore-accents, elements, keys,
   *     entries, words, substrings, properties and point=LONGITUDE
   * @return the part
   * @throws IllegalArgumentException if the path is empty or a modifier is unknown
   */
  public static KeyPart parse(String text) {
    return KeyPartText.parse(text);
  }

  /**
   * Ignores case, by Unicode's simple case folding, and whether accents are composed. Different
   * letters stay different.
   *
   * @return a copy that ignores case
   */
  public KeyPart ignoreCase() {
    return new KeyPart(path, selector, true, ignoresAccents, isDescending, property);
  }

  /**
   * Ignores accents, and takes other Latin letters as their ASCII forms.
   *
   * @return a copy that ignores accents
   */
  public KeyPart ignoreAccents() {
    return new KeyPart(path, selector, ignoresCase, true, isDescending, property);
  }

  /** {@return a copy whose highest value comes first} */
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
            ? factory + "(" + literal(path) + ")"
            : (selector == Selector.POINT ? "point(" : "property(")
                + literal(path)
                + ", "
                + literal(property)
                + ")")
        + (ignoresCase && selector != Selector.WORDS ? ".ignoreCase()" : "")
        + (ignoresAccents ? ".ignoreAccents()" : "")
        + (isDescending && selector != Selector.VALUE ? ".descending()" : "");
  }

  private static String literal(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
