package io.widerow.internal.entity;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.widerow.entity.EntityMapper;
import io.widerow.error.InvalidInputException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Maps through an {@link EntityMapper}. */
final class MapperMapping<T> implements Mapping<T> {
  private final TableShape shape;
  private final EntityMapper<T> mapper;
  private final ImmutableSet<Column> columns;

  MapperMapping(TableShape shape, EntityMapper<T> mapper) {
    this.shape = shape;
    this.mapper = mapper;
    List<Column> wanted =
        mapper.columns().isEmpty()
            ? shape.columns()
            : Lists.transform(mapper.columns(), shape::column);
    columns =
        wanted.stream().sorted(Comparator.comparingInt(Column::position)).collect(toImmutableSet());
  }

  @Override
  public TableShape shape() {
    return shape;
  }

  @Override
  public Mapping<T> on(TableShape later) {
    return new MapperMapping<>(later, mapper);
  }

  @Override
  public Set<Column> columns() {
    return columns;
  }

  @Override
  public boolean callsApplication() {
    return !(mapper instanceof PlainMappers.Plain);
  }

  @Override
  public T read(Cells cells) {
    return mapper.fromRow(new CellsRow(shape, columns, cells));
  }

  @Override
  public List<Change.Edit> write(T entity) {
    // In the table's order, so that maps in any order share one prepared statement.
    Map<Integer, Change.Edit> edits = new TreeMap<>();
    mapper
        .toColumns(entity)
        .forEach(
            (name, value) -> {
              Column column = shape.column(name);
              if (edits.put(column.position(), Change.Edit.set(column, shape.encode(column, value)))
                  != null) {
                throw new InvalidInputException("Column " + column.name() + " is given twice");
              }
            });
    return List.copyOf(edits.values());
  }
}
