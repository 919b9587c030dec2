package io.widerow.internal.read;

import com.google.common.collect.Lists;
import io.widerow.config.WiderowListener;
import io.widerow.internal.async.BatchScope;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.IndexRow;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Decides which index rows are results: a confirmed one by itself, any other by its entity. */
final class Checker {
  /** One position of the scan, with its entity if that is a result. */
  record Verdict(Bytes position, @Nullable Cells cells) {}

  /** A row that waits for its entity. */
  private record Pending(
      int place, List<Hit> hits, EntityKey entity, CompletableFuture<EntityState> state) {}

  private final Finder finder;
  private final Plan plan;
  private final List<Source> sieves;

  Checker(Finder finder, Plan plan) {
    this.finder = finder;
    this.plan = plan;
    this.sieves = plan.sieves();
  }

  boolean hasSieves() {
    return !sieves.isEmpty();
  }

  CompletableFuture<List<Verdict>> check(List<List<Hit>> batch) {
    if (sieves.isEmpty()) {
      return check(batch, Set.of());
    }
    Set<Bytes> ruledOut = ConcurrentHashMap.newKeySet();
    return Futures.all(
            sieves.stream()
                .map(
                    sieve ->
                        IndexIntersection.apply(
                            finder.store(), sieve, plan.isReversed(), batch, ruledOut))
                .toList())
        .thenCompose(done -> check(batch, ruledOut));
  }

  private CompletableFuture<List<Verdict>> check(List<List<Hit>> batch, Set<Bytes> ruledOut) {
    List<Verdict> verdicts = new ArrayList<>(batch.size());
    List<Pending> pending = new ArrayList<>();
    Tally tally = new Tally();
    BatchScope.run(() -> sort(batch, ruledOut, verdicts, pending, tally));
    return Futures.all(Lists.transform(pending, Pending::state))
        .thenApply(
            done -> {
              pending.forEach(row -> verdicts.set(row.place, byEntity(row, tally)));
              tally.report(finder.listener(), plan.shape());
              return verdicts;
            });
  }

  /** Gives each row a verdict, and starts the entity read of those that need one to overturn it. */
  private void sort(
      List<List<Hit>> batch,
      Set<Bytes> ruledOut,
      List<Verdict> verdicts,
      List<Pending> pending,
      Tally tally) {
    Set<Column> columns = null;
    for (List<Hit> hits : batch) {
      Hit hit = hits.get(0);
      ByteBuffer confirmed = hit.row().confirmed();
      Cells result = null;
      if (confirmed != null && plan.isIndexOnly(hit.source())) {
        Cells cells = hit.source().index().unpack(confirmed);
        result = plan.emits(hit.source(), hit.position(), cells) ? cells : null;
        tally.of(hit).confirmed++;
      } else if (!ruledOut.contains(hit.position())) {
        columns = columns == null ? plan.checkedColumns() : columns;
        EntityKey entity =
            EntityKey.decode(
                plan.shape(),
                hit.row().key().from(hit.source().index().keyLength(hit.row().key())));
        pending.add(
            new Pending(
                verdicts.size(), hits, entity, finder.store().readEntity(entity, columns, false)));
      }
      verdicts.add(new Verdict(hit.position(), result));
    }
  }

  private Verdict byEntity(Pending pending, Tally tally) {
    EntityState state = pending.state.join();
    Hit valid = null;
    for (Hit hit : pending.hits) {
      BoundIndex index = hit.source().index();
      IndexRow row = hit.row();
      Bytes key = row.key().slice(0, row.key().length() - pending.entity.encoded().length());
      boolean holds = index.keys(state, plan.lanes(hit.source())).contains(key);
      if (holds) {
        valid = hit;
        tally.of(hit).checked++;
      } else {
        tally.of(hit).stale++;
      }
      if (!holds || (row.confirmed() == null && index.isCovering() && !index.inputs().isEmpty())) {
        finder.staleRows().report(index, pending.entity, key, row.version());
      }
    }
    Bytes position = pending.hits.get(0).position();
    return new Verdict(
        position,
        valid != null && plan.emits(valid.source(), position, state.cells())
            ? state.cells()
            : null);
  }

  /** Counts for the listener, by index. */
  private static final class Tally {
    private static final class Counts {
      int confirmed;
      int checked;
      int stale;
    }

    private final Map<String, Counts> byIndex = new HashMap<>(2);

    Counts of(Hit hit) {
      return byIndex.computeIfAbsent(hit.source().index().name(), name -> new Counts());
    }

    void report(WiderowListener listener, TableShape shape) {
      byIndex.forEach(
          (index, counts) ->
              listener.onRowsRead(
                  shape.toString(), index, counts.confirmed, counts.checked, counts.stale));
    }
  }
}
