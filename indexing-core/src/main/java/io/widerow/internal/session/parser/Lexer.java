package io.widerow.internal.session.parser;

import com.google.common.base.Ascii;
import io.widerow.internal.session.parser.Token.Kind;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Cuts CQL into tokens where Cassandra does, one at a time. It never fails: a character that starts
 * no token is a symbol, which no grammar rule accepts.
 */
final class Lexer {
  // Possessive groups keep the matcher from recursing on a long input.
  private static final Pattern NUMBER =
      Pattern.compile(
          "(0x[0-9a-f]*+)|(-?(?:\\d++(?:mo|ms|us|\u00b5s|ns|[ywdhms]))++)"
              + "|-?\\d++((?:\\.\\d*+)?(?:e[+-]?\\d++)?)",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private final String text;
  private final int limit;
  // The open brackets. A brace turns into a colon between an entry's key and its end.
  private final StringBuilder brackets = new StringBuilder();
  private int position;
  private int markers;
  private boolean afterOperand;

  Lexer(String text) {
    this(text, new Span(0, text.length(), 0, 0));
  }

  Lexer(String text, Span part) {
    this.text = text;
    position = part.start();
    limit = part.end();
    markers = part.firstMarker();
  }

  Token next() {
    skipBlanks();
    int start = position;
    if (start >= limit) {
      return token(Kind.END, "", start);
    }
    char first = text.charAt(start);
    if (first == '?' || (first == ':' && !separatesEntry())) {
      return marker();
    }
    Token token = constantOrName();
    afterOperand = token.kind() != Kind.SYMBOL || ")]}".indexOf(first) >= 0;
    if (token.kind() == Kind.SYMBOL) {
      followBrackets(first);
    }
    return token;
  }

  private Token constantOrName() {
    int start = position;
    char first = charAt(start);
    if (first == '\'' || first == '"') {
      return quoted(first);
    } else if (first == '$' && charAt(start + 1) == '$') {
      int end = text.indexOf("$$", start + 2);
      position = end < 0 ? limit : end + 2;
      return end < 0
          ? token(Kind.SYMBOL, "$$", start)
          : token(Kind.STRING, text.substring(start + 2, end), start);
    } else if (charAt(start + 8) == '-' && UUID.matcher(text).region(start, limit).lookingAt()) {
      position += 36;
      return token(Kind.UUID, text.substring(start, position), start);
    } else if (isDigit(first) || (first == '-' && isDigit(charAt(start + 1)))) {
      return number();
    } else if (isLetter(first)) {
      while (isLetter(charAt(position)) || isDigit(charAt(position)) || charAt(position) == '_') {
        position++;
      }
      return token(Kind.WORD, Ascii.toLowerCase(text.substring(start, position)), start);
    }
    position =
        Math.min(limit, start + ("<>!+-".indexOf(first) >= 0 && charAt(start + 1) == '=' ? 2 : 1));
    return token(Kind.SYMBOL, text.substring(start, position), start);
  }

  private Token number() {
    int start = position;
    Matcher number = NUMBER.matcher(text).region(start, limit);
    number.lookingAt();
    position = number.end();
    Kind kind =
        number.start(1) >= 0
            ? Kind.HEX
            : number.start(2) >= 0
                ? Kind.DURATION
                : number.start(3) == position ? Kind.INTEGER : Kind.FLOAT;
    return token(kind, number.group(), start);
  }

  private Token quoted(char quote) {
    int start = position;
    String single = String.valueOf(quote);
    do {
      int end = text.indexOf(quote, position + 1);
      if (end < 0) {
        position = limit;
        return token(Kind.SYMBOL, single, start);
      }
      position = end + 1;
    } while (charAt(position) == quote);
    String content = text.substring(start + 1, position - 1).replace(single + quote, single);
    return token(quote == '"' ? Kind.QUOTED_NAME : Kind.STRING, content, start);
  }

  private Token marker() {
    int start = position++;
    String name = "";
    afterOperand = true;
    if (text.charAt(start) == ':') {
      skipBlanks();
      if (!isLetter(charAt(position)) && charAt(position) != '"') {
        return token(Kind.SYMBOL, ":", start);
      }
      name = constantOrName().text();
    }
    return new Token(Kind.MARKER, name, new Span(start, position, markers++, markers));
  }

  /** Whether a colon here stands between a key and its value, and so starts no named marker. */
  private boolean separatesEntry() {
    return afterOperand && !brackets.isEmpty() && brackets.charAt(brackets.length() - 1) == '{';
  }

  private void followBrackets(char symbol) {
    int last = brackets.length() - 1;
    if ("([{".indexOf(symbol) >= 0) {
      brackets.append(symbol);
    } else if (last >= 0 && ")]}".indexOf(symbol) >= 0) {
      brackets.setLength(last);
    } else if (last >= 0 && (symbol == ':' || (symbol == ',' && brackets.charAt(last) == ':'))) {
      brackets.setCharAt(last, symbol == ':' ? ':' : '{');
    }
  }

  private void skipBlanks() {
    while (position < limit) {
      char first = text.charAt(position);
      if (first == ' ' || first == '\n' || first == '\t' || first == '\r') {
        position++;
      } else if ((first == '-' || first == '/') && charAt(position + 1) == first) {
        while (position < limit && charAt(position) != '\n' && charAt(position) != '\r') {
          position++;
        }
      } else if (first == '/' && charAt(position + 1) == '*') {
        int end = text.indexOf("*/", position + 2);
        position = end < 0 ? limit : end + 2;
      } else {
        return;
      }
    }
  }

  private Token token(Kind kind, String content, int start) {
    return new Token(kind, content, new Span(start, position, markers, markers));
  }

  private char charAt(int index) {
    return index < limit ? text.charAt(index) : '\0';
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isLetter(char c) {
    return Ascii.isLowerCase(c) || Ascii.isUpperCase(c);
  }
}
