package io.widerow.maintenance;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.error.SchemaException;
import io.widerow.index.IndexState;
import io.widerow.internal.async.Futures;
import io.widerow.internal.catalog.IndexEntry;
import io.widerow.internal.cql.LedgerScan;
import io.widerow.internal.cql.TokenScan;
import io.widerow.internal.engine.Engine;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.write.Backfill;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Backfills one write-only index, and makes it ready once every range is done. */
final class Build {
  private final Engine engine;
  private final IndexEntry entry;
  private final ScanOptions pace;
  private final Checkpoints checkpoints;
  private final LedgerScan ledgers;
  private final Findings findings = new Findings();

  Build(Engine engine, IndexEntry entry, ScanOptions pace) {
    this.engine = engine;
    this.entry = entry;
    this.pace =
        pace.reportingTo(
            pace.progress()
                .andThen(
                    fraction ->
                        engine
                            .options()
                            .listener()
                            .onBuildProgress(engine.shape().toString(), entry.name(), fraction)));
    checkpoints = new Checkpoints(engine, entry.id());
    ledgers = new LedgerScan(engine.requests(), engine.shape());
  }

  Report run() {
    // From here on every write keeps the index, so the scan need only meet the older ones.
    engine.awaitWriters(entry.revision());
    BoundIndex index = wanted(Futures.await(engine.lease()::current));
    TokenScan<EntityState> scan =
        TokenScan.ofEntities(engine.requests(), index.shape(), index.inputs());
    int steps = index.definition().isUnique() ? 2 : 1;
    long entities =
        new ParallelScan(pace.step(0, steps), checkpoints.remaining(pace.range()))
            .run(scan, page -> backfill(index, page), checkpoints);
    if (checkpoints.remaining(TokenRange.ALL).isEmpty()) {
      if (index.definition().isUnique()) {
        refuseDuplicates(index, scan, pace.step(1, steps).within(TokenRange.ALL));
      }
      engine.catalog().markReady(Set.of(entry.id()));
      checkpoints.clear();
    }
    wanted(Futures.await(engine.lease()::renew));
    return findings.report(entities, 0);
  }

  @CanIgnoreReturnValue
  private BoundIndex wanted(IndexSet view) {
    BoundIndex index = view.byId(entry.id());
    if (index == null || index.state() == IndexState.DROPPING) {
      throw new SchemaException(
          "Index "
              + entry.name()
              + " of "
              + engine.shape()
              + " was dropped or replaced during its build");
    }
    return index;
  }

  /** Like any writer it goes by a current view, so that it stops before a drop removes the rows. */
  private CompletableFuture<Void> backfill(BoundIndex index, TokenScan.Page<EntityState> page) {
    return engine
        .lease()
        .current()
        .thenApply(this::wanted)
        .thenCompose(current -> backfillNow(index, page));
  }

  private void refuseDuplicates(BoundIndex index, TokenScan<EntityState> scan, ScanOptions step) {
    Findings shared = new Findings();
    Duplicates duplicates = new Duplicates(engine, shared);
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
                                  index, entity, ExpectedRows.of(index, entity, state).keys());
                            })
                        .toList()));
    Report report = shared.report(entities, 0);
    if (!report.isClean()) {
      throw new DuplicatesException(entry.name(), report);
    }
  }

  private CompletableFuture<Void> backfillNow(BoundIndex index, TokenScan.Page<EntityState> page) {
    Backfill backfill =
        new Backfill(
            engine.context(),
            engine.writer().repairer(),
            index,
            (entity, failure) -> findings.add(Finding.unindexable(index, entity, failure)));
    // A scan is much the cheaper, but would read a partition of many pages again for each.
    return index.shape().clustering().isEmpty()
        ? backfill.run(
            page.rows(), entities -> ledgers.read(page.firstToken(), page.lastToken(), entities))
        : backfill.run(page.rows());
  }
}
