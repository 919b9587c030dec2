package io.widerow.internal.session;

import static java.util.stream.Collectors.toSet;

import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.cql.Partitions;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyEncoding;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The rows that a write names: some prefixes of the primary key, and perhaps a range after them.
 */
final class KeySelection {
  /** The most rows that one statement or batch may name. */
  static final int MAX_ROWS = 10_000;

  private final TableShape shape;
  private final List<Restriction> bounds = new ArrayList<>(0);
  private List<List<ByteBuffer>> prefixes = List.of(List.of());
  private int length;

  /** Refuses, as Cassandra would, restrictions that skip a column or go on after a range. */
  KeySelection(TableShape shape, List<Restriction> restrictions) {
    this.shape = shape;
    restrictions.sort(
        Comparator.comparingInt(restriction -> restriction.columns().get(0).position()));
    for (Restriction restriction : restrictions) {
      checkIsNext(restriction);
      if (restriction.isRange()) {
        bounds.add(restriction);
      } else {
        extend(restriction.rows());
        length += restriction.columns().size();
      }
    }
    if (length < shape.partitionKey().size()) {
      throw missing();
    }
  }

  private void checkIsNext(Restriction restriction) {
    int position = length;
    for (Column column : restriction.columns()) {
      boolean clashes =
          bounds.stream()
              .anyMatch(
                  bound ->
                      !restriction.isRange()
                          || bound.operator().charAt(0) == restriction.operator().charAt(0));
      if (!column.isKey()
          || column.position() != position++
          || clashes
          || (column.kind() == Column.Kind.PARTITION_KEY
              && (restriction.tuple() || restriction.isRange()))) {
        throw Refusals.invalid(
            "Invalid restriction on column "
                + column.name()
                + ": a write names the columns of the primary key "
                + Lists.transform(shape.primaryKey(), Column::name)
                + " once each, with no gap");
      }
    }
  }

  private void extend(List<List<ByteBuffer>> rows) {
    if ((long) prefixes.size() * rows.size() > MAX_ROWS) {
      throw tooManyRows();
    }
    Set<List<ByteBuffer>> longer = new LinkedHashSet<>();
    for (List<ByteBuffer> prefix : prefixes) {
      rows.forEach(
          row ->
              longer.add(ImmutableList.<ByteBuffer>builder().addAll(prefix).addAll(row).build()));
    }
    prefixes = List.copyOf(longer);
  }

  static InvalidInputException tooManyRows() {
    return new InvalidInputException(
        "it changes more than " + MAX_ROWS + " rows at once; split it");
  }

  private InvalidQueryException missing() {
    return Refusals.invalid(
        "Primary key column " + shape.primaryKey().get(length).name() + " is missing");
  }

  boolean namesRows() {
    return length == shape.primaryKey().size();
  }

  boolean namesWholePartitions() {
    return length == shape.partitionKey().size() && bounds.isEmpty();
  }

  List<List<ByteBuffer>> prefixes() {
    return prefixes;
  }

  List<EntityKey> keys() {
    if (!namesRows()) {
      throw missing();
    }
    return prefixes.stream().map(values -> EntityKey.of(shape, values)).toList();
  }

  /** Bounds on the range's first column, which take in all of it. */
  List<Partitions.Bound> enclosingBounds() {
    return Lists.transform(
        bounds,
        bound ->
            new Partitions.Bound(bound.operator().charAt(0) + "=", bound.rows().get(0).get(0)));
  }

  /** Tests whether a row is one of those named. */
  Predicate<EntityKey> filter() {
    Set<Bytes> starts = prefixes.stream().map(prefix -> sortKey(prefix, 0)).collect(toSet());
    Predicate<EntityKey> filter =
        key -> starts.contains(sortKey(key.values().subList(0, length), 0));
    for (Restriction bound : bounds) {
      Bytes limit = sortKey(bound.rows().get(0), length);
      int side = bound.operator().startsWith("<") ? -1 : 1;
      filter =
          filter.and(
              key -> {
                int order =
                    sortKey(key.values().subList(length, length + bound.columns().size()), length)
                        .compareTo(limit);
                return order == 0 ? bound.operator().endsWith("=") : Integer.signum(order) == side;
              });
    }
    return filter;
  }

  /** Partition keys are equal only if their bytes are. */
  private Bytes sortKey(List<ByteBuffer> values, int firstColumn) {
    Bytes key = Bytes.EMPTY;
    for (int i = 0; i < values.size(); i++) {
      Column column = shape.primaryKey().get(firstColumn + i);
      DataType type = column.kind() == Column.Kind.CLUSTERING ? column.type() : DataTypes.BLOB;
      key = key.concat(KeyEncoding.encode(type, values.get(i), false));
    }
    return key;
  }
}
