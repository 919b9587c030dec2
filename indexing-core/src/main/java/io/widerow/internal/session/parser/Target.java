package io.widerow.internal.session.parser;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The table that one write changes.
 *
 * @param keyspace null if the statement names none
 * @param name where the table is named
 * @param write the whole write. One that is not part of a batch runs to the end of the text, and
 *     its markers are not counted.
 * @param deletes whether it is a DELETE
 */
public record Target(
    @Nullable String keyspace, String table, Span name, Span write, boolean deletes) {
  /**
   * The writes in a statement; none if it is a read or changes the schema. Only a batch is read
   * past the table's name. This has no limits and accepts any text, so that statements on tables
   * without indexes are never refused. It relies on the keywords being reserved.
   */
  public static List<Target> in(String text) {
    Lexer lexer = new Lexer(text);
    Token first = lexer.next();
    while (first.kind() == Token.Kind.SYMBOL) {
      first = lexer.next();
    }
    if (first.is("begin")) {
      return inBatch(lexer);
    } else if (!startsWrite(first) && !first.is("truncate")) {
      return List.of();
    }
    Span whole = new Span(0, text.length(), 0, Integer.MAX_VALUE);
    Token name = lexer.next();
    if (first.is("delete")) {
      while (!name.is("from") && name.kind() != Token.Kind.END) {
        name = lexer.next();
      }
    }
    if (name.is("into") || name.is("from") || name.is("table") || name.is("columnfamily")) {
      name = lexer.next();
    }
    return List.of(of(first, name, lexer.next().is(".") ? lexer.next() : null, whole));
  }

  private static List<Target> inBatch(Lexer lexer) {
    List<Target> targets = new ArrayList<>();
    Token token = lexer.next();
    while (token.kind() != Token.Kind.END) {
      if (!startsWrite(token)) {
        token = lexer.next();
        continue;
      }
      Token first = token;
      Token last = token;
      Token name = null;
      Token afterDot = null;
      for (token = lexer.next(); !endsWrite(token); last = token, token = lexer.next()) {
        if (name == null && (last.is("update") || last.is("into") || last.is("from"))) {
          name = token;
        } else if (name != null && token.is(".") && last.equals(name)) {
          token = lexer.next();
          afterDot = token;
        }
      }
      targets.add(
          of(first, name == null ? last : name, afterDot, first.span().through(last.span())));
    }
    return targets;
  }

  private static Target of(Token verb, Token first, @Nullable Token afterDot, Span write) {
    boolean deletes = verb.is("delete");
    return afterDot == null
        ? new Target(null, first.text(), first.span(), write, deletes)
        : new Target(
            first.text(), afterDot.text(), first.span().through(afterDot.span()), write, deletes);
  }

  private static boolean startsWrite(Token token) {
    return token.is("insert") || token.is("update") || token.is("delete");
  }

  private static boolean endsWrite(Token token) {
    return startsWrite(token) || token.is("apply") || token.kind() == Token.Kind.END;
  }

  public boolean isInBatch() {
    return write.start() > 0;
  }
}
