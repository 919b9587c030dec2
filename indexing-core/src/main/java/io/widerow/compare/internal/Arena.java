package io.widerow.compare.internal;

import io.widerow.compare.Contender;
import io.widerow.index.Index;
import io.widerow.query.Query;
import java.util.List;

/** Sets up contenders for one set of index definitions. */
public final class Arena<T> {
  final Scratch scratch;
  final Schema schema;
  final Model<T> model;
  final List<Index> indexes;

  public Arena(Scratch scratch, Model<T> model, List<Index> indexes) {
    this.scratch = scratch;
    this.schema = scratch.schema();
    this.model = model;
    this.indexes = List.copyOf(indexes);
  }

  /**
   * Creates what is missing of a contender's tables. Entering again gives a second client.
   *
   * @param searches native indexes are also made for the columns that these restrict
   */
  public Entrant<T> enter(Contender contender, String table, List<Search> searches) {
    scratch.createTable(table, schema.definition());
    return switch (contender) {
      case WIDEROW -> new WiderowEntrant<>(this, table);
      case HAND_KEPT -> new HandKeptEntrant<>(this, table);
      case VIEW -> new ViewEntrant<>(this, table);
      case SAI, SASI, LEGACY_INDEX, FILTERING ->
          new NativeEntrant<>(this, table, contender, searches);
    };
  }

  public List<Search> searches(List<Query> variants, int limit) {
    return variants.stream().map(query -> new Search(schema, indexes, query, limit)).toList();
  }

  public AnswerCheck<T> check(List<T> rows, List<Search> variants) {
    return new AnswerCheck<>(schema, model, rows, variants);
  }

  List<Subject> keyOf(Index index) {
    return index.parts().stream().map(part -> Subject.of(schema, part)).toList();
  }
}
