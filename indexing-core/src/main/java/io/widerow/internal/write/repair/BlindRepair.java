package io.widerow.internal.write.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.store.IndexRow;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.Slice;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.blind.IndexSweep;
import io.widerow.internal.write.blind.Sweep;
import io.widerow.internal.write.blind.WrittenRows;
import io.widerow.internal.write.shared.IndexStatements;
import io.widerow.internal.write.shared.Lifetimes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The repair of one entity in one blind index: put the rows of its value again, and sweep. */
record BlindRepair(Store store, Lifetimes lifetimes, BoundIndex index, EntityKey entity) {
  /** {@code rows} are any of the entity's rows that the ledger may not name. */
  CompletableFuture<Void> run(List<LedgerRecord> rows) {
    Sweep sweep = new Sweep(store, lifetimes, entity);
    IndexSweep part = sweep.of(index);
    rows.forEach(part::seen);
    part.repair(lifetimes.horizon(index.shape()));
    return store
        .readEntity(entity, index.inputs(), true)
        .thenCompose(
            state ->
                index.keys(state, Lanes.ALL).isEmpty()
                    ? Futures.done()
                    // A concurrent write may have trimmed the record already, so the sweep is told.
                    : putAsWritten(state)
                        .thenCompose(this::putAboveTombstones)
                        .thenAccept(part::seen))
        .thenCompose(done -> sweep.run());
  }

  CompletableFuture<LedgerRecord> putAsWritten(EntityState state) {
    List<Mutation> out = new ArrayList<>();
    LedgerRecord record =
        WrittenRows.put(new IndexStatements(index, entity, lifetimes, out), state);
    return store.write(out).thenApply(done -> record);
  }

  /** A row that was deleted by hand has a tombstone above its version. */
  private CompletableFuture<LedgerRecord> putAboveTombstones(LedgerRecord record) {
    List<CompletableFuture<List<IndexRow>>> rows =
        store.readSlices(
            record.keys().stream().map(key -> Slice.of(index.row(key, entity))).toList());
    return Futures.all(rows)
        .thenCompose(
            done ->
                rows.stream().noneMatch(row -> row.join().isEmpty())
                    ? completedFuture(record)
                    : putIfStillHeld(record));
  }

  /**
   * The tombstone may instead be from the sweep of a write that has just replaced the value. The
   * new row gets no TTL, since it could outrank a concurrent write that has none.
   */
  private CompletableFuture<LedgerRecord> putIfStillHeld(LedgerRecord record) {
    long version = Math.max(record.version() + 1, lifetimes.nowMicros());
    return store
        .readEntity(entity, index.inputs(), false)
        .thenCompose(
            state -> {
              if (Collections.disjoint(index.keys(state, Lanes.ALL), record.keys())) {
                return completedFuture(record);
              }
              LedgerRecord raised =
                  LedgerRecord.ofKeys(version, record.keys(), LedgerRecord.State.TENTATIVE);
              IndexStatements statements =
                  new IndexStatements(index, entity, lifetimes, new ArrayList<>());
              statements.put(raised.keys(), version, 0);
              statements.record(raised);
              return store.write(statements.out()).thenApply(done -> raised);
            });
  }
}
