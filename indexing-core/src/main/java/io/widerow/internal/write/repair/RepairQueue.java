package io.widerow.internal.write.repair;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.widerow.config.WiderowListener;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.InFlightTracker;
import io.widerow.internal.async.Limiter;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.read.StaleRows;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.announced.Reconcile;
import io.widerow.internal.write.announced.ReconcileQueue;
import io.widerow.internal.write.blind.Sweep;
import io.widerow.internal.write.shared.Background;
import io.widerow.internal.write.shared.LedgerAccess;
import io.widerow.internal.write.shared.Lifetimes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Tidies up in the background after races, and after queries that met a stale or unconfirmed row.
 * An announced index is reconciled, and a blind one swept. No answer depends on it, so when the
 * queue is full the work is left to a later query or repair.
 */
public final class RepairQueue implements StaleRows, ReconcileQueue {
  private static final int MAX_QUEUED = 8192;
  private static final int MAX_ROWS = 1024;
  private static final int AT_ONCE = 32;
  private static final int MAX_ROUNDS = 16;
  // A round that only waited for another write has put no rows that it must see removed.
  private static final int MAX_ROUNDS_WHILE_WAITING = 8;
  private static final Duration LINGER = Duration.ofMillis(100);
  private static final Duration PAUSE = Duration.ofMillis(20);
  private static final Duration COOL_DOWN = Duration.ofSeconds(5);

  private final Store store;
  private final Lifetimes lifetimes;
  private final LedgerAccess ledgers;
  private final WiderowListener listener;
  private final InFlightTracker unfinished = new InFlightTracker();
  private final Limiter running = new Limiter(AT_ONCE, Integer.MAX_VALUE);
  private final Map<EntityKey, Map<BoundIndex, List<LedgerRecord>>> queued = new HashMap<>();
  private final Cache<List<Long>, Boolean> recentlyReported;

  public RepairQueue(
      Store store, Lifetimes lifetimes, LedgerAccess ledgers, WiderowListener listener) {
    this.store = store;
    this.lifetimes = lifetimes;
    this.ledgers = ledgers;
    this.listener = listener;
    recentlyReported =
        CacheBuilder.newBuilder()
            .maximumSize(MAX_QUEUED)
            .expireAfterWrite(COOL_DOWN)
            .ticker(
                new Ticker() {
                  @Override
                  public long read() {
                    return lifetimes.environment().nanoTime();
                  }
                })
            .build();
  }

  /** Completes, and never fails, once the work queued so far has ended. */
  public CompletableFuture<Void> whenFinished() {
    return unfinished.whenFinished();
  }

  @Override
  public void report(BoundIndex index, EntityKey entity, Bytes key, long version) {
    // Some rows cannot be repaired yet, and every query would report them again.
    List<Long> row = List.of(index.id(), key.concat(entity.encoded()).fingerprint());
    if (recentlyReported.asMap().putIfAbsent(row, true) == null) {
      add(index, entity, List.of(LedgerRecord.ofRow(key, version)));
    }
  }

  @Override
  public void add(BoundIndex index, EntityKey entity, List<LedgerRecord> rows) {
    synchronized (queued) {
      boolean waiting = queued.containsKey(entity);
      if (!waiting && queued.size() >= MAX_QUEUED) {
        return;
      }
      Map<BoundIndex, List<LedgerRecord>> indexes =
          queued.computeIfAbsent(entity, key -> new LinkedHashMap<>());
      // Each view of the catalog has its own object for an index, and a round must plan it once.
      BoundIndex same = Iterables.find(indexes.keySet(), other -> other.id() == index.id(), index);
      List<LedgerRecord> known = indexes.computeIfAbsent(same, key -> new ArrayList<>());
      if (known.size() < MAX_ROWS) {
        known.addAll(rows);
      }
      if (waiting) {
        return;
      }
    }
    unfinished.add(
        Background.reporting(
            listener,
            index.shape(),
            lifetimes
                .environment()
                .jitteredDelay(LINGER)
                .thenCompose(done -> running.run(() -> round(entity, take(entity))))
                .thenCompose(left -> repeat(entity, left, 1))));
  }

  private Map<BoundIndex, List<LedgerRecord>> take(EntityKey entity) {
    synchronized (queued) {
      return requireNonNull(queued.remove(entity));
    }
  }

  /** Only this client's own rows are worth waiting for; a query will report the others again. */
  private CompletableFuture<Void> repeat(
      EntityKey entity, Map<BoundIndex, List<LedgerRecord>> left, int rounds) {
    left.values()
        .removeIf(
            rows ->
                !rows.isEmpty()
                    && rows.stream().allMatch(row -> row.state() == LedgerRecord.State.TENTATIVE));
    if (left.isEmpty() || rounds == MAX_ROUNDS) {
      return Futures.done();
    }
    // Two reconciles would otherwise keep going above each other.
    return lifetimes
        .environment()
        .jitteredDelay(PAUSE.multipliedBy(rounds))
        .thenCompose(done -> running.run(() -> round(entity, left)))
        .thenCompose(
            next ->
                rounds + 1 >= MAX_ROUNDS_WHILE_WAITING && next.equals(left)
                    ? Futures.done()
                    : repeat(entity, next, rounds + 1));
  }

  private CompletableFuture<Map<BoundIndex, List<LedgerRecord>>> round(
      EntityKey entity, Map<BoundIndex, List<LedgerRecord>> rows) {
    Map<BoundIndex, List<LedgerRecord>> blind = Maps.filterKeys(rows, BoundIndex::isBlind);
    Map<BoundIndex, List<LedgerRecord>> announced =
        Maps.filterKeys(rows, index -> !index.isBlind());
    Sweep sweep = new Sweep(store, lifetimes, entity);
    blind.forEach((index, seen) -> seen.forEach(sweep.of(index)::seen));
    return (blind.isEmpty() ? Futures.done() : sweep.run())
        .thenCompose(
            done ->
                announced.isEmpty()
                    ? completedFuture(new HashMap<>())
                    : ledgers.inTurn(
                        entity, id -> new Reconcile(store, lifetimes, entity, id).run(announced)));
  }
}
