package io.widerow.internal.maintenance;

import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.StoredRow;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Intent;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Store;
import io.widerow.maintenance.Finding;
import io.widerow.maintenance.Inspection;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Reads an {@link Inspection}. */
record Inspector(Store store, SnapshotReader reader) {

  Inspection inspect(IndexSet view, EntityKey entity) {
    TableShape shape = view.shape();
    EntityState state =
        Futures.await(() -> store.readEntity(entity, Set.copyOf(shape.columns()), true));
    // A table that was never opened for writing has no ledger.
    Ledger ledger =
        view.all().isEmpty() ? new Ledger(Map.of()) : Futures.await(() -> store.readLedger(entity));
    return new Inspection(
        Display.entity(shape, entity),
        state.exists() ? Display.cells(shape, shape.columns(), state.cells()) : null,
        view.all().stream()
            .map(index -> inIndex(ScannedEntity.of(index, entity, state), ledger.of(index)))
            .toList());
  }

  private Inspection.InIndex inIndex(ScannedEntity expected, Ledger.Section ledger) {
    BoundIndex index = expected.index();
    Set<Bytes> keys = new TreeSet<>(expected.allowedKeys());
    ledger.records().forEach(record -> keys.addAll(record.keys()));
    EntitySnapshot snapshot = Futures.await(() -> reader.snapshot(expected, ledger, keys));
    return new Inspection.InIndex(
        index.name(),
        index.state(),
        ledger.floor() == Ledger.NO_FLOOR ? null : ledger.floor(),
        ledger.intents().stream().map(Intent::timestamp).sorted().toList(),
        ledger.records().stream()
            .sorted(Comparator.comparingLong(LedgerRecord::version))
            .map(
                record ->
                    new Inspection.Entry(
                        record.version(),
                        record.keys().stream().map(key -> Display.key(index, key)).toList()))
            .toList(),
        keys.stream().map(key -> row(snapshot, index, key)).toList());
  }

  private static Inspection.Row row(EntitySnapshot snapshot, BoundIndex index, Bytes key) {
    StoredRow row = snapshot.row(key);
    ByteBuffer confirmed = row == null ? null : row.confirmed();
    Finding.Kind lack = snapshot.ofEntity(key);
    return new Inspection.Row(
        Display.key(index, key),
        row == null ? null : row.version(),
        row == null ? 0 : row.ttl(),
        confirmed == null ? null : Display.covered(index, confirmed),
        lack != null ? lack : snapshot.ofRow(key));
  }
}
