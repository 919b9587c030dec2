package io.widerow.internal.write.blind;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import io.widerow.internal.entity.CellTimes;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.write.shared.IndexStatements;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Sweep} does in one index. It does no I/O.
 *
 * <p>The <em>floor</em> is a timestamp below which every write is known to be overwritten. The rows
 * of records below it are deleted at their own version, which cannot harm a later put of the same
 * key. A record alone never raises the floor, because its write may not have landed.
 */
public final class IndexSweep {
  private static final long NONE = Ledger.NO_FLOOR;

  private final BoundIndex index;
  // By id, which is a hash of the keys: the later of two records of the same rows serves for both.
  private final Map<Long, LedgerRecord> records = new LinkedHashMap<>();
  private final List<LedgerRecord> unrecorded = new ArrayList<>();
  private final List<LedgerRecord> abandoned = new ArrayList<>();
  private final List<LedgerRecord> withdrawn = new ArrayList<>();
  private final Set<Bytes> needed = new HashSet<>();
  private final Set<Bytes> spared = new LinkedHashSet<>();
  private @Nullable LedgerRecord latest;
  // The record that the write of the entity's cell would have left.
  private @Nullable LedgerRecord held;
  private int latestTtl;
  // Until then a null cannot be the expiry of the latest write.
  private long liveUntil;
  private boolean mustReadEntity;
  private boolean ttlIsDefault;
  private boolean isNull;
  private long horizon = NONE;
  private Ledger.Section stored = Ledger.Section.EMPTY;
  private long floor = NONE;
  // A floor that a null has set, which no write time shows.
  private long floorOfNull = NONE;
  // The floor as known when the ledger was read. A higher trim could remove a record unseen.
  private long trimBound;

  IndexSweep(BoundIndex index) {
    this.index = index;
  }

  BoundIndex index() {
    return index;
  }

  /** The entity's cell has the record's version, and no TTL that matters here. */
  public void landed(LedgerRecord record) {
    landed(record, 0, false, 0);
  }

  /**
   * The entity was written at the record's version. A default TTL is read from the entity.
   *
   * @param since a time in microseconds before the TTL began, by any clock
   */
  void landed(LedgerRecord record, int ttl, boolean isDefault, long since) {
    know(record);
    long until = ttl == 0 ? Long.MAX_VALUE : since + TimeUnit.SECONDS.toMicros(ttl);
    if (latest != null && record.isSameAs(latest)) {
      // At one timestamp the later expiry wins.
      latestTtl = Math.max(latestTtl, ttl);
      ttlIsDefault |= isDefault && ttl > 0;
      liveUntil = Math.min(liveUntil, until);
    } else if (latest == null || record.version() >= latest.version()) {
      latest = record;
      latestTtl = ttl;
      liveUntil = until;
      ttlIsDefault = isDefault && ttl > 0;
    }
  }

  /** The record's rows may exist, and the record itself may not. */
  void failed(LedgerRecord record) {
    know(record);
    unrecorded.add(record.in(LedgerRecord.State.TENTATIVE));
  }

  /** The record's rows were seen in the index. */
  public void seen(LedgerRecord record) {
    know(record);
    mustReadEntity = true;
  }

  /** The cell had a value with this write time, and has been seen to be null since. */
  void nulled(long writtenAt) {
    floorOfNull = Math.max(floorOfNull, writtenAt + 1);
    floor = Math.max(floor, floorOfNull);
  }

  /** Also removes rows that a null from plain CQL, or a write below {@code horizon}, has left. */
  public void repair(long horizon) {
    this.horizon = horizon;
    mustReadEntity = true;
  }

  private void know(LedgerRecord record) {
    records.merge(record.id(), record, (a, b) -> a.version() > b.version() ? a : b);
  }

  void readLedger(Ledger.Section section) {
    stored = section;
    section.records().forEach(this::know);
    floor = Longs.max(floor, section.floor(), latest == null ? NONE : latest.version());
    trimBound = floor;
  }

