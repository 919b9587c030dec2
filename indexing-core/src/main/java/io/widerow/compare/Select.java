package io.widerow.compare;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.type.DataTypes;
import com.google.common.geometry.S2LatLngRect;
import io.widerow.index.KeyPart;
import io.widerow.internal.entity.Names;
import io.widerow.internal.index.ColumnPath;
import io.widerow.query.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Builds one SELECT, with every value bound. */
final class Select {
  /** Sorts after every text that people write. */
  private static final String LAST_CHARACTER = Character.toString(Character.MAX_CODE_POINT);

  private final String selection;
  private final String table;
  private final List<String> relations = new ArrayList<>();
  private final List<Object> values = new ArrayList<>();
  private String order = "";
  private boolean ordered;
  private boolean isExact = true;

  Select(String selection, String table) {
    this.selection = selection;
    this.table = table;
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
      default -> throw new UnsupportedByContenderException("CQL has no such comparison");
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
    } else if (subject.isSubstrings()) {
      throw new UnsupportedByContenderException("it does not search within a text");
    } else if (subject.isPoint()) {
      restrictPoint(term);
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

  /** CQL has only ranges, so the client has to cut a circle out of its box. */
  private void restrictPoint(Term term) {
    ColumnPath latitude = term.subject().path();
    ColumnPath longitude = requireNonNull(latitude.longitude());
    if (term.operator() != Operator.WITHIN && term.operator() != Operator.WITHIN_BOX) {
      throw new UnsupportedByContenderException("CQL finds places only in a box");
    } else if (!Stream.of(latitude, longitude)
        .allMatch(path -> path.column().type().equals(DataTypes.DOUBLE))) {
      throw new UnsupportedByContenderException(
          "coordinates are compared only as columns of doubles");
    }
    S2LatLngRect box = term.bounds();
    isExact &= term.operator() == Operator.WITHIN_BOX && !box.lng().isInverted();
    boolean isGiven = term.operator() == Operator.WITHIN_BOX;
    relate(
        "%1$s >= ? AND %1$s <= ?".formatted(latitude.column().cql()),
        isGiven ? term.number(0) : box.latLo().degrees(),
        isGiven ? term.number(2) : box.latHi().degrees());
    // Across the date line the longitudes would need an OR.
    if (!box.lng().isInverted()) {
      relate(
          "%1$s >= ? AND %1$s <= ?".formatted(longitude.column().cql()),
          isGiven ? term.number(1) : box.lngLo().degrees(),
          isGiven ? term.number(3) : box.lngHi().degrees());
    }
  }

  /** Whether every row that it selects is a match. */
  boolean isExact() {
    return isExact;
  }

  void like(Term term) {
    relate(
        Names.quote(term.subject().column()) + " LIKE ?",
        (term.operator() == Operator.STARTS_WITH ? "" : "%")
            + prefix(term)
            + (term.operator() == Operator.ENDS_WITH ? "" : "%"));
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
    return cql(selection, order + (limit.isPresent() ? " LIMIT " + limit.getAsInt() : ""));
  }

  String aggregating(String aggregates) {
    return cql(aggregates, "");
  }

  boolean selects(String columns) {
    return selection.equals(columns);
  }

  private String cql(String columns, String tail) {
    return "SELECT "
        + columns
        + " FROM "
        + table
        + (relations.isEmpty() ? "" : " WHERE " + String.join(" AND ", relations))
        + tail
        + " ALLOW FILTERING";
  }

  Object[] values() {
    return values.toArray();
  }
}
