package io.widerow.internal.write;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Iterables;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.InFlightTracker;
import io.widerow.internal.async.KeyedQueue;
import io.widerow.internal.async.Limiter;
import io.widerow.internal.entity.CellTimes;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.read.StaleRows;
import io.widerow.internal.store.IndexRow;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.Slice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Brings an entity's index rows in line with the entity: for backfill, repair and read repair. */
public final class IndexRepairer implements StaleRows {
  private static final int MAX_QUEUED = 8192;
  private static final int MAX_HANDED = 1024;
  private static final int AT_ONCE = 32;
  private static final Duration LINGER = Duration.ofMillis(100);
  private static final Duration COOL_DOWN = Duration.ofSeconds(5);

  private final WriteContext context;
  private final LedgerIds ids;
  private final KeyedQueue<EntityKey> turns;
  private final InFlightTracker unfinished;
  private final Limiter background = new Limiter(AT_ONCE, Integer.MAX_VALUE);
  private final Map<EntityKey, Map<BoundIndex, List<LedgerRecord>>> queued = new HashMap<>();
  private final Cache<List<Long>, Boolean> recentlyReported;

  IndexRepairer(
      WriteContext context,
      LedgerIds ids,
      KeyedQueue<EntityKey> turns,
      InFlightTracker unfinished) {
    this.context = context;
    this.ids = ids;
    this.turns = turns;
    this.unfinished = unfinished;
    recentlyReported =
        CacheBuilder.newBuilder()
            .maximumSize(MAX_QUEUED)
            .expireAfterWrite(COOL_DOWN)
            .ticker(
                new com.google.common.base.Ticker() {
                  @Override
                  public long read() {
                    return context.environment().nanoTime();
                  }
                })
            .build();
  }

  /** A row as a record, to hand to {@link #repair}. */
  public static LedgerRecord asRecord(BoundIndex index, Bytes key, long version) {
    return LedgerRecord.ofKeys(index.laneOf(key), version, List.of(key));
  }

  @Override
  public void report(BoundIndex index, EntityKey entity, Bytes key, long version) {
    // Some rows cannot be mended yet, and every query would report them again.
    if (recentlyReported
            .asMap()
            .putIfAbsent(List.of(index.id(), key.concat(entity.encoded()).fingerprint()), true)
        == null) {
      later(index, entity, List.of(asRecord(index, key, version)));
    }
  }

  /** Queues a sweep or a settle; if the queue is full, leaves it to a later query or repair. */
  void later(BoundIndex index, EntityKey entity, List<LedgerRecord> records) {
    synchronized (queued) {
      boolean waiting = queued.containsKey(entity);
      if (!waiting && queued.size() >= MAX_QUEUED) {
        return;
      }
      List<LedgerRecord> handed =
          queued
              .computeIfAbsent(entity, key -> new LinkedHashMap<>())
              .computeIfAbsent(index, key -> new ArrayList<>());
      if (handed.size() < MAX_HANDED) {
        handed.addAll(records);
      }
      if (waiting) {
        return;
      }
    }
    unfinished.add(
        context.inBackground(
            index.shape(),
            context
                .environment()
                .jitteredDelay(LINGER)
                .thenCompose(done -> background.run(() -> mend(entity, take(entity), false)))));
  }

  private Map<BoundIndex, List<LedgerRecord>> take(EntityKey entity) {
    synchronized (queued) {
      return requireNonNull(queued.remove(entity));
    }
  }

  /**
   * Makes the indexes exact for one entity, whatever bypassed the library.
   *
   * @param rows for each index to repair, any of its rows that the ledger may not name
   */
  public CompletableFuture<Void> repair(
      EntityKey entity, Map<BoundIndex, List<LedgerRecord>> rows) {
    return mend(entity, rows, true);
  }

