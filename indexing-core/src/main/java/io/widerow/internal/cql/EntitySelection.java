package io.widerow.internal.cql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.widerow.config.WiderowListener.Request;
import io.widerow.internal.entity.CellTimes;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.Serialized;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds the SELECT of some entity columns, with their write times if asked, and parses its rows.
 */
final class EntitySelection implements PartitionReads.Form {
  private static final DataType LIST = DataTypes.listOf(DataTypes.BLOB);

  private final TableShape shape;
  private final List<Column> columns;
  private final boolean timed;
  private final boolean timesMultiCells;

  /** Servers before 5.0 refuse to tell the times of a multi-cell column. */
  EntitySelection(CqlSession session, TableShape shape, Set<Column> wanted, boolean timed) {
    this.shape = shape;
    this.timed = timed;
    // A column that has been dropped since the caller chose it reads as null.
    columns =
        Sets.union(ImmutableSet.copyOf(shape.primaryKey()), Sets.filter(wanted, shape::has))
            .immutableCopy()
            .asList();
    timesMultiCells =
        session.getMetadata().getNodes().values().stream()
            .map(Node::getCassandraVersion)
            .allMatch(version -> version == null || version.getMajor() >= 5);
  }

  /** SELECT and FROM, to which a caller adds the rest. */
  String cql() {
    return columns.stream()
        .map(
            column ->
                hasTimes(column)
                    ? "%1$s, WRITETIME(%1$s), TTL(%1$s)".formatted(column.cql())
                    : column.cql())
        .collect(joining(", ", "SELECT ", " FROM " + shape.cql()));
  }

  private boolean hasTimes(Column column) {
    return timed && !column.isKey() && (timesMultiCells || !column.isMultiCell());
  }

  /** IN takes a primary key of one column, and its rows are told apart by their real keys. */
  boolean canGroup() {
    return shape.primaryKey().size() == 1 && !shape.isMasked(columns.get(0));
  }

  @Override
  public Request kind() {
    return Request.READ_ENTITY;
  }

  @Override
  public Object statement() {
    return this;
  }

  @Override
  public String cql(String partitionTest, boolean several) {
    return cql() + " WHERE " + columns.get(0).cql() + partitionTest;
  }

  @Override
  public List<ByteBuffer> values() {
    return List.of();
  }

  Call one(Requests requests, Bytes partition, List<ByteBuffer> key) {
    return new Call(
        requests.prepare(this, () -> cql() + Statements.where(shape.primaryKey())), partition, key);
  }

  EntityState parse(Row row) {
    Cells cells = new Cells(shape);
    Map<Column, CellTimes> times = timed ? new HashMap<>() : Map.of();
    int at = 0;
    for (Column column : columns) {
      ByteBuffer value = row.getBytesUnsafe(at++);
      cells.set(column, value);
      if (hasTimes(column)) {
        if (value != null) {
          times.put(column, times(column, row.getBytesUnsafe(at), row.getBytesUnsafe(at + 1)));
        }
        at += 2;
      }
    }
    return new EntityState(true, cells, times);
  }

  private static CellTimes times(
      Column column, @Nullable ByteBuffer writtenAt, @Nullable ByteBuffer ttl) {
    if (!column.isMultiCell()) {
      return cell(requireNonNull(writtenAt), ttl);
    }
    List<@Nullable ByteBuffer> written = Serialized.split(LIST, writtenAt);
    List<@Nullable ByteBuffer> ttls = Serialized.split(LIST, ttl);
    CellTimes merged = null;
    for (int i = 0; i < written.size(); i++) {
      ByteBuffer time = written.get(i);
      if (time != null) {
        CellTimes cell = cell(time, Iterables.get(ttls, i, null));
        merged = merged == null ? cell : merged.merge(cell);
      }
    }
    return merged == null ? CellTimes.UNKNOWN : merged;
  }

  private static CellTimes cell(ByteBuffer writtenAt, @Nullable ByteBuffer ttl) {
    return CellTimes.of(
        writtenAt.getLong(writtenAt.position()), ttl == null ? 0 : ttl.getInt(ttl.position()));
  }
}
