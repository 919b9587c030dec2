package io.widerow.internal.cql;

import static io.widerow.internal.cql.Call.bigint;
import static io.widerow.internal.cql.Call.integer;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.Precondition;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.entity.WriteResult;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The CQL that writes an entity: at a timestamp, or on a condition. */
final class EntityStatements {
  private final Requests requests;
  private final TableShape shape;

  EntityStatements(Requests requests, TableShape shape) {
    this.requests = requests;
    this.shape = shape;
  }

  Call at(Change change, long timestamp) {
    return call(change, bigint(timestamp), null);
  }

  Call onCondition(Change change, Precondition condition) {
    return call(change, null, condition);
  }

  private Call call(
      Change change, @Nullable ByteBuffer timestamp, @Nullable Precondition condition) {
    // Cassandra refuses a clustering in an update of static columns alone.
    boolean staticOnly =
        change.kind() == Change.Kind.UPDATE
            && change.edits().stream().allMatch(edit -> edit.column().kind() == Column.Kind.STATIC)
            && (condition == null
                || condition.values().keySet().stream()
                    .allMatch(column -> column.kind() == Column.Kind.STATIC));
    List<Column> key = staticOnly ? shape.partitionKey() : shape.primaryKey();
    boolean hasTtl = change.kind() != Change.Kind.DELETE && !change.ttlIsDefault();
    List<Object> form = new ArrayList<>(List.of(change.kind(), key, hasTtl));
    List<@Nullable ByteBuffer> values = new ArrayList<>();
    for (Change.Edit edit : change.edits()) {
      form.add(edit.column());
      form.add(edit.operation());
      values.add(edit.value());
    }
    values.addAll(change.key().values().subList(0, key.size()));
    int using = change.kind() == Change.Kind.SAVE ? values.size() : 0;
    if (hasTtl) {
      values.add(using, integer(change.ttl()));
    }
    if (timestamp != null) {
      values.add(using, timestamp);
    }
    if (condition != null) {
      form.add(List.copyOf(condition.values().keySet()));
      values.addAll(condition.values().values());
    }
    return new Call(
        requests.prepare(form, () -> cql(change, key, hasTtl, condition)),
        change.key().partition(),
        values);
  }

  private String cql(
      Change change, List<Column> key, boolean hasTtl, @Nullable Precondition condition) {
    String using =
        condition == null
            ? " USING TIMESTAMP ?" + (hasTtl ? " AND TTL ?" : "")
            : hasTtl ? " USING TTL ?" : "";
    String test = condition == null ? "" : test(condition);
    List<String> columns =
        Stream.concat(change.edits().stream().map(Change.Edit::column), key.stream())
            .map(Column::cql)
            .toList();
    return switch (change.kind()) {
      case SAVE ->
          "INSERT INTO %s (%s) VALUES (%s)%s%s"
              .formatted(
                  shape.cql(),
                  String.join(", ", columns),
                  String.join(", ", Collections.nCopies(columns.size(), "?")),
                  test,
                  using);
      case UPDATE ->
          "UPDATE %s%s SET %s%s%s"
              .formatted(
                  shape.cql(),
                  using,
                  change.edits().stream().map(EntityStatements::assignment).collect(joining(", ")),
                  Statements.where(key),
                  test);
      case DELETE -> "DELETE FROM " + shape.cql() + using + Statements.where(key) + test;
    };
  }

  private static String test(Precondition condition) {
    if (condition.values().isEmpty()) {
      return condition.exists() ? " IF EXISTS" : " IF NOT EXISTS";
    }
    return condition.values().keySet().stream()
        .map(column -> column.cql() + " = ?")
        .collect(joining(" AND ", " IF ", ""));
  }

  private static String assignment(Change.Edit edit) {
    String column = edit.column().cql();
    return switch (edit.operation()) {
      case SET -> column + " = ?";
      case ADD -> column + " = " + column + " + ?";
      case REMOVE -> column + " = " + column + " - ?";
      case OPAQUE -> throw new IllegalArgumentException("Only its caller can send an opaque edit");
    };
  }

  /** A refusal has columns besides {@code [applied]} only if the row exists. */
  static WriteResult result(TableShape current, EntityKey entity, AsyncResultSet result) {
    if (result.wasApplied()) {
      return WriteResult.APPLIED;
    }
    Row row = requireNonNull(result.one());
    if (row.size() == 1) {
      return new WriteResult(false, null);
    }
    Cells cells = Cells.of(current, entity);
    for (int i = 1; i < row.size(); i++) {
      Column column = current.find(row.getColumnDefinitions().get(i).getName().asInternal());
      if (column != null) {
        cells.set(column, row.getBytesUnsafe(i));
      }
    }
    return new WriteResult(false, cells);
  }
}
