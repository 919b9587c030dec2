package io.widerow.internal.session;

import io.widerow.internal.engine.Engine;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexSet;

/** A table that has indexes, as one statement found it. */
record IndexedView(WatchedTable table, Engine engine, IndexSet indexes) {
  TableShape shape() {
    return indexes.shape();
  }

  boolean decidesKeys(Column column) {
    for (BoundIndex index : indexes.all()) {
      if (index.keyInputs().contains(column)) {
        return true;
      }
    }
    return false;
  }
}
