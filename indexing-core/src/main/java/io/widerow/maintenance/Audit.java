package io.widerow.maintenance;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import io.widerow.error.IndexNotReadyException;
import io.widerow.index.IndexState;
import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.ClaimScan;
import io.widerow.internal.cql.LedgerCell;
import io.widerow.internal.cql.StoredRow;
import io.widerow.internal.cql.TokenScan;
import io.widerow.internal.engine.Engine;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Placement;
import io.widerow.internal.index.RowId;
import io.widerow.internal.key.Bytes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Verify, and with {@code repairs} repair. It scans the entities for rows that they lack, and then
 * the index tables for rows that no entity wants. A healthy row costs a share of one grouped read;
 * only what looks wrong goes to {@link Suspects}.
 */
final class Audit {
  private final Engine engine;
  private final List<BoundIndex> indexes;
  private final boolean repairs;
  private final Findings findings = new Findings();
  private final Suspects suspects;
  private final Litter litter;
  private final LongAdder indexRows = new LongAdder();

  Audit(Engine engine, List<BoundIndex> indexes, boolean repairs) {
    this.engine = engine;
    this.indexes = indexes;
    this.repairs = repairs;
    suspects = new Suspects(engine, findings, repairs);
    litter = new Litter(engine, indexes);
  }

  Report run(Pace pace) {
    if (indexes.isEmpty()) {
      return Report.EMPTY;
    }
    TableShape shape = indexes.get(0).shape();
    if (repairs && indexes.stream().anyMatch(index -> index.definition().isUnique())) {
      // First, since ending a dead client's claim may complete its write.
      Futures.await(() -> ClaimScan.forEach(engine.requests(), shape, engine.writer()::clearClaim));
    }
    List<String> tables = indexes.stream().map(BoundIndex::table).distinct().toList();
    int steps = 1 + tables.size() + (repairs ? 1 : 0);
    Set<Column> inputs =
        indexes.stream().flatMap(index -> index.inputs().stream()).collect(toImmutableSet());
    long entities =
        Walk.over(
            TokenScan.ofEntities(engine.requests(), shape, inputs),
            pace.step(0, steps),
            page -> forEachIndex(index -> checkEntities(index, page)));
    for (int i = 0; i < tables.size(); i++) {
      Walk.over(
          StoredRow.scan(engine.requests(), tables.get(i)),
          pace.step(1 + i, steps),
          page -> forEachIndex(index -> checkRows(index, page)));
    }
    if (repairs) {
      Walk.over(
          LedgerCell.scan(engine.requests(), shape),
          pace.step(steps - 1, steps),
          litter::clearLedgers);
    }
    return findings.report(entities, indexRows.sum());
  }

  /** Writers stop keeping a dropped index, which must not be taken for damage. */
  private CompletableFuture<Void> forEachIndex(
      Function<BoundIndex, CompletableFuture<Void>> check) {
    return engine
        .lease()
        .current()
        .thenCompose(
            view ->
                Futures.all(
                    indexes.stream()
                        .map(
                            index -> {
                              BoundIndex current = view.byId(index.id());
                              if (current == null || current.state() != IndexState.READY) {
                                throw new IndexNotReadyException(
                                    "Index "
                                        + index.name()
                                        + " of "
                                        + index.shape()
                                        + " was dropped or replaced during the scan");
                              }
                              return check.apply(index);
                            })
                        .toList()));
  }

  private CompletableFuture<Void> checkEntities(BoundIndex index, List<EntityState> page) {
    List<Needs> entities =
        page.stream()
            .map(state -> Needs.of(index, state.cells().key(index.shape()), state))
            .toList();
    return StoredRow.read(
            engine.requests(),
            entities.stream().flatMap(needs -> needs.rowsOf(needs.allowedKeys())).toList())
        .thenCompose(
            rows -> Futures.all(entities.stream().map(needs -> checkEntity(needs, rows)).toList()));
  }

  private CompletableFuture<Void> checkEntity(Needs needs, Map<RowId, StoredRow> rows) {
    if (needs.unindexable() != null) {
      findings.add(needs.unindexable());
    }
    List<Bytes> lacking =
        needs.allowedKeys().stream().filter(key -> needs.lacks(key, rows)).toList();
    CompletableFuture<Void> checked =
        lacking.isEmpty() ? Futures.done() : suspects.examine(needs, lacking, Evidence::ofEntity);
    return !needs.index().definition().isUnique()
        ? checked
        : checked.thenCompose(
            done ->
                new Duplicates(engine, findings)
                    .check(needs.index(), needs.entity(), needs.keys()));
  }

  private CompletableFuture<Void> checkRows(BoundIndex index, List<StoredRow> page) {
    List<CompletableFuture<Void>> work = new ArrayList<>();
    Map<EntityKey, Map<Bytes, StoredRow>> byEntity = new LinkedHashMap<>();
    for (StoredRow row : page) {
      if (!index.placement().owns(row.id().partition())) {
        continue;
      } else if (index.placement().isBucketed() && Placement.isDirectory(row.id().partition())) {
        work.add(repairs ? litter.clearIfEmpty(index, row) : Futures.done());
        continue;
      }
      indexRows.increment();
      Decoded decoded = Decoded.of(index, row);
      if (decoded == null) {
        findings.add(
            new Finding(
                Finding.Kind.ORPHANED,
                index.name(),
                "",
                "a row that the library cannot have written, with key 0x" + row.id().key()));
        work.add(repairs ? litter.clearForeign(row) : Futures.done());
      } else {
        byEntity
            .computeIfAbsent(decoded.entity, entity -> new LinkedHashMap<>())
            .put(decoded.key, row);
      }
    }
    byEntity.forEach(
        (entity, rows) ->
            work.add(
                Needs.read(engine, index, entity).thenCompose(needs -> checkRows(needs, rows))));
    return Futures.all(work);
  }

  private CompletableFuture<Void> checkRows(Needs needs, Map<Bytes, StoredRow> rows) {
    List<Bytes> doubtful =
        rows.entrySet().stream()
            .filter(
                row ->
                    !needs.allowedKeys().contains(row.getKey())
                        || needs.isWronglyConfirmed(row.getKey(), row.getValue())
                        || (repairs && needs.couldBeConfirmed(row.getKey(), row.getValue())))
            .map(Map.Entry::getKey)
            .toList();
    return doubtful.isEmpty() ? Futures.done() : suspects.examine(needs, doubtful, Evidence::ofRow);
  }

  private record Decoded(Bytes key, EntityKey entity) {
    /** Null for a row without cells, in the wrong partition, or whose key is not one. */
    static @Nullable Decoded of(BoundIndex index, StoredRow row) {
      try {
        int length = index.keyLength(row.id().key());
        Decoded decoded =
            new Decoded(
                row.id().key().slice(0, length),
                EntityKey.decode(index.shape(), row.id().key().from(length)));
        return row.version() != StoredRow.NO_VERSION
                && index.row(decoded.key, decoded.entity).equals(row.id())
            ? decoded
            : null;
      } catch (RuntimeException e) {
        return null;
      }
    }
  }
}
