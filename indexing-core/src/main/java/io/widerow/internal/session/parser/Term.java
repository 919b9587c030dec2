package io.widerow.internal.session.parser;

import java.util.List;

/** A value in a statement. */
public sealed interface Term {
  Span span();

  /** A marker, a number, a string, a UUID, a blob, a duration, or a word such as {@code null}. */
  record Single(Token token) implements Term {
    @Override
    public Span span() {
      return token.span();
    }
  }

  /** In a map or a UDT, keys and values alternate, and a field's name is a {@link Single}. */
  record Group(Bracket bracket, List<Term> items, Span span) implements Term {}

  /** Empty braces are a SET, and parentheses around one term are a TUPLE. */
  enum Bracket {
    LIST,
    SET,
    MAP,
    TUPLE
  }

  /** {@code fromJson(argument)}. */
  record FromJson(Term argument, Span span) implements Term {}

  /** Any other function call, a cast, a type hint or arithmetic. */
  record Computed(Span span) implements Term {}
}
