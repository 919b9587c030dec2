package io.widerow.internal.session.parser;

/**
 * One token of CQL.
 *
 * @param text without quotes; a word in lower case; a marker's name, which is empty for {@code ?}
 */
public record Token(Kind kind, String text, Span span) {
  /** A word is a keyword or an unquoted name. */
  public enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    INTEGER,
    FLOAT,
    UUID,
    HEX,
    DURATION,
    MARKER,
    SYMBOL,
    END
  }

  /** Whether it is this keyword or symbol. */
  public boolean is(String expected) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equals(expected);
  }

  boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }
}
