package io.widerow.internal.session.parser;

import com.google.common.base.Ascii;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.error.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The parsers' place in the tokens of one write. It holds their limits. */
final class Tokens {
  static final int MAX_TOKENS = 500_000;
  static final int MAX_DEPTH = 64;

  private final List<Token> tokens = new ArrayList<>();
  private int position;
  private int depth;

  Tokens(String text, Span part) {
    Lexer lexer = new Lexer(text, part);
    do {
      if (tokens.size() > MAX_TOKENS) {
        throw new InvalidInputException(
            "it has more than " + MAX_TOKENS + " tokens; bind its large values");
      }
      tokens.add(lexer.next());
    } while (tokens.get(tokens.size() - 1).kind() != Token.Kind.END);
  }

  Token peek(int ahead) {
    return tokens.get(Math.min(position + ahead, tokens.size() - 1));
  }

  @CanIgnoreReturnValue
  Token next() {
    Token token = peek(0);
    position = Math.min(position + 1, tokens.size() - 1);
    return token;
  }

  /** Moves past this keyword or symbol, if it is next. */
  @CanIgnoreReturnValue
  boolean accept(String expected) {
    boolean found = peek(0).is(expected);
    position += found ? 1 : 0;
    return found;
  }

  void expect(String... sequence) {
    for (String expected : sequence) {
      if (!accept(expected)) {
        throw unexpected(Ascii.toUpperCase(expected));
      }
    }
  }

  void expectEnd() {
    while (peek(0).is(";")) {
      next();
    }
    if (peek(0).kind() != Token.Kind.END) {
      throw unexpected("the end");
    }
  }

  @CanIgnoreReturnValue
  String name() {
    if (!peek(0).isName()) {
      throw unexpected("a name");
    }
    return next().text();
  }

  /** One or more items with {@code separator} between them. */
  <T> List<T> separatedBy(String separator, Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (accept(separator));
    return items;
  }

  /** Any number of items with commas between them, and then {@code close}. */
  <T> List<T> until(String close, Supplier<T> item) {
    List<T> items = peek(0).is(close) ? List.of() : separatedBy(",", item);
    expect(close);
    return items;
  }

  /** Every rule that calls itself goes through here, which bounds the stack. */
  <T> T nested(Supplier<T> rule) {
    if (++depth > MAX_DEPTH) {
      throw new InvalidInputException("it is nested more than " + MAX_DEPTH + " deep");
    }
    T result = rule.get();
    depth--;
    return result;
  }

  /** From {@code first} to the last token that was read. */
  Span since(Token first) {
    return first.span().through(tokens.get(position - 1).span());
  }

  SyntaxException unexpected(String expected) {
    return new SyntaxException(
        "expected " + expected + " at character " + (peek(0).span().start() + 1));
  }
}
