package io.widerow.internal.read;

import com.google.common.collect.Lists;
import io.widerow.internal.async.BatchScope;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.CoveredValues;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.IndexRow;
import io.widerow.internal.store.Store;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Decides which index rows are results: a confirmed one by itself, any other by its entity. If a
 * batch's entities would pass {@link Store#READ_BYTES}, it is checked in several steps.
 */
final class Checker {
  /** One position of the scan, and the result that is there, if any. */
  record Verdict(Bytes position, @Nullable Result result) {}

  /** A row that waits for its entity. */
  private record Pending(
      int place, List<Hit> hits, EntityKey entity, CompletableFuture<EntityState> state) {}

  private final Finder finder;
  private final Plan plan;
  private Iterator<List<Hit>> unchecked = Collections.emptyIterator();
  private @Nullable Set<Column> columns;

  Checker(Finder finder, Plan plan) {
    this.finder = finder;
    this.plan = plan;
  }

  /** Whether part of the last batch is left for {@link #checkMore}. */
  boolean hasMore() {
    return unchecked.hasNext();
  }

  /** The verdicts of the first rows of {@code batch}, which are usually all of them. */
  CompletableFuture<List<Verdict>> check(List<List<Hit>> batch) {
    unchecked = batch.iterator();
    return checkMore();
  }

  CompletableFuture<List<Verdict>> checkMore() {
    List<Verdict> verdicts = new ArrayList<>();
    List<Pending> pending = new ArrayList<>();
    RowCounts counts = new RowCounts();
    BatchScope.run(() -> start(verdicts, pending, counts));
    return Futures.all(Lists.transform(pending, Pending::state))
        .thenApply(
            done -> {
              pending.forEach(row -> verdicts.set(row.place, checkAgainstEntity(row, counts)));
              counts.report(finder.listener(), plan.shape());
              return verdicts;
            });
  }

  /** Decides the rows that need no entity, and starts the entity reads of the others. */
  private void start(List<Verdict> verdicts, List<Pending> pending, RowCounts counts) {
    int maxEntities = Integer.MAX_VALUE;
    long omittedBytes = 0;
    while (unchecked.hasNext() && pending.size() < maxEntities && omittedBytes < Store.READ_BYTES) {
      List<Hit> hits = unchecked.next();
      Hit hit = hits.get(0);
      if (hit.isRuledOut() || !admitsAny(hits)) {
        verdicts.add(new Verdict(hit.position(), null));
        continue;
      }
      Cells cells = fromIndex(hit);
      if (cells != null) {
        cells = plan.emits(hit.source(), hit.position(), cells) ? cells : null;
        counts.of(hit).confirmed++;
      } else {
        if (pending.isEmpty()) {
          maxEntities = finder.store().entitiesPerRead(columns());
        }
        ByteBuffer confirmed = hit.row().confirmed();
        omittedBytes += confirmed == null ? 0 : CoveredValues.omittedBytes(confirmed);
        EntityKey entity = EntityKey.decode(plan.shape(), hit.entity());
        pending.add(
            new Pending(
                verdicts.size(),
                hits,
                entity,
                finder.store().readEntity(entity, columns(), false)));
      }
      verdicts.add(
          new Verdict(
              hit.position(), cells == null ? null : new Result(cells, hit.row().size(), null)));
    }
  }

  private boolean admitsAny(List<Hit> hits) {
    for (Hit hit : hits) {
      if (plan.pathOf(hit.source()).admits(hit.row().key())) {
        return true;
      }
    }
    return false;
  }

  /** All that the query needs of the entity, if the index row is enough to tell; else null. */
  private @Nullable Cells fromIndex(Hit hit) {
    BoundIndex index = hit.source().index();
    ByteBuffer confirmed = hit.row().confirmed();
    if (!plan.isIndexOnly(hit.source()) || (confirmed == null && !index.isWideRows())) {
      return null;
    } else if (plan.needsOnlyKeys(hit.source())) {
      return Cells.of(plan.shape(), EntityKey.decode(plan.shape(), hit.entity()));
    } else if (confirmed == null || !confirmed.hasRemaining()) {
      return null;
    } else if (index.isTable()) {
      return TableRows.unpack(plan.shape(), confirmed);
    }
    Cells cells = index.unpack(confirmed);
    boolean whole =
        CoveredValues.omittedBytes(confirmed) == 0
            || columns().stream().allMatch(column -> cells.get(column) != null);
    return whole ? cells : null;
  }

  private Set<Column> columns() {
    if (columns == null) {
      columns = plan.checkedColumns();
    }
    return columns;
  }

  private Verdict checkAgainstEntity(Pending pending, RowCounts counts) {
    EntityState state = pending.state.join();
    Hit valid = null;
    for (Hit hit : pending.hits) {
      BoundIndex index = hit.source().index();
      IndexRow row = hit.row();
      Bytes key = row.key().slice(0, row.key().length() - pending.entity.encoded().length());
      boolean holds = index.keys(state, plan.lanes(hit.source())).contains(key);
      if (holds) {
        valid = hit;
        counts.of(hit).checked++;
      } else {
        counts.of(hit).stale++;
      }
      if ((!holds && !index.isTable())
          || (row.confirmed() == null && index.isCovering() && !index.inputs().isEmpty())) {
        finder.staleRows().report(index, pending.entity, key, row.version());
      }
    }
    Bytes position = pending.hits.get(0).position();
    if (valid == null || !plan.emits(valid.source(), position, state.cells())) {
      return new Verdict(position, null);
    }
    long bytes = 0;
    for (Column column : columns()) {
      ByteBuffer value = state.cells().get(column);
      bytes += value == null ? 0 : value.remaining();
    }
    return new Verdict(position, new Result(state.cells(), bytes, null));
  }
}
