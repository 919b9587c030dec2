package io.widerow.internal.session.parser;

import io.widerow.internal.session.parser.Term.Bracket;
import io.widerow.internal.session.parser.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Parses values. As in Cassandra, a value never refers to a column. */
final class TermParser {
  private static final Set<String> OPERATORS = Set.of("+", "-", "*", "/", "%");
  // The last choice is an ISO 8601 duration, such as P1DT2H. A name such as p99 is none.
  private static final Pattern CONSTANT_WORD =
      Pattern.compile("null|true|false|nan|infinity|p(?:t?\\d++[ymwdhs])++");

  private final Tokens tokens;

  TermParser(Tokens tokens) {
    this.tokens = tokens;
  }

  Term term() {
    return tokens.nested(this::arithmetic);
  }

  private Term arithmetic() {
    Token first = tokens.peek(0);
    Term term = operand();
    // In "c = [1] + c" the plus belongs to the assignment.
    while (isOperator(tokens.peek(0)) && !isColumn(1)) {
      tokens.next();
      operand();
      term = new Term.Computed(tokens.since(first));
    }
    return term;
  }

  private static boolean isOperator(Token token) {
    return token.kind() == Kind.SYMBOL && OPERATORS.contains(token.text());
  }

  /** Whether a name lies {@code ahead} that is neither a constant nor a function's. */
  boolean isColumn(int ahead) {
    Token token = tokens.peek(ahead);
    return token.isName()
        && !(token.kind() == Kind.WORD && CONSTANT_WORD.matcher(token.text()).matches())
        && !tokens.peek(ahead + (tokens.peek(ahead + 1).is(".") ? 3 : 1)).is("(");
  }

  private Term operand() {
    Token first = tokens.peek(0);
    if (tokens.accept("-")) {
      tokens.nested(this::operand);
      return new Term.Computed(tokens.since(first));
    } else if (first.is("(") && isColumn(1)) {
      tokens.next();
      skipType();
      tokens.nested(this::operand);
      return new Term.Computed(tokens.since(first));
    } else if (tokens.accept("(")) {
      return new Term.Group(Bracket.TUPLE, tokens.until(")", this::term), tokens.since(first));
    } else if (tokens.accept("[")) {
      return new Term.Group(Bracket.LIST, tokens.until("]", this::term), tokens.since(first));
    } else if (tokens.accept("{")) {
      return braces(first);
    } else if (first.kind() == Kind.SYMBOL || first.kind() == Kind.END || isColumn(0)) {
      throw tokens.unexpected("a value");
    } else if (first.isName() && (tokens.peek(1).is("(") || tokens.peek(1).is("."))) {
      return call(first);
    }
    return new Term.Single(tokens.next());
  }

  private Term braces(Token first) {
    List<Term> items = new ArrayList<>();
    int entries = 0;
    if (!tokens.peek(0).is("}")) {
      do {
        boolean field = isColumn(0) && tokens.peek(1).is(":");
        items.add(field ? new Term.Single(tokens.next()) : term());
        if (entries > 0 || (items.size() == 1 && tokens.peek(0).is(":"))) {
          tokens.expect(":");
          items.add(term());
          entries++;
        }
      } while (tokens.accept(","));
    }
    tokens.expect("}");
    return new Term.Group(entries > 0 ? Bracket.MAP : Bracket.SET, items, tokens.since(first));
  }

  private Term call(Token first) {
    String name = tokens.name();
    if (tokens.accept(".")) {
      name = name.equals("system") ? tokens.name() : name + "." + tokens.name();
    }
    tokens.expect("(");
    if (name.equals("cast")) {
      term();
      tokens.expect("as");
      skipType();
      return new Term.Computed(tokens.since(first));
    }
    List<Term> arguments = tokens.until(")", this::term);
    return arguments.size() == 1 && (name.equals("fromjson") || name.equals("from_json"))
        ? new Term.FromJson(arguments.get(0), tokens.since(first))
        : new Term.Computed(tokens.since(first));
  }

  /** Moves past a type and the parenthesis that closes it. */
  private void skipType() {
    while (!tokens.accept(")")) {
      Token token = tokens.peek(0);
      boolean punctuation = token.is("<") || token.is(">") || token.is(",") || token.is(".");
      if (!punctuation && !token.isName() && token.kind() != Kind.INTEGER) {
        throw tokens.unexpected("a type");
      }
      tokens.next();
    }
  }
}
