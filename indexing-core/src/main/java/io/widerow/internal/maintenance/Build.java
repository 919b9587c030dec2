package io.widerow.internal.maintenance;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.config.WiderowListener;
import io.widerow.error.SchemaException;
import io.widerow.index.IndexState;
import io.widerow.internal.async.Futures;
import io.widerow.internal.catalog.Catalog;
import io.widerow.internal.catalog.IndexEntry;
import io.widerow.internal.catalog.Lease;
import io.widerow.internal.cql.LedgerScan;
import io.widerow.internal.cql.Partitions;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.TokenScan;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.ranges.InitialRanges;
import io.widerow.internal.ranges.RangeBalancer;
import io.widerow.internal.write.Writer;
import io.widerow.internal.write.repair.Backfill;
import io.widerow.maintenance.DuplicatesException;
import io.widerow.maintenance.Report;
import io.widerow.maintenance.TokenRange;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Backfills write-only indexes, and makes each ready once every token range is done. */
record Build(
    Catalog catalog,
    Lease lease,
    CatalogBarrier barrier,
    Requests requests,
    WiderowListener listener,
    Writer writer,
    RangeBalancer balancer) {
  Report run(IndexEntry entry, ScanOptions chosen) {
    // From here on every write keeps the index, so the scan need only meet the older ones.
    barrier.awaitWriters(entry.revision());
    BoundIndex index = wanted(entry, Futures.await(lease::current));
    ScanOptions scanOptions = reportingToListener(index, chosen);
    Checkpoints checkpoints = new Checkpoints(requests, index.shape().table(), entry.id());
    Findings findings = new Findings();
    TokenScan<EntityState> scan = TokenScan.ofEntities(requests, index.shape(), index.inputs());
    // Of the processes that share a build, only the first need sample the table.
    if (checkpoints.fraction() == 0) {
      InitialRanges.create(balancer, index, scan);
    }
    int steps = index.definition().isUnique() ? 2 : 1;
    long entities =
        new ParallelScan(scanOptions.step(0, steps), checkpoints.remaining(scanOptions.range()))
            .run(
                scan,
                page ->
                    stillWanted(entry).thenCompose(current -> backfill(current, page, findings)),
                checkpoints);
    if (checkpoints.remaining(TokenRange.ALL).isEmpty()) {
      if (index.definition().isUnique()) {
        refuseDuplicates(index, scan, scanOptions.step(1, steps).within(TokenRange.ALL));
      }
      catalog.markReady(Set.of(entry.id()));
      checkpoints.clear();
    }
    wanted(entry, Futures.await(lease::renew));
    return findings.report(entities, 0);
  }

  /**
   * An index of an empty table needs no backfill, once no client can write without knowing of it.
   */
  void markReadyIfTableIsEmpty(TableShape shape, List<IndexEntry> entries) {
    if (isEmpty(shape)) {
      barrier.awaitWriters(entries.stream().mapToLong(IndexEntry::revision).max().orElseThrow());
      if (isEmpty(shape)) {
        catalog.markReady(entries.stream().map(IndexEntry::id).collect(toImmutableSet()));
      }
    }
    Futures.await(lease::renew);
  }

  private boolean isEmpty(TableShape shape) {
    return Futures.await(() -> Partitions.isTableEmpty(requests, shape));
  }

  private ScanOptions reportingToListener(BoundIndex index, ScanOptions scanOptions) {

    return scanOptions.reportingTo(
        scanOptions
            .progress()
            .andThen(
                fraction ->
                    listener.onBuildProgress(index.shape().toString(), index.name(), fraction)));
  }

  @CanIgnoreReturnValue
  private static BoundIndex wanted(IndexEntry entry, IndexSet view) {
    BoundIndex index = view.byId(entry.id());
    if (index == null || index.state() == IndexState.DROPPING) {
      throw new SchemaException(
          "Index "
              + entry.name()
              + " of "
              + view.shape()
              + " was dropped, replaced or put out of use during its build");
    }
    return index;
  }

  /** Like any writer it goes by a current view, so that it stops before a drop removes the rows. */
  private CompletableFuture<BoundIndex> stillWanted(IndexEntry entry) {
    return lease.current().thenApply(view -> wanted(entry, view));
  }

  private void refuseDuplicates(BoundIndex index, TokenScan<EntityState> scan, ScanOptions step) {
    Findings shared = new Findings();
    Duplicates duplicates = new Duplicates(writer.finder(), writer.finder().store(), shared);
    long entities =
        ParallelScan.over(
            scan,
            step,
            page ->
                Futures.all(
                    page.stream()
                        .map(
                            state -> {
                              EntityKey entity = state.cells().key(index.shape());
                              return duplicates.check(
                                  index, entity, ScannedEntity.of(index, entity, state).keys());
                            })
                        .toList()));
    Report report = shared.report(entities, 0);
    if (!report.isClean()) {
      throw new DuplicatesException(index.name(), report);
    }
  }

  private CompletableFuture<Void> backfill(
      BoundIndex index, TokenScan.Page<EntityState> page, Findings findings) {
    Backfill backfill =
        writer
            .repairer()
            .backfill(
                index,
                (entity, failure) -> findings.add(Findings.unindexable(index, entity, failure)));
    // A scan is much the cheaper, but would read a partition of many pages again for each.
    return index.shape().clustering().isEmpty()
        ? backfill.run(
            page.rows(),
            entities ->
                new LedgerScan(requests, index.shape())
                    .read(page.firstToken(), page.lastToken(), entities))
        : backfill.run(page.rows());
  }
}