  boolean needsEntity() {
    return mustReadEntity
        || ttlIsDefault
        // A torn read can show a trim without the later record that it follows.
        || (latest != null && stored.top() < latest.version())
        || records.values().stream()
            .anyMatch(record -> record.version() > floor || ProvisionalRows.areNamedBy(record));
  }

  void readEntity(EntityState state, long nowMicros) {
    CellTimes times = state.times().get(index.inputs().iterator().next());
    isNull = times == null;
    Set<Bytes> keys = index.keys(state, Lanes.ALL);
    needed.addAll(keys);
    if (times != null) {
      held = LedgerRecord.ofKeys(times.writtenAt(), keys, LedgerRecord.State.WRITTEN);
      floor = Math.max(floor, times.writtenAt());
    } else if (latest != null && !latest.keys().isEmpty() && nowMicros < liveUntil) {
      // An expired cell is no such null, since a longer TTL at the same timestamp would beat it.
      nulled(latest.version());
    }
    if (ttlIsDefault && times != null) {
      // No shorter than the row marker's, which should not outlive the cells.
      latestTtl =
          times.lastExpiry() == CellTimes.FOREVER ? 0 : Math.max(latestTtl, times.lastExpiry());
    }
    for (LedgerRecord record : records.values()) {
      if (record.version() >= floor
          && record.version() < horizon
          && Collections.disjoint(needed, record.keys())) {
        abandoned.add(record);
      }
    }
  }

  /** Whether a repair met a null where a record says that a write has reached some replica. */
  boolean mayBeNulled() {
    long latestWrite = latestWrite();
    return horizon != NONE
        && isNull
        && records.values().stream()
            .filter(record -> !record.keys().isEmpty() && !abandoned.contains(record))
            .anyMatch(record -> record.version() >= floor && record.version() <= latestWrite);
  }

  /** That replica has been read too, so a null now has overwritten the value. */
  void readAllReplicas(EntityState state) {
    if (state.cells().get(index.inputs().iterator().next()) == null) {
      nulled(latestWrite());
    }
  }

  private long latestWrite() {
    return stored.records().stream()
        .filter(record -> record.state() != LedgerRecord.State.TENTATIVE)
        .mapToLong(LedgerRecord::version)
        .max()
        .orElse(NONE);
  }

  void deleteRows(IndexStatements statements) {
    Map<Bytes, Long> announced = ProvisionalRows.announcedKeys(stored, index, statements.entity());
    for (LedgerRecord record : records.values()) {
      if (ProvisionalRows.areNamedBy(record) && canWithdraw(record, announced.keySet())) {
        withdrawn.add(record);
        record.keys().forEach(key -> statements.invalidate(key, record.version()));
        if (latestTtl == 0 && !Collections.disjoint(needed, record.keys())) {
          // Again, so that a torn read that sees the withdrawal sees the lasting row. One with a
          // TTL is put again below.
          statements.put(record.keys(), floor, 0);
        }
      }
    }
    records.values().stream()
        .filter(record -> record.version() >= floor)
        .filter(record -> !abandoned.contains(record) && !ProvisionalRows.areNamedBy(record))
        .forEach(record -> needed.addAll(record.keys()));
    for (LedgerRecord record :
        Iterables.filter(
            records.values(), some -> some.version() < floor || abandoned.contains(some))) {
      // A rival's provisional row may lie anywhere below the floor, and its record may be trimmed.
      boolean overtaken = ProvisionalRows.areNamedBy(record) && record.version() < floor;
      long version = overtaken ? floor - 1 : record.version();
      for (Bytes key : record.keys()) {
        if (!needed.contains(key)) {
          deleteOrSpare(statements, key, version, announced);
        } else if (overtaken && isNull && !announced.containsKey(key)) {
          // The lasting row is about to expire, and this cell would outlive it.
          statements.invalidate(key, version);
        }
      }
    }
    // A row that was seen at a later version may have that from a provisional put, which goes
    // again.
    for (LedgerRecord record : stored.records()) {
      if (record.version() < floor
          && records.getOrDefault(record.id(), record).version() >= floor) {
        record.keys().forEach(key -> deleteOrSpare(statements, key, record.version(), announced));
      }
    }
    if (latest != null && latest.version() == floor && latestTtl > 0) {
      int ttl = statements.lifetimes().outliving(latestTtl);
      for (Bytes key : latest.keys()) {
        if (announced.containsKey(key)) {
          statements.expire(key, floor, ttl);
        } else {
          statements.expireUnconfirmed(key, floor, ttl);
        }
      }
    }
  }

