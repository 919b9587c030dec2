package io.widerow.internal.write.announced;

import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.store.LedgerRecord;
import java.util.List;

/** Takes the indexes of an entity that did not settle, to {@link Reconcile} them soon. */
public interface ReconcileQueue {
  /** {@code rows} are those that the ledger may not name, or may yet lose. Must not block. */
  void add(BoundIndex index, EntityKey entity, List<LedgerRecord> rows);
}
