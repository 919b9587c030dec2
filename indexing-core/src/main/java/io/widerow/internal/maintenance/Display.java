package io.widerow.internal.maintenance;

import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.JsonTrees;
import io.widerow.internal.entity.Mapping;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.key.Bytes;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.function.Supplier;

/** Stored bytes as people read them. Values are JSON, so no control character gets through. */
final class Display {

  private Display() {}

  static String entity(TableShape shape, EntityKey entity) {
    return cells(shape, shape.primaryKey(), Cells.of(shape, entity));
  }

  static String cells(TableShape shape, Collection<Column> columns, Cells cells) {
    return Mapping.rows(shape, columns.stream().map(Column::name).toList())
        .read(cells)
        .toJson()
        .toString();
  }

  static String key(BoundIndex index, Bytes key) {
    return orHex(key, () -> JsonTrees.toJson(index.describe(key)).toString());
  }

  static String covered(BoundIndex index, ByteBuffer confirmed) {
    return orHex(
        Bytes.copyOf(confirmed),
        () -> cells(index.shape(), index.covered(), index.unpack(confirmed)));
  }

  /** Damage can be any bytes at all. */
  private static String orHex(Bytes bytes, Supplier<String> decoder) {
    try {
      return decoder.get();
    } catch (RuntimeException e) {
      return "\"0x" + bytes + "\"";
    }
  }
}
