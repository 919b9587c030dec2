package io.widerow.internal.session.parser;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One write, with its names and values as they were written.
 *
 * @param assignments an INSERT's include its primary key. A DELETE of whole rows has none.
 * @param json the document of an {@code INSERT JSON}
 * @param conditional whether it has an IF clause, which is left to the server
 */
public record ParsedWrite(
    Kind kind,
    List<Assignment> assignments,
    @Nullable Json json,
    List<Relation> where,
    Using using,
    boolean conditional) {

  /** Whether it has no condition, and only sets whole columns to bound values or deletes. */
  public boolean onlyBindsValues() {
    boolean only = json == null && !conditional;
    for (Assignment each : assignments) {
      only &=
          each.element == null
              && each.field == null
              && each.action == Action.SET
              && (each.value == null || isMarker(each.value));
    }
    for (Relation relation : where) {
      only &= isMarker(relation.value);
    }
    return only;
  }

  private static boolean isMarker(Term term) {
    return term instanceof Term.Single single && single.token().kind() == Token.Kind.MARKER;
  }

  /** The statement's first word. */
  public enum Kind {
    INSERT,
    UPDATE,
    DELETE,
    TRUNCATE
  }

  /** What an assignment does with its value. ADD to a list is an append or a prepend. */
  public enum Action {
    SET,
    ADD,
    REMOVE
  }

  /**
   * Changes a column, or only its {@code element} or {@code field}.
   *
   * @param value null in a DELETE
   */
  public record Assignment(
      String column,
      @Nullable Term element,
      @Nullable String field,
      Action action,
      @Nullable Term value) {}

  /**
   * A restriction in a WHERE clause.
   *
   * @param tuple whether the columns are in parentheses, so that each value is a tuple
   * @param operator a comparison's symbol, or "in"
   */
  public record Relation(List<String> columns, boolean tuple, String operator, Term value) {}

  /** {@code defaultUnset} says that columns which the document omits are left alone. */
  public record Json(Term document, boolean defaultUnset) {}

  /** The USING clause. */
  public record Using(@Nullable Term ttl, @Nullable Term timestamp) {
    static final Using NOTHING = new Using(null, null);
  }
}
