package io.widerow.internal.maintenance;

import io.widerow.internal.cql.StoredRow;
import io.widerow.internal.index.BoundIndex;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What an {@link Audit} does with each page of the entities, and then of an index's rows. */
interface Pass {
  CompletableFuture<Void> onEntities(BoundIndex index, List<ScannedEntity> page);

  /** The rows are all this index's own, and none is of its directory. */
  CompletableFuture<Void> onRows(BoundIndex index, List<StoredRow> page);
}
