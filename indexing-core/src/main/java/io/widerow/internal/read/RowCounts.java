package io.widerow.internal.read;

import io.widerow.config.WiderowListener;
import io.widerow.internal.entity.TableShape;
import java.util.HashMap;
import java.util.Map;

/** What became of the rows of one batch, by index, for the listener. */
final class RowCounts {
  /** The counts of one index. */
  static final class Counts {
    int confirmed;
    int checked;
    int stale;
  }

  private final Map<String, Counts> byIndex = new HashMap<>(2);

  Counts of(Hit hit) {
    return byIndex.computeIfAbsent(hit.source().index().name(), name -> new Counts());
  }

  void report(WiderowListener listener, TableShape shape) {
    byIndex.forEach(
        (index, counts) ->
            listener.onRowsRead(
                shape.toString(), index, counts.confirmed, counts.checked, counts.stale));
  }
}
