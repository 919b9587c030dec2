package io.widerow.internal.entity;

import com.google.common.collect.ImmutableSet;
import io.widerow.error.InvalidInputException;
import io.widerow.error.SchemaException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Maps the properties of a record or a JavaBean to the columns of the same names. */
final class ObjectMapping<T> implements Mapping<T> {
  private final TableShape shape;
  private final Class<T> type;
  private final ObjectType objectType;
  private final Column[] columns;
  private final Decoders.Decoder[] decoders;
  private final ImmutableSet<Column> columnSet;

  ObjectMapping(TableShape shape, Class<T> type, @Nullable ObjectMapping<T> earlier) {
    this.shape = shape;
    this.type = type;
    objectType = ObjectType.of(type);
    columns = new Column[objectType.names().size()];
    decoders = new Decoders.Decoder[columns.length];
    for (int i = 0; i < columns.length; i++) {
      try {
        columns[i] = columnOf(i, earlier);
        decoders[i] = shape.values().decoders().of(columns[i].type(), objectType.type(i));
      } catch (InvalidInputException e) {
        throw new SchemaException(
            "Cannot map "
                + type.getSimpleName()
                + "."
                + objectType.names().get(i)
                + ": "
                + e.getMessage(),
            e);
      }
    }
    columnSet = ImmutableSet.copyOf(columns);
    if (columnSet.size() < columns.length) {
      throw new SchemaException("Two properties of " + type.getSimpleName() + " map to one column");
    }
  }

  /** A running application keeps its primary key when that is renamed. */
  private Column columnOf(int component, @Nullable ObjectMapping<T> earlier) {
    String name = objectType.names().get(component);
    Column former = earlier == null ? null : earlier.columns[component];
    return shape.find(name) == null
            && former != null
            && former.isKey()
            && former.position() < shape.primaryKey().size()
        ? shape.primaryKey().get(former.position())
        : shape.column(name);
  }

  @Override
  public TableShape shape() {
    return shape;
  }

  @Override
  public Mapping<T> on(TableShape later) {
    return new ObjectMapping<>(later, type, this);
  }

  @Override
  public Set<Column> columns() {
    return columnSet;
  }

  @Override
  public T read(Cells cells) {
    @Nullable Object[] components = new Object[columns.length];
    for (int i = 0; i < columns.length; i++) {
      components[i] = decoders[i].decode(cells.get(columns[i]));
    }
    return type.cast(objectType.create(components));
  }

  @Override
  public List<Change.Edit> write(T entity) {
    List<Change.Edit> edits = new ArrayList<>(columns.length);
    for (int i = 0; i < columns.length; i++) {
      edits.add(Change.Edit.set(columns[i], shape.encode(columns[i], objectType.get(entity, i))));
    }
    return edits;
  }
}
