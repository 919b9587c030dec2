package io.widerow.internal.index;

import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.index.KeyPart;
import io.widerow.index.Layout;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.key.KeyEncoding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The entity table described as an index on its primary key, so that the planner can choose it like
 * any other. No catalog lists it, and nothing writes its rows.
 */
public final class PrimaryIndex {
  /** Stands for the table of its rows. No real table can have this name. */
  public static final String TABLE = "(entities)";

  private static final String NAME = "primary_key";
  // It counts as added with the indexes of the first open(), and after those of format 1.
  private static final IndexOrigin ORIGIN =
      new IndexOrigin(1, Long.MIN_VALUE, UnicodeKeys.version());

  private PrimaryIndex() {}

  /** Null if the table cannot serve exactly: 10 and 10.0 are equal, but are two partitions. */
  static @Nullable BoundIndex of(TableShape shape) {
    List<Column> key = shape.primaryKey();
    if (key.size() > Index.MAX_PARTS
        || key.stream().anyMatch(c -> shape.isMasked(c) || !KeyEncoding.isOrderable(c.type()))
        || !shape.partitionKey().stream().allMatch(c -> KeyEncoding.isLossless(c.type()))) {
      return null;
    }
    Index definition =
        Index.named(NAME)
            .partitionBy(parts(shape.partitionKey()))
            .on(parts(shape.clustering()))
            .layout(Layout.byValue())
            .build();
    return new BoundIndex(shape, 0, TABLE, definition, IndexState.READY, List.of(), ORIGIN);
  }

  private static KeyPart[] parts(List<Column> columns) {
    return columns.stream()
        .map(c -> c.isDescending() ? KeyPart.desc(c.name()) : KeyPart.asc(c.name()))
        .toArray(KeyPart[]::new);
  }
}
