package io.widerow.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Iterables;
import io.widerow.error.IndexNotReadyException;
import io.widerow.error.UniqueViolationException;
import io.widerow.index.IndexState;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.Limiter;
import io.widerow.internal.catalog.Listing;
import io.widerow.internal.cql.ClaimScan;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.TokenScan;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Field;
import io.widerow.internal.index.Filter;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.index.Match;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.write.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Keeps values unique while a unique index waits to be rebuilt with today's keys. Claims protect
 * its successor, which knows the entities written since the upgrade. This check finds the older
 * holders, and can run before the claims because they only ever become fewer.
 *
 * <p>ASCII text has the same key in every version, so the outdated index tells who holds it. For
 * other text only a scan of the entities can tell.
 */
final class OutdatedUniqueCheck {
  private static final int MAX_SCANNED_ENTITIES = 20_000;
  private static final int PAGE_SIZE = 1000;

  private final IndexSet.Source views;
  private final Requests requests;
  private final Writer writer;
  private final Limiter scans = new Limiter(4, Integer.MAX_VALUE);

  // No index becomes outdated under an open table: a later upgrade stops this client.
  private volatile boolean needed;
  private volatile boolean tooLargeToScan;

  OutdatedUniqueCheck(Listing opened, IndexSet.Source views, Requests requests, Writer writer) {
    this.views = views;
    this.requests = requests;
    this.writer = writer;
    needed =
        opened.entries().stream()
            .anyMatch(entry -> entry.isOutdated() && entry.definition().isUnique());
  }

  /** Fails if an older entity holds a unique value of {@code changes}. */
  CompletableFuture<Void> check(List<Change> changes) {
    return needed ? views.current().thenCompose(view -> check(view, changes)) : Futures.done();
  }

  private CompletableFuture<Void> check(IndexSet view, List<Change> changes) {
    List<BoundIndex> outdated =
        view.all().stream()
            .filter(
                index ->
                    index.definition().isUnique()
                        && index.state() != IndexState.DROPPING
                        && index.origin().isOutdated(index.definition()))
            .toList();
    needed = !outdated.isEmpty();
    List<CompletableFuture<Void>> checks = new ArrayList<>();
    for (Change change : changes) {
      EntityState alone =
          change.applyTo(EntityState.absent(view.shape(), change.key()), view.shape(), 0);
      for (BoundIndex index : Iterables.filter(outdated, some -> some.isTouchedBy(change))) {
        for (Bytes key : Iterables.filter(index.keys(alone, Lanes.ALL), index::isUniqueKey)) {
          CompletableFuture<Boolean> held =
              isAscii(index, alone.cells())
                  ? writer.finder().isHeld(index, key, change.key())
                  : isHeldByScan(index, key, change.key());
          checks.add(
              held.thenAccept(
                  taken -> {
                    if (taken) {
                      throw new UniqueViolationException(index.name());
                    }
                  }));
        }
      }
    }
    return Futures.all(checks);
  }

  private static boolean isAscii(BoundIndex index, Cells cells) {
    Filter condition = index.condition();
    return Stream.concat(
            index.fields().stream(),
            condition == null ? Stream.of() : condition.matches().map(Match::field))
        .filter(Field::isFolded)
        .map(field -> cells.get(field.column()))
        .allMatch(
            value ->
                value == null
                    || IntStream.range(value.position(), value.limit())
                        .allMatch(at -> value.get(at) >= 0));
  }

  /** An entity that keeps its value makes no new duplicate, so it needs no scan. */
  private CompletableFuture<Boolean> isHeldByScan(BoundIndex index, Bytes key, EntityKey entity) {
    return writer
        .finder()
        .store()
        .readEntity(entity, index.keyInputs(), false)
        .thenCompose(
            own ->
                index.keys(own, Lanes.ALL).contains(key)
                    ? completedFuture(false)
                    : scans.run(() -> scan(index, key, entity)));
  }

  private CompletableFuture<Boolean> scan(BoundIndex index, Bytes key, EntityKey entity) {
    refuseIfTooLarge(index, 0);
    AtomicBoolean held = new AtomicBoolean();
    AtomicLong scanned = new AtomicLong();
    // An unfinished write of format 1 has its claim under the old key, where no claimant meets it.
    return ClaimScan.forEach(requests, index.shape(), writer::clearClaim)
        .thenCompose(
            done ->
                TokenScan.ofEntities(requests, index.shape(), index.keyInputs())
                    .run(
                        Long.MIN_VALUE,
                        Long.MAX_VALUE,
                        PAGE_SIZE,
                        page -> {
                          refuseIfTooLarge(index, scanned.addAndGet(page.rows().size()));
                          for (EntityState other : page.rows()) {
                            if (index.keys(other, Lanes.ALL).contains(key)
                                && !other.cells().key(index.shape()).equals(entity)) {
                              held.set(true);
                            }
                          }
                          return Futures.done();
                        }))
        .thenApply(done -> held.get());
  }

  private void refuseIfTooLarge(BoundIndex index, long entities) {
    if (tooLargeToScan || entities > MAX_SCANNED_ENTITIES) {
      tooLargeToScan = true;
      throw new IndexNotReadyException(
          "Unique index "
              + index.name()
              + " of "
              + index.shape()
              + " cannot check a new value with characters outside ASCII until it is rebuilt. Nothing was written. Run maintenance().upgrade() or \"index upgrade\"");
    }
  }
}
