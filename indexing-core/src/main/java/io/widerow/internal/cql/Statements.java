package io.widerow.internal.cql;

import static io.widerow.internal.cql.Call.bigint;
import static io.widerow.internal.cql.Call.integer;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.RowId;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.store.Mutation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The CQL of each {@link Mutation}. */
final class Statements {
  private static final String ROW = " WHERE partition = ? AND key = ?";
  private static final String ENTITY = " WHERE entity_partition = ? AND entity_row = ?";
  private static final String PUT_ROW =
      "UPDATE %s USING TIMESTAMP ? AND TTL ? SET version = ?" + ROW;
  private static final String CONFIRM_ROW =
      "UPDATE %s USING TIMESTAMP ? AND TTL ? SET confirmed = ?" + ROW;
  private static final String INVALIDATE_ROW = "DELETE confirmed FROM %s USING TIMESTAMP ?" + ROW;
  private static final String DELETE_ROW = "DELETE FROM %s USING TIMESTAMP ?" + ROW;
  private static final String PUT_ENTRY =
      "UPDATE %s USING TIMESTAMP ? AND TTL ? SET value = ?" + ENTITY + " AND entry = ?";
  private static final String DELETE_ENTRY =
      "DELETE FROM %s USING TIMESTAMP ?" + ENTITY + " AND entry = ?";
  private static final String TRIM =
      "DELETE FROM %s USING TIMESTAMP ?" + ENTITY + " AND entry >= ? AND entry < ?";

  private final Requests requests;
  private final Supplier<TableShape> shape;
  private final String ledger;

  Statements(Requests requests, Supplier<TableShape> shape) {
    this.requests = requests;
    this.shape = shape;
    ledger = HelperTable.ledger(shape.get().table()).name();
  }

  Call of(Mutation mutation) {
    if (mutation instanceof Mutation.OnRow onRow) {
      return onRow(onRow);
    } else if (mutation instanceof Mutation.OnLedger onLedger) {
      return onLedger(onLedger);
    }
    Mutation.WriteEntity write = (Mutation.WriteEntity) mutation;
    return onEntity(write.change(), write.timestamp());
  }

  private Call onRow(Mutation.OnRow mutation) {
    RowId row = mutation.row();
    ByteBuffer version = bigint(mutation.version());
    ByteBuffer partition = row.partition().buffer();
    ByteBuffer key = row.key().buffer();
    if (mutation instanceof Mutation.PutRow put) {
      return Call.of(
          prepare(PUT_ROW, row.table()),
          row.partition(),
          version,
          integer(put.ttl()),
          version,
          partition,
          key);
    } else if (mutation instanceof Mutation.ConfirmRow confirm) {
      return Call.of(
          prepare(CONFIRM_ROW, row.table()),
          row.partition(),
          version,
          integer(confirm.ttl()),
          confirm.covered(),
          partition,
          key);
    }
    return Call.of(
        prepare(
            mutation instanceof Mutation.InvalidateRow ? INVALIDATE_ROW : DELETE_ROW, row.table()),
        row.partition(),
        version,
        partition,
        key);
  }

  private Call onLedger(Mutation.OnLedger mutation) {
    EntityKey entity = mutation.entity();
    long index = mutation.index();
    if (mutation instanceof Mutation.PutRecord put) {
      return putEntry(
          entity,
          LedgerFormat.entry(index, put.record()),
          LedgerFormat.value(put.record()),
          put.record().version(),
          put.ttl());
    } else if (mutation instanceof Mutation.OpenIntent open) {
      return putEntry(
          entity,
          LedgerFormat.entry(index, open.intent()),
          bigint(open.intent().timestamp()),
          open.intent().timestamp(),
          0);
    } else if (mutation instanceof Mutation.PutFloor floor) {
      return putEntry(
          entity,
          LedgerFormat.floorEntry(index),
          bigint(floor.floor()),
          floor.floor(),
          floor.ttl());
    } else if (mutation instanceof Mutation.CloseIntent close) {
      return deleteEntry(
          entity, LedgerFormat.entry(index, close.intent()), close.intent().timestamp());
    } else if (mutation instanceof Mutation.DeleteRecord delete) {
      return deleteEntry(
          entity, LedgerFormat.entry(index, delete.record()), delete.record().version());
    }
    Mutation.Trim trim = (Mutation.Trim) mutation;
    KeyRange range = LedgerFormat.range(trim);
    return Call.of(
        prepare(TRIM, ledger),
        entity.partition(),
        bigint(trim.bound() - 1),
        entity.partition().buffer(),
        entity.row().buffer(),
        range.from().buffer(),
        range.to().buffer());
  }

