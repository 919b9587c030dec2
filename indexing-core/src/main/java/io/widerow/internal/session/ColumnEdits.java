package io.widerow.internal.session;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.google.common.collect.Lists;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Change.Operation;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.Containers;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.Serialized;
import io.widerow.internal.session.parser.ParsedWrite.Action;
import io.widerow.internal.session.parser.ParsedWrite.Assignment;
import io.widerow.internal.session.parser.Term;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gathers what one write does to one column, which it may name several times. */
final class ColumnEdits {
  private final Column column;
  private final boolean needed;
  private final TermValues values;
  private final List<@Nullable ByteBuffer> added = new ArrayList<>();
  private final List<@Nullable ByteBuffer> removed = new ArrayList<>();
  private Change.@Nullable Edit whole;
  private boolean opaque;

  /** {@code needed} says that an index's keys depend on the column. */
  ColumnEdits(Column column, boolean needed, TermValues values) {
    this.column = column;
    this.needed = needed;
    this.values = values;
  }

  void set(Operand value) {
    if (value.isUnknown()) {
      opaque = true;
    } else if (!value.isUnset()) {
      whole = Change.Edit.set(column, Containers.stored(column, value.bytes()));
    }
  }

  void apply(Assignment assignment) {
    DataType type = column.type();
    Term element = assignment.element();
    String field = assignment.field();
    if (element == null && field == null && assignment.action() == Action.SET) {
      set(valueOf(assignment, type));
    } else if (!column.isMultiCell() || (field != null) != (type instanceof UserDefinedType)) {
      throw Refusals.invalid(
          "Invalid operation for column " + column.name() + " of type " + type.asCql(true, true));
    } else if (field != null) {
      setField(assignment, (UserDefinedType) type, field);
    } else if (element != null) {
      setElement(assignment, element);
    } else if (assignment.action() == Action.ADD) {
      collect(added, type, valueOf(assignment, type));
    } else {
      collect(removed, removalType(), valueOf(assignment, removalType()));
    }
  }

  private Operand valueOf(Assignment assignment, DataType type) {
    return assignment.value() == null ? Operand.NULL : values.of(assignment.value(), type, needed);
  }

  private DataType removalType() {
    return column.type() instanceof MapType map ? DataTypes.setOf(map.getKeyType()) : column.type();
  }

  private void collect(List<@Nullable ByteBuffer> items, DataType type, Operand collection) {
    opaque |= collection.isUnknown();
    items.addAll(Serialized.split(type, collection.bytes()));
  }

  private void setField(Assignment assignment, UserDefinedType type, String field) {
    int position = SchemaNames.field(type, field);
    Operand value = valueOf(assignment, type.getFieldTypes().get(position));
    if (!value.isUnset()) {
      opaque = true;
      added.addAll(Collections.nCopies(type.getFieldTypes().size() - added.size(), null));
      added.set(position, value.bytes());
    }
  }

  private void setElement(Assignment assignment, Term element) {
    List<DataType> inner = Serialized.innerTypes(column.type());
    Operand value = valueOf(assignment, inner.get(inner.size() - 1));
    if (value.isUnset()) {
      return;
    } else if (column.type() instanceof ListType) {
      // Which element has that position is known only when the write lands.
      opaque = true;
      Optional.ofNullable(value.bytes()).ifPresent(added::add);
      return;
    }
    Operand key = values.of(element, inner.get(0), needed);
    if (key.isUnknown() || value.isUnknown()) {
      opaque = true;
    } else if (value.bytes() == null) {
      removed.add(key.present("a key of " + column.name()));
    } else if (column.type() instanceof MapType) {
      Collections.addAll(added, key.present("a key of " + column.name()), value.bytes());
    } else {
      throw Refusals.invalid("Invalid operation for set column " + column.name());
    }
  }

  void addTo(List<Change.Edit> edits) {
    DataType type = column.type();
    if (whole != null) {
      edits.add(whole);
    } else if (opaque || (type instanceof ListType && !added.isEmpty())) {
      // An addition to a list is opaque too: it may be a prepend, and must never be replayed.
      boolean told =
          !added.isEmpty() && (type instanceof ListType || type instanceof UserDefinedType);
      edits.add(
          new Change.Edit(column, Operation.OPAQUE, told ? Serialized.join(type, added) : null));
    } else {
      if (!added.isEmpty()) {
        edits.add(new Change.Edit(column, Operation.ADD, Containers.join(type, winnersLast())));
      }
      if (!removed.isEmpty()) {
        edits.add(
            new Change.Edit(column, Operation.REMOVE, Containers.join(removalType(), removed)));
      }
    }
  }

  /** Two values for one key of a map have one timestamp, so the greater bytes win. */
  private List<@Nullable ByteBuffer> winnersLast() {
    return !(column.type() instanceof MapType) || added.size() == 2
        ? added
        : Lists.partition(added, 2).stream()
            .sorted(Comparator.comparing(entry -> Bytes.copyOf(requireNonNull(entry.get(1)))))
            .flatMap(List::stream)
            .toList();
  }
}
