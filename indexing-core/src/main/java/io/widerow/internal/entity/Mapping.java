package io.widerow.internal.entity;

import static java.util.Objects.requireNonNull;

import io.widerow.entity.EntityMapper;
import io.widerow.entity.EntityRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** How one Java type is read from, and written to, one table. */
public interface Mapping<T> {
  TableShape shape();

  /** The same mapping for a later shape of the table. */
  Mapping<T> on(TableShape later);

  /** The columns that {@link #read} needs. */
  Set<Column> columns();

  T read(Cells cells);

  /** Whether {@link #read} calls a mapper of the application's, which may block. */
  default boolean callsApplication() {
    return false;
  }

  /** One assignment for each column that {@code entity} gives, its primary key included. */
  List<Change.Edit> write(T entity);

  default Change save(TableShape shape, T entity, int ttl) {
    Cells key = new Cells(shape);
    List<Change.Edit> edits = new ArrayList<>();
    for (Change.Edit edit : write(requireNonNull(entity, "entity"))) {
      if (edit.column().isKey()) {
        key.set(edit.column(), edit.value());
      } else {
        edits.add(edit);
      }
    }
    return new Change(Change.Kind.SAVE, key.key(shape), edits, ttl);
  }

  /** For a record, a JavaBean, {@link EntityRow}, {@code Map}, or Jackson's object node. */
  static <T> Mapping<T> of(TableShape shape, Class<T> type) {
    EntityMapper<T> plain = PlainMappers.of(type);
    return plain == null
        ? new ObjectMapping<>(shape, type, null)
        : new MapperMapping<>(shape, plain);
  }

  static <T> Mapping<T> of(TableShape shape, EntityMapper<T> mapper) {
    return new MapperMapping<>(shape, mapper);
  }

  /** Rows of the named columns, or of all if none is named. */
  static Mapping<EntityRow> rows(TableShape shape, List<String> columns) {
    return of(shape, PlainMappers.rows(columns));
  }
}