  private CompletableFuture<Void> mend(
      EntityKey entity, Map<BoundIndex, List<LedgerRecord>> rows, boolean repairs) {
    List<CompletableFuture<Void>> work = new ArrayList<>();
    Map<Long, Track> tracks = new LinkedHashMap<>();
    rows.forEach(
        (index, handed) -> {
          if (!index.isBlind()) {
            tracks.put(index.id(), Track.ofSettle(context, index, entity, handed, repairs));
          } else {
            work.add(
                repairs
                    ? repairBlind(index, entity, handed)
                    : sweepNow(index, entity, handed, false));
          }
        });
    if (!tracks.isEmpty()) {
      work.add(settle(entity, List.copyOf(tracks.values())));
    }
    return Futures.all(work);
  }

  CompletableFuture<Void> settle(EntityKey entity, List<Track> tracks) {
    return turns.run(entity, () -> new AnnouncedWrite(context, ids, entity, tracks).settle());
  }

  private CompletableFuture<Void> sweepNow(
      BoundIndex index, EntityKey entity, List<LedgerRecord> handed, boolean retires) {
    Sweep sweep = new Sweep(context, entity);
    handed.forEach(record -> sweep.seen(index, record));
    if (retires) {
      sweep.retire(index);
    }
    return sweep.run();
  }

  private CompletableFuture<Void> repairBlind(
      BoundIndex index, EntityKey entity, List<LedgerRecord> handed) {
    // What it puts is swept too: a concurrent write may have trimmed the records already.
    List<LedgerRecord> known = new ArrayList<>(handed);
    return context
        .store()
        .readEntity(entity, index.inputs(), true)
        .thenCompose(
            state -> {
              Set<Bytes> keys = index.keys(state, Lanes.ALL);
              return keys.isEmpty()
                  ? Futures.done()
                  : putAsWritten(index, entity, state, keys)
                      .thenCompose(record -> putAboveTombstones(index, entity, record))
                      .thenAccept(known::add);
            })
        .thenCompose(done -> sweepNow(index, entity, known, true));
  }

  /**
   * Does what the write of the entity's cell would have done, at its write time and with its TTL.
   */
  CompletableFuture<LedgerRecord> putAsWritten(
      BoundIndex index, EntityKey entity, EntityState state, Set<Bytes> keys) {
    index.checkStorable(keys, entity);
    CellTimes times = requireNonNull(state.times().get(Iterables.getOnlyElement(index.inputs())));
    LedgerRecord record = LedgerRecord.ofKeys(0, times.writtenAt(), keys);
    return put(index, entity, record, context.outliving(times.lastExpiry()));
  }

  /**
   * A row that was deleted by hand has a tombstone above its version. The new one gets no TTL,
   * since it could outrank a concurrent write that has none.
   */
  private CompletableFuture<LedgerRecord> putAboveTombstones(
      BoundIndex index, EntityKey entity, LedgerRecord record) {
    List<CompletableFuture<List<IndexRow>>> rows =
        context
            .store()
            .readSlices(
                record.keys().stream().map(key -> Slice.of(index.row(key, entity))).toList());
    return Futures.all(rows)
        .thenCompose(
            done ->
                rows.stream().noneMatch(row -> row.join().isEmpty())
                    ? completedFuture(record)
                    : putIfStillHeld(index, entity, record));
  }

  /** The tombstone may instead be from the sweep of a write that has just replaced the value. */
  private CompletableFuture<LedgerRecord> putIfStillHeld(
      BoundIndex index, EntityKey entity, LedgerRecord record) {
    long version = Math.max(record.version() + 1, context.environment().nowMicros());
    return context
        .store()
        .readEntity(entity, index.inputs(), false)
        .thenCompose(
            state ->
                Collections.disjoint(index.keys(state, Lanes.ALL), record.keys())
                    ? completedFuture(record)
                    : put(index, entity, LedgerRecord.ofKeys(0, version, record.keys()), 0));
  }

  private CompletableFuture<LedgerRecord> put(
      BoundIndex index, EntityKey entity, LedgerRecord record, int ttl) {
    List<Mutation> mutations =
        context.putRows(index, entity.encoded(), record.keys(), record.version(), ttl);
    mutations.add(new Mutation.PutRecord(entity, index.id(), record, ttl));
    return context.store().write(mutations).thenApply(done -> record);
  }
}
