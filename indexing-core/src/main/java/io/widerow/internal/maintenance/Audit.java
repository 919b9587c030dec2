package io.widerow.internal.maintenance;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.widerow.error.IndexNotReadyException;
import io.widerow.index.IndexState;
import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.ClaimScan;
import io.widerow.internal.cql.LedgerCell;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.StoredRow;
import io.widerow.internal.cql.TokenScan;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.index.Placement;
import io.widerow.internal.index.RowId;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.Writer;
import io.widerow.internal.write.shared.Lifetimes;
import io.widerow.maintenance.Report;
import io.widerow.maintenance.TokenRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Verify, and with {@code repairs} repair. It scans the entities and the index tables for their
 * {@link Checksums}, and if those leave any row suspect, again for a {@link CrossCheck}.
 */
final class Audit {
  private record Scanned(long entities, long indexRows) {}

  private final Requests requests;
  private final IndexSet.Source views;
  private final Writer writer;
  private final SnapshotReader reader;
  private final MismatchRechecker rechecker;
  private final Duplicates duplicates;
  private final List<BoundIndex> indexes;
  private final boolean repairs;
  private final Findings findings = new Findings();
  private final OrphanCleaner orphans;
  private final DirectoryCleaner directories;

  Audit(
      Requests requests,
      IndexSet.Source views,
      Store store,
      Lifetimes lifetimes,
      Writer writer,
      List<BoundIndex> indexes,
      boolean repairs) {
    this.requests = requests;
    this.views = views;
    this.writer = writer;
    this.indexes = indexes;
    this.repairs = repairs;
    reader = new SnapshotReader(requests, views, store, lifetimes);
    rechecker =
        new MismatchRechecker(reader, store, lifetimes, writer.repairer(), findings, repairs);
    duplicates = new Duplicates(writer.finder(), store, findings);
    orphans = new OrphanCleaner(store, lifetimes, writer.repairer(), indexes);
    directories = new DirectoryCleaner(store, lifetimes);
  }

  Report run(ScanOptions scanOptions) {
    if (indexes.isEmpty()) {
      return Report.EMPTY;
    }
    if (repairs && hasUniqueIndex()) {
      // First, since ending a dead client's claim may complete its write.
      Futures.await(() -> ClaimScan.forEach(requests, shape(), writer::clearClaim));
    }
    List<BoundIndex> bucketed =
        indexes.stream().filter(index -> index.placement().isBucketed()).toList();
    int steps = repairs ? 2 + bucketed.size() : 1;
    // An entity and its rows have unrelated tokens, so the sums of one range would not balance.
    Scanned scanned =
        scanOptions.range().equals(TokenRange.ALL)
            ? checkWhole(scanOptions.step(0, steps))
            : crossCheck(row -> true, scanOptions.step(0, steps));
    if (repairs) {
      ParallelScan.over(
          LedgerCell.scan(requests, shape()), scanOptions.step(1, steps), orphans::clearLedgers);
      // Last, since the repairs above may have emptied buckets.
      for (int i = 0; i < bucketed.size(); i++) {
        BoundIndex index = bucketed.get(i);
        ParallelScan.over(
            StoredRow.scan(requests, index.table()),
            scanOptions.step(2 + i, steps),
            page -> directories.onRows(index, page));
      }
      Futures.await(directories::finish);
    }
    return findings.report(scanned.entities, scanned.indexRows);
  }

  private Scanned checkWhole(ScanOptions scanOptions) {
    Checksums sums = new Checksums(requests);
    Scanned scanned = scan(sums, scanOptions.step(0, 2));
    if (!sums.areAllRight() || hasUniqueIndex()) {
      return crossCheck(sums::isSuspect, scanOptions.step(1, 2));
    }
    scanOptions.progress().accept(1);
    return scanned;
  }

  private Scanned crossCheck(Predicate<RowId> suspect, ScanOptions scanOptions) {
    return scan(new CrossCheck(reader, rechecker, duplicates, orphans, suspect), scanOptions);
  }

  private Scanned scan(Pass pass, ScanOptions scanOptions) {
    List<String> tables = indexes.stream().map(BoundIndex::table).distinct().toList();
    int steps = 1 + tables.size();
    Set<Column> inputs =
        indexes.stream().flatMap(index -> index.inputs().stream()).collect(toImmutableSet());
    long entities =
        ParallelScan.over(
            TokenScan.ofEntities(requests, shape(), inputs),
            scanOptions.step(0, steps),
            page ->
                forEachIndex(
                    index ->
                        pass.onEntities(
                            index,
                            page.stream()
                                .map(
                                    state ->
                                        ScannedEntity.of(index, state.cells().key(shape()), state))
                                .toList())));
    LongAdder indexRows = new LongAdder();
    for (int i = 0; i < tables.size(); i++) {
      ParallelScan.over(
          StoredRow.scan(requests, tables.get(i)),
          scanOptions.step(1 + i, steps),
          page -> forEachIndex(index -> giveRows(pass, index, page, indexRows)));
    }
    return new Scanned(entities, indexRows.sum());
  }

  private CompletableFuture<Void> giveRows(
      Pass pass, BoundIndex index, List<StoredRow> page, LongAdder count) {
    List<StoredRow> rows = new ArrayList<>(page.size());
    for (StoredRow row :
        Iterables.filter(page, some -> index.placement().owns(some.id().partition()))) {
      if (index.placement().isRanged()) {
        // The passes name rows as the protocols do, and see only the copy that queries read.
        RowId logical = row.id().logical();
        if (index.ranges().readRow(logical).equals(row.id())) {
          rows.add(row.at(logical));
        }
      } else if (!index.placement().isBucketed() || !Placement.isDirectory(row.id().partition())) {
        rows.add(row);
      }
    }
    count.add(rows.size());
    return pass.onRows(index, rows);
  }

  /** Writers stop keeping a dropped index, which must not be taken for damage. */
  private CompletableFuture<Void> forEachIndex(
      Function<BoundIndex, CompletableFuture<Void>> check) {
    return views
        .current()
        .thenCompose(
            view -> {
              for (BoundIndex index : indexes) {
                BoundIndex current = view.byId(index.id());
                if (current == null || current.state() != IndexState.READY) {
                  throw new IndexNotReadyException(
                      "Index "
                          + index.name()
                          + " of "
                          + shape()
                          + " was dropped or replaced during the scan");
                }
              }
              return Futures.all(
                  indexes.stream()
                      .map(index -> check.apply(requireNonNull(view.byId(index.id()))))
                      .toList());
            });
  }

  private boolean hasUniqueIndex() {
    return indexes.stream().anyMatch(index -> index.definition().isUnique());
  }

  private TableShape shape() {
    return indexes.get(0).shape();
  }
}
