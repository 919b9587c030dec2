package io.widerow.internal.session.parser;

import io.widerow.error.InvalidInputException;
import io.widerow.internal.session.parser.ParsedWrite.Action;
import io.widerow.internal.session.parser.ParsedWrite.Assignment;
import io.widerow.internal.session.parser.ParsedWrite.Json;
import io.widerow.internal.session.parser.ParsedWrite.Kind;
import io.widerow.internal.session.parser.ParsedWrite.Relation;
import io.widerow.internal.session.parser.ParsedWrite.Using;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Parses INSERT, UPDATE, DELETE and TRUNCATE. Anything else is a {@link SyntaxException}, and one
 * that is too large an {@link InvalidInputException}.
 */
public final class WriteParser {
  private static final Set<String> COMPARISONS = Set.of("=", "<", "<=", ">", ">=", "in");

  private final Tokens tokens;
  private final TermParser terms;

  private WriteParser(Tokens tokens) {
    this.tokens = tokens;
    terms = new TermParser(tokens);
  }

  public static ParsedWrite parse(String text, Target target) {
    WriteParser parser = new WriteParser(new Tokens(text, target.write()));
    ParsedWrite write = parser.write();
    parser.tokens.expectEnd();
    return write;
  }

  /** The names of a statement's markers in order, with an empty one for each {@code ?}. */
  public static List<String> markers(String text) {
    List<String> names = new ArrayList<>();
    Lexer lexer = new Lexer(text);
    for (Token token = lexer.next(); token.kind() != Token.Kind.END; token = lexer.next()) {
      if (token.kind() == Token.Kind.MARKER) {
        names.add(token.text());
      }
    }
    return names;
  }

  private ParsedWrite write() {
    if (tokens.accept("insert")) {
      return insert();
    } else if (tokens.accept("update")) {
      return update();
    } else if (tokens.accept("delete")) {
      return delete();
    }
    tokens.expect("truncate");
    tokens.accept(tokens.peek(0).is("table") ? "table" : "columnfamily");
    skipTable();
    return new ParsedWrite(Kind.TRUNCATE, List.of(), null, List.of(), Using.NOTHING, false);
  }

  private ParsedWrite insert() {
    tokens.expect("into");
    skipTable();
    List<Assignment> assignments = new ArrayList<>();
    Json json = null;
    if (tokens.accept("json")) {
      Term document = terms.term();
      boolean defaultUnset = tokens.accept("default") && !tokens.accept("null");
      if (defaultUnset) {
        tokens.expect("unset");
      }
      json = new Json(document, defaultUnset);
    } else {
      tokens.expect("(");
      List<String> columns = tokens.until(")", tokens::name);
      tokens.expect("values", "(");
      for (String column : columns) {
        if (!assignments.isEmpty()) {
          tokens.expect(",");
        }
        assignments.add(new Assignment(column, null, null, Action.SET, terms.term()));
      }
      tokens.expect(")");
    }
    boolean conditional = tokens.accept("if");
    if (conditional) {
      tokens.expect("not", "exists");
    }
    return new ParsedWrite(Kind.INSERT, assignments, json, List.of(), using(tokens), conditional);
  }

  private ParsedWrite update() {
    skipTable();
    Using using = using(tokens);
    tokens.expect("set");
    List<Assignment> assignments = tokens.separatedBy(",", this::assignment);
    return new ParsedWrite(Kind.UPDATE, assignments, null, where(), using, skipConditions());
  }

  private ParsedWrite delete() {
    List<Assignment> cleared = tokens.until("from", this::part);
    skipTable();
    Using using = using(tokens);
    if (using.ttl() != null) {
      throw new SyntaxException("a DELETE takes no TTL");
    }
    return new ParsedWrite(Kind.DELETE, cleared, null, where(), using, skipConditions());
  }

  private void skipTable() {
    tokens.name();
    if (tokens.accept(".")) {
      tokens.name();
    }
  }

  static Using using(Tokens tokens) {
    Using using = Using.NOTHING;
    for (String word = "using"; tokens.accept(word); word = "and") {
      boolean ttl = tokens.accept("ttl");
      if (!ttl) {
        tokens.expect("timestamp");
      }
      Token.Kind kind = tokens.peek(0).kind();
      if (kind != Token.Kind.INTEGER && kind != Token.Kind.MARKER) {
        throw tokens.unexpected("an integer or a marker");
      }
      Term value = new Term.Single(tokens.next());
      using = ttl ? new Using(value, using.timestamp()) : new Using(using.ttl(), value);
    }
    return using;
  }

  /** A column, one element of it or one field, as a DELETE clears it. */
  private Assignment part() {
    String column = tokens.name();
    if (tokens.accept("[")) {
      Term element = terms.term();
      tokens.expect("]");
      return new Assignment(column, element, null, Action.SET, null);
    }
    return new Assignment(
        column, null, tokens.accept(".") ? tokens.name() : null, Action.SET, null);
  }

  private Assignment assignment() {
    Assignment part = part();
    String column = part.column();
    if (part.element() != null || part.field() != null) {
      tokens.expect("=");
      return new Assignment(column, part.element(), part.field(), Action.SET, terms.term());
    }
    Action action =
        tokens.accept("+=") ? Action.ADD : tokens.accept("-=") ? Action.REMOVE : Action.SET;
    if (action == Action.SET) {
      tokens.expect("=");
      if (terms.isColumn(0)) {
        expectColumn(column);
        action = tokens.peek(0).is("-") ? Action.REMOVE : Action.ADD;
        tokens.expect(action == Action.ADD ? "+" : "-");
      }
    }
    Term value = terms.term();
    if (action == Action.SET && tokens.accept("+")) {
      expectColumn(column);
      action = Action.ADD;
    }
    return new Assignment(column, null, null, action, value);
  }

  private void expectColumn(String column) {
    if (!tokens.peek(0).text().equals(column)) {
      throw tokens.unexpected("a value, or the column that is assigned");
    }
    tokens.name();
  }

  private List<Relation> where() {
    tokens.expect("where");
    return tokens.separatedBy("and", this::relation);
  }

  private Relation relation() {
    boolean tuple = tokens.accept("(");
    if (tuple && !tokens.peek(1).is(",") && !(tokens.peek(0).isName() && tokens.peek(1).is(")"))) {
      Relation enclosed = tokens.nested(this::relation);
      tokens.expect(")");
      return enclosed;
    }
    List<String> columns = tuple ? tokens.until(")", tokens::name) : List.of(tokens.name());
    if (COMPARISONS.stream().noneMatch(tokens.peek(0)::is)) {
      throw tokens.unexpected("a comparison or IN");
    }
    return new Relation(columns, tuple, tokens.next().text(), terms.term());
  }

  private boolean skipConditions() {
    boolean conditional = tokens.accept("if");
    while (conditional && tokens.peek(0).kind() != Token.Kind.END) {
      tokens.next();
    }
    return conditional;
  }
}