  private void deleteOrSpare(
      IndexStatements statements, Bytes key, long version, Map<Bytes, Long> announced) {
    if (version >= announced.getOrDefault(key, Long.MAX_VALUE)) {
      spared.add(key);
    } else {
      statements.delete(key, version);
    }
  }

  /** Below the floor a provisional row is deleted like any other, or is part of a lasting row. */
  private boolean canWithdraw(LedgerRecord provisional, Set<Bytes> announced) {
    List<Bytes> keys = provisional.keys();
    return provisional.version() >= floor
        && Collections.disjoint(announced, keys)
        && (Collections.disjoint(needed, keys)
            || (latest != null && latest.version() == floor && latest.keys().containsAll(keys)));
  }

  /** Also if an earlier attempt at the same timestamp has failed, and recorded that. */
  private boolean isTentative(LedgerRecord own) {
    return Stream.of(List.of(own), stored.records(), unrecorded)
        .flatMap(List::stream)
        .anyMatch(record -> record.isSameAs(own) && record.state() == LedgerRecord.State.TENTATIVE);
  }

  void trimLedger(IndexStatements statements) {
    if (trimBound != NONE
        && (stored.records().stream().anyMatch(record -> record.version() < trimBound)
            || (stored.floor() != NONE && stored.floor() < trimBound))) {
      statements.trim(Mutation.Extent.EVERYTHING, 0, trimBound);
    }
    stored.records().stream()
        .filter(record -> record.version() >= trimBound && record.version() < floor)
        .forEach(statements::deleteRecord);
    abandoned.forEach(statements::deleteRecord);
    withdrawn.forEach(record -> statements.record(ProvisionalRows.withdrawn(record)));
    unrecorded.stream()
        .filter(record -> record.version() >= floor && !record.keys().isEmpty())
        .forEach(statements::record);
    LedgerRecord earlier = held == null ? null : records.get(held.id());
    if (held != null && held.version() == floor && earlier != null && earlier.version() < floor) {
      // Its rows stay as its record goes, and a write from before the index has no record of them.
      statements.record(held);
    }
    if (!spared.isEmpty() && floor != NONE) {
      statements.record(LedgerRecord.ofKeys(floor, spared, LedgerRecord.State.TENTATIVE));
    }
    LedgerRecord own = latest != null && latest.version() == floor ? latest : null;
    if (own != null && !own.keys().isEmpty() && latestTtl > 0) {
      statements.record(
          own.in(LedgerRecord.State.SETTLED), statements.lifetimes().outliving(latestTtl));
    } else if (own != null && isTentative(own)) {
      statements.record(own.in(LedgerRecord.State.SETTLED));
    }
    if (floor > stored.floor() && !isFloorShown(own)) {
      statements.floor(floor, own == null ? 0 : latestTtl);
    }
  }

  /**
   * Whether a late write's sweep will learn of the floor although it is not stored: a record makes
   * it read the entity, whose cell has the write time. A null has none, and a conditional write is
   * recorded only after it has landed.
   */
  private boolean isFloorShown(@Nullable LedgerRecord own) {
    if (floor == floorOfNull) {
      return false;
    }
    return own != null
        ? latestTtl == 0 && !own.keys().isEmpty()
        : stored.records().stream().anyMatch(record -> record.version() >= floor);
  }
}
