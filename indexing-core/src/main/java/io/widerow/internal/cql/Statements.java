package io.widerow.internal.cql;

import static io.widerow.internal.cql.Call.bigint;
import static io.widerow.internal.cql.Call.integer;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.RowId;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.store.Mutation;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The CQL of each {@link Mutation}. */
final class Statements {
  private static final String ROW = " WHERE partition = ? AND key = ?";
  private static final String ENTITY = " WHERE entity_partition = ? AND entity_row = ?";
  private static final String PUT_ROW =
      "UPDATE %s USING TIMESTAMP ? AND TTL ? SET version = ?" + ROW;
  private static final String PUT_UNCONFIRMED_ROW =
      "UPDATE %s USING TIMESTAMP ? AND TTL ? SET version = ?, confirmed = 0x" + ROW;
  private static final String PUT_PROVISIONAL_ROW =
      "UPDATE %s USING TIMESTAMP ? SET confirmed = 0x" + ROW;
  private static final String KEEP_ROW =
      "INSERT INTO %s (partition, key, confirmed) VALUES (?, ?, 0x) USING TIMESTAMP ? AND TTL ?";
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
    return new EntityStatements(requests, shape.get()).at(write.change(), write.timestamp());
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
    } else if (mutation instanceof Mutation.PutUnconfirmedRow put) {
      return Call.of(
          prepare(PUT_UNCONFIRMED_ROW, row.table()),
          row.partition(),
          version,
          integer(put.ttl()),
          version,
          partition,
          key);
    } else if (mutation instanceof Mutation.KeepRow keep) {
      return Call.of(
          prepare(KEEP_ROW, row.table()),
          row.partition(),
          partition,
          key,
          version,
          integer(keep.ttl()));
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
    String template =
        mutation instanceof Mutation.PutProvisionalRow
            ? PUT_PROVISIONAL_ROW
            : mutation instanceof Mutation.InvalidateRow ? INVALIDATE_ROW : DELETE_ROW;
    return Call.of(prepare(template, row.table()), row.partition(), version, partition, key);
  }

  private Call onLedger(Mutation.OnLedger mutation) {
    EntityKey entity = mutation.entity();

    if (mutation instanceof Mutation.PutRecord put) {
      return putEntry(
          entity,
          LedgerFormat.entry(put.index(), put.record()),
          LedgerFormat.value(put.record()),
          put.record().version(),
          put.ttl());
    } else if (mutation instanceof Mutation.OpenIntent open) {
      return putEntry(
          entity,
          LedgerFormat.entry(open.intent()),
          IntentFormat.value(open.intent()),
          open.intent().openedAt(),
          open.ttl());
    } else if (mutation instanceof Mutation.PutFloor floor) {
      return putEntry(
          entity,
          LedgerFormat.floorEntry(floor.index()),
          bigint(floor.floor()),
          floor.floor(),
          floor.ttl());
    } else if (mutation instanceof Mutation.CloseIntent close) {
      return deleteEntry(entity, LedgerFormat.entry(close.intent()), close.intent().openedAt());
    } else if (mutation instanceof Mutation.DeleteRecord delete) {
      return deleteEntry(
          entity, LedgerFormat.entry(delete.index(), delete.record()), delete.record().version());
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

  static String where(List<Column> key) {
    return key.stream()
        .map(column -> column.cql() + " = ?")
        .collect(joining(" AND ", " WHERE ", ""));
  }
}
