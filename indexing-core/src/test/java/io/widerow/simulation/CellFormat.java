package io.widerow.simulation;

import com.datastax.oss.driver.api.core.type.DataType;
import com.google.common.collect.Lists;
import io.widerow.internal.entity.CellTimes;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.Serialized;
import io.widerow.internal.store.IndexRow;
import io.widerow.internal.store.Intent;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Mutation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The cells that Cassandra makes of each mutation, and what a read makes of live cells. */
final class CellFormat {
  private static final String MARKER = "row marker";
  private static final String VERSION = "version";
  private static final String CONFIRMED = "confirmed";
  private static final String FLOOR = "floor";
  private static final String INTENT = "intent";
  private static final String RECORD = "record";

  private static final ByteBuffer EMPTY = ByteBuffer.allocate(0);

  private CellFormat() {}

  static List<Cell> ofEntity(Change change, long timestamp) {
    if (change.kind() == Change.Kind.DELETE) {
      return List.of(Cell.tombstone(timestamp));
    }
    List<Cell> cells = new ArrayList<>();
    if (change.kind() == Change.Kind.SAVE) {
      cells.add(new Cell(timestamp, MARKER, change.ttl(), MARKER));
    }
    for (Change.Edit edit : change.edits()) {
      Column column = edit.column();
      if (!column.isMultiCell()) {
        cells.add(new Cell(timestamp, edit.value(), change.ttl(), column));
        continue;
      } else if (edit.operation() == Change.Operation.SET) {
        cells.add(Cell.tombstone(timestamp - 1, column));
      }
      boolean removes = edit.operation() == Change.Operation.REMOVE;
      int width = removes ? 1 : Serialized.innerTypes(column.type()).size();
      for (List<ByteBuffer> entry :
          Lists.partition(Serialized.split(column.type(), edit.value()), width)) {
        ByteBuffer value = removes ? null : entry.get(width - 1);
        cells.add(new Cell(timestamp, value, change.ttl(), column, Bytes.copyOf(entry.get(0))));
      }
    }
    return cells;
  }

  static List<Cell> ofRow(Mutation.OnRow mutation) {
    long version = mutation.version();
    if (mutation instanceof Mutation.PutRow put) {
      return List.of(new Cell(version, version, put.ttl(), VERSION));
    } else if (mutation instanceof Mutation.PutUnconfirmedRow put) {
      return List.of(
          new Cell(version, version, put.ttl(), VERSION),
          new Cell(version, EMPTY, put.ttl(), CONFIRMED));
    } else if (mutation instanceof Mutation.PutProvisionalRow) {
      return List.of(new Cell(version, EMPTY, 0, CONFIRMED));
    } else if (mutation instanceof Mutation.KeepRow keep) {
      return List.of(
          new Cell(version, MARKER, keep.ttl(), MARKER),
          new Cell(version, EMPTY, keep.ttl(), CONFIRMED));
    } else if (mutation instanceof Mutation.ConfirmRow confirm) {
      return List.of(new Cell(version, confirm.covered(), confirm.ttl(), CONFIRMED));
    }
    return List.of(
        mutation instanceof Mutation.InvalidateRow
            ? Cell.tombstone(version, CONFIRMED)
            : Cell.tombstone(version));
  }

  static Cell ofLedger(Mutation.OnLedger mutation) {
    if (mutation instanceof Mutation.PutRecord put) {
      LedgerRecord record = put.record();
      return new Cell(
          record.version(), record, put.ttl(), put.index(), RECORD, record.lane(), record.id());
    } else if (mutation instanceof Mutation.DeleteRecord delete) {
      LedgerRecord record = delete.record();
      return Cell.tombstone(record.version(), delete.index(), RECORD, record.lane(), record.id());
    } else if (mutation instanceof Mutation.OpenIntent open) {
      Intent intent = open.intent();
      return new Cell(intent.openedAt(), intent, open.ttl(), INTENT, intent.index(), intent.id());
    } else if (mutation instanceof Mutation.CloseIntent close) {
      Intent intent = close.intent();
      return Cell.tombstone(intent.openedAt(), INTENT, intent.index(), intent.id());
    } else if (mutation instanceof Mutation.PutFloor floor) {
      return new Cell(floor.floor(), floor.floor(), floor.ttl(), floor.index(), FLOOR);
    }
    Mutation.Trim trim = (Mutation.Trim) mutation;
    Long index = trim.index();
    return switch (trim.extent()) {
      case EVERYTHING -> Cell.tombstone(trim.bound() - 1, index);

      case RECORDS -> Cell.tombstone(trim.bound() - 1, index, RECORD);
      case LANE -> Cell.tombstone(trim.bound() - 1, index, RECORD, trim.lane());
    };
  }

  static EntityState entity(
      TableShape shape,
      EntityKey key,
      List<Cell> live,
      Collection<Column> columns,
      boolean timed,
      long second) {
    Cells cells = Cells.of(shape, key);
    Map<Column, CellTimes> times = timed ? new HashMap<>() : Map.of();
    for (Column column : columns) {
      Map<Bytes, ByteBuffer> elements = new TreeMap<>();
      for (Cell cell : live) {
        if (cell.path[0].equals(column)) {
          if (cell.path.length == 1) {
            cells.set(column, (ByteBuffer) cell.value);
          } else {
            elements.put((Bytes) cell.path[1], (ByteBuffer) cell.value);
          }
          if (timed) {
            int ttl = cell.ttl == 0 ? 0 : (int) (cell.expiresAt - second);
            times.merge(column, CellTimes.of(cell.timestamp, ttl), CellTimes::merge);
          }
        }
      }
      if (!elements.isEmpty()) {
        cells.set(column, collection(column.type(), elements));
      }
    }
    return new EntityState(!live.isEmpty(), cells, times);
  }

  private static ByteBuffer collection(DataType type, Map<Bytes, ByteBuffer> elements) {
    boolean isMap = Serialized.innerTypes(type).size() == 2;
    List<ByteBuffer> items = new ArrayList<>();
    elements.forEach(
        (name, value) -> items.addAll(isMap ? List.of(name.buffer(), value) : List.of(value)));
    return Serialized.join(type, items);
  }

  /** Null if the row does not exist. */
  static IndexRow indexRow(Bytes key, List<Cell> live) {
    long version = 0;
    ByteBuffer confirmed = null;
    for (Cell cell : live) {
      if (cell.value instanceof ByteBuffer covered) {
        confirmed = covered.hasRemaining() ? covered : null;
      } else if (cell.value instanceof Long) {
        version = cell.timestamp;
      }
    }
    return live.isEmpty() ? null : new IndexRow(key, version, confirmed);
  }

  static Ledger ledger(List<Cell> live) {
    Map<Long, Ledger.Section> sections = new HashMap<>(4);
    for (Cell cell : live) {
      Long index = (Long) cell.path[cell.value instanceof Intent ? 1 : 0];
      Ledger.Section section =
          sections.computeIfAbsent(
              index,
              id -> new Ledger.Section(new ArrayList<>(), new ArrayList<>(), Ledger.NO_FLOOR));
      if (cell.value instanceof LedgerRecord record) {
        section.records().add(record);
      } else if (cell.value instanceof Intent intent) {
        section.intents().add(intent);
      } else {
        sections.put(
            index, new Ledger.Section(section.records(), section.intents(), cell.timestamp));
      }
    }
    return new Ledger(sections);
  }
}