  private Call putEntry(
      EntityKey entity, ByteBuffer entry, ByteBuffer value, long timestamp, int ttl) {
    return Call.of(
        prepare(PUT_ENTRY, ledger),
        entity.partition(),
        bigint(timestamp),
        integer(ttl),
        value,
        entity.partition().buffer(),
        entity.row().buffer(),
        entry);
  }

  private Call deleteEntry(EntityKey entity, ByteBuffer entry, long timestamp) {
    return Call.of(
        prepare(DELETE_ENTRY, ledger),
        entity.partition(),
        bigint(timestamp),
        entity.partition().buffer(),
        entity.row().buffer(),
        entry);
  }

  private CompletableFuture<PreparedStatement> prepare(String template, String table) {
    return requests.prepare(
        List.of(template, table), () -> template.formatted(requests.qualified(table)));
  }

  private Call onEntity(Change change, long timestamp) {
    // Cassandra refuses a clustering in an update of static columns alone.
    boolean staticOnly =
        change.kind() == Change.Kind.UPDATE
            && change.edits().stream().allMatch(edit -> edit.column().kind() == Column.Kind.STATIC);
    List<Column> key = staticOnly ? shape.get().partitionKey() : shape.get().primaryKey();
    List<Object> form = new ArrayList<>(List.of(change.kind(), key));
    List<@Nullable ByteBuffer> values = new ArrayList<>();
    for (Change.Edit edit : change.edits()) {
      form.add(edit.column());
      form.add(edit.operation());
      values.add(edit.value());
    }
    values.addAll(change.key().values().subList(0, key.size()));
    List<ByteBuffer> using =
        change.kind() == Change.Kind.DELETE
            ? List.of(bigint(timestamp))
            : List.of(bigint(timestamp), integer(change.ttl()));
    values.addAll(change.kind() == Change.Kind.SAVE ? values.size() : 0, using);
    return new Call(
        requests.prepare(form, () -> entityCql(change, key)), change.key().partition(), values);
  }

  private String entityCql(Change change, List<Column> key) {
    List<String> columns =
        Stream.concat(change.edits().stream().map(Change.Edit::column), key.stream())
            .map(Column::cql)
            .toList();
    return switch (change.kind()) {
      case SAVE ->
          "INSERT INTO "
              + shape.get().cql()
              + " ("
              + String.join(", ", columns)
              + ") VALUES ("
              + String.join(", ", Collections.nCopies(columns.size(), "?"))
              + ") USING TIMESTAMP ? AND TTL ?";
      case UPDATE ->
          "UPDATE "
              + shape.get().cql()
              + " USING TIMESTAMP ? AND TTL ? SET "
              + change.edits().stream().map(Statements::assignment).collect(joining(", "))
              + where(key);
      case DELETE -> "DELETE FROM " + shape.get().cql() + " USING TIMESTAMP ?" + where(key);
    };
  }

  private static String assignment(Change.Edit edit) {
    String column = edit.column().cql();
    return switch (edit.operation()) {
      case SET -> column + " = ?";
      case ADD -> column + " = " + column + " + ?";
      case REMOVE -> column + " = " + column + " - ?";
    };
  }

  static String where(List<Column> key) {
    return key.stream()
        .map(column -> column.cql() + " = ?")
        .collect(joining(" AND ", " WHERE ", ""));
  }
}
