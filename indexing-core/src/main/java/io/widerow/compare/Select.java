package io.widerow.compare;

import static java.util.Objects.requireNonNull;

import io.widerow.index.KeyPart;
import io.widerow.internal.entity.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** Builds one SELECT, with every value bound. */
final class Select {
  /** Sorts after every text that people write. */
  private static final String LAST_CHARACTER = Character.toString(Character.MAX_CODE_POINT);

  private final String from;
  private final List<String> relations = new ArrayList<>();
  private final List<Object> values = new ArrayList<>();
  private String order = "";
  private boolean ordered;

  Select(String selection, String table) {
    from = "SELECT " + selection + " FROM " + table;
  }

  /** Restricts a column that holds the subject's values themselves. */
  void restrict(String column, Term term) {
    String name = Names.quote(column);
    List<Object> given = term.values();
    switch (term.operator()) {
      case IN ->
          relate(
              name + (given.size() == 1 ? " = ?" : " IN ?"),
              given.size() == 1 ? given.get(0) : given);
      case LESS_THAN -> relate(name + " < ?", given.get(0));
      case AT_MOST -> relate(name + " <= ?", given.get(0));
      case GREATER_THAN -> relate(name + " > ?", given.get(0));
      case AT_LEAST -> relate(name + " >= ?", given.get(0));
      case BETWEEN -> relate(name + " >= ? AND " + name + " < ?", given.toArray());
      case BETWEEN_INCLUSIVE -> relate(name + " >= ? AND " + name + " <= ?", given.toArray());
      case STARTS_WITH ->
          relate(name + " >= ? AND " + name + " < ?", prefix(term), prefix(term) + LAST_CHARACTER);
      case IS_NULL, IS_NOT_NULL ->
          throw new UnsupportedByContenderException("CQL cannot test for null");
    }
  }

  /** Restricts the entity's own column, by an index or by filtering. */
  void restrictEntity(Term term, boolean foldsCase) {
    ResolvedPart subject = term.subject();
    String name = Names.quote(subject.column());
    if (!subject.fields().isEmpty()) {
      throw new UnsupportedByContenderException("CQL cannot restrict a field of a UDT");
    } else if (subject.part().selector() == KeyPart.Selector.WORDS) {
      throw new UnsupportedByContenderException("it does not search words");
    } else if (subject.part().ignoresAccents() || (subject.part().ignoresCase() && !foldsCase)) {
      throw new UnsupportedByContenderException(
          "it cannot ignore " + (subject.part().ignoresAccents() ? "accents" : "case"));
    } else if (subject.isWholeColumn()) {
      restrict(subject.column(), term);
    } else if (!term.isEquality() || term.values().size() != 1) {
      throw new UnsupportedByContenderException("CQL tests a collection for one exact value only");
    } else if (term.values().get(0)
            instanceof com.datastax.oss.driver.api.core.data.TupleValue entry
        && subject.part().selector() == KeyPart.Selector.ENTRIES) {
      relate(
          name + "[?] = ?", requireNonNull(entry.getObject(0)), requireNonNull(entry.getObject(1)));
    } else {
      relate(
          name
              + (subject.part().selector() == KeyPart.Selector.KEYS
                  ? " CONTAINS KEY ?"
                  : " CONTAINS ?"),
          term.values().get(0));
    }
  }

  void like(Term term) {
    relate(Names.quote(term.subject().column()) + " LIKE ?", prefix(term) + "%");
  }

  private static String prefix(Term term) {
    if (term.values().get(0) instanceof String text) {
      return text;
    }
    throw new UnsupportedByContenderException("CQL has no prefix search on blobs");
  }

  private void relate(String relation, Object... bound) {
    relations.add(relation);
    values.addAll(List.of(bound));
  }

  /** The server gives the query's order, with this ORDER BY or with none. */
  void ordered(String clause) {
    order = clause;
    ordered = true;
  }

  boolean isOrdered() {
    return ordered;
  }

  /** ALLOW FILTERING costs nothing where it is not needed. */
  String cql(OptionalInt limit) {
    return from
        + (relations.isEmpty() ? "" : " WHERE " + String.join(" AND ", relations))
        + order
        + (limit.isPresent() ? " LIMIT " + limit.getAsInt() : "")
        + " ALLOW FILTERING";
  }

  Object[] values() {
    return values.toArray();
  }
}
