package io.widerow.internal.session;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.key.Serialized;
import io.widerow.internal.session.parser.ParsedWrite.Relation;
import io.widerow.internal.session.parser.Term;
import io.widerow.internal.session.parser.Term.Bracket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Adjacent key columns, compared with one of {@code options}.
 *
 * @param tuple whether each option is a tuple of the columns' values
 * @param listed whether the only option is a list of the real ones, as in {@code IN ?}
 */
record Restriction(
    List<Column> columns, String operator, List<Operand> options, boolean tuple, boolean listed) {
  static Restriction equal(Column column, Operand value) {
    return new Restriction(List.of(column), "=", List.of(value), false, false);
  }

  static Restriction of(Relation relation, TableShape shape, TermValues values) {
    List<Column> columns =
        relation.columns().stream().map(name -> SchemaNames.column(shape, name)).toList();
    DataType type =
        relation.tuple()
            ? DataTypes.tupleOf(columns.stream().map(Column::type).toArray(DataType[]::new))
            : columns.get(0).type();
    List<Term> terms = List.of(relation.value());
    boolean listed = relation.operator().equals("in");
    if (listed
        && relation.value() instanceof Term.Group group
        && group.bracket() == Bracket.TUPLE) {
      terms = group.items();
      listed = false;
    }
    List<Operand> options = new ArrayList<>(terms.size());
    for (Term term : terms) {
      options.add(
          relation.tuple() && term instanceof Term.Group group && group.bracket() == Bracket.TUPLE
              ? tuple(group.items(), type, values)
              : values.of(term, listed ? DataTypes.listOf(type) : type, true));
    }
    return new Restriction(columns, relation.operator(), options, relation.tuple(), listed);
  }

  /**
   * Item by item, because a marker may replace a computed item, but not one tuple among several.
   */
  private static Operand tuple(List<Term> items, DataType type, TermValues values) {
    List<DataType> inner = Serialized.innerTypes(type);
    if (items.size() != inner.size()) {
      throw Refusals.invalid(
          "Expected " + inner.size() + " values in a tuple of clustering columns");
    }
    return Operand.join(
        type,
        Streams.zip(
                items.stream(), inner.stream(), (item, itemType) -> values.of(item, itemType, true))
            .toList());
  }

  boolean isRange() {
    return operator.startsWith("<") || operator.startsWith(">");
  }

  /** For each option, one value for each column. */
  List<List<ByteBuffer>> rows() {
    String role = "primary key column " + columns.get(0).name();
    List<Operand> each =
        !listed
            ? options
            : Lists.transform(
                Serialized.split(DataTypes.listOf(DataTypes.BLOB), options.get(0).present(role)),
                Operand::of);
    List<List<ByteBuffer>> rows = new ArrayList<>(each.size());
    for (Operand option : each) {
      List<ByteBuffer> row =
          !tuple
              ? List.of(option.present(role))
              : Serialized.splitFields(option.present(role)).stream()
                  .map(field -> Operand.of(field).present(role))
                  .toList();
      if (row.size() != columns.size()) {
        throw Refusals.invalid("Expected " + columns.size() + " values in the tuple for " + role);
      }
      rows.add(row);
    }
    return rows;
  }
}
