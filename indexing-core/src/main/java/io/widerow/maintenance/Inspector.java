package io.widerow.maintenance;

import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.StoredRow;
import io.widerow.internal.engine.Engine;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Intent;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.LedgerRecord;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Reads an {@link Inspection}. */
final class Inspector {
  private Inspector() {}

  static Inspection inspect(Engine engine, IndexSet view, EntityKey entity) {
    TableShape shape = view.shape();
    EntityState state =
        Futures.await(
            () -> engine.context().store().readEntity(entity, Set.copyOf(shape.columns()), true));
    // A table that was never opened for writing has no ledger.
    Ledger ledger =
        view.all().isEmpty()
            ? new Ledger(Map.of())
            : Futures.await(() -> engine.context().store().readLedger(entity));
    return new Inspection(
        Display.entity(shape, entity),
        state.exists() ? Display.cells(shape, shape.columns(), state.cells()) : null,
        view.all().stream()
            .map(
                index ->
                    inIndex(engine, ExpectedRows.of(index, entity, state), ledger.of(index.id())))
            .toList());
  }

  private static Inspection.InIndex inIndex(
      Engine engine, ExpectedRows needs, Ledger.Section ledger) {
    BoundIndex index = needs.index();
    Set<Bytes> keys = new TreeSet<>(needs.allowedKeys());
    ledger.records().forEach(record -> keys.addAll(record.keys()));
    EntitySnapshot evidence =
        new EntitySnapshot(
            engine.context(),
            needs,
            ledger,
            Futures.await(() -> StoredRow.read(engine.requests(), needs.rowsOf(keys).toList())));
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
        keys.stream().map(key -> row(evidence, index, key)).toList());
  }

  private static Inspection.Row row(EntitySnapshot evidence, BoundIndex index, Bytes key) {
    StoredRow row = evidence.row(key);
    ByteBuffer confirmed = row == null ? null : row.confirmed();
    Finding.Kind lack = evidence.ofEntity(key);
    return new Inspection.Row(
        Display.key(index, key),
        row == null ? null : row.version(),
        row == null ? 0 : row.ttl(),
        confirmed == null ? null : Display.covered(index, confirmed),
        lack != null ? lack : evidence.ofRow(key));
  }
}
