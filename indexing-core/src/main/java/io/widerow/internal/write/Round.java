package io.widerow.internal.write;

import com.google.common.collect.Iterables;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Intent;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.LedgerRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a {@link Track} read and decided in step 2, and then found in step 5. */
final class Round {
  final Ledger.Section before;
  final EntityState foreseen;
  final Outlook planned;
  final long version;
  final boolean rowExisted;
  final long startNanos;
  final List<LedgerRecord> records = new ArrayList<>();

  /**
   * Names again the rows of earlier rounds that this one does not need. A rival may trim their
   * records without having seen them, and nothing else would lead to those rows.
   */
  final List<LedgerRecord> carried = new ArrayList<>();

  Ledger.Section after = Ledger.Section.EMPTY;
  Outlook actual;

  /** Whether every cell of the index's inputs is this write's own. */
  boolean ownsRow;

  boolean known;
  boolean quiet;
  private long latestCarried;

  Round(
      Ledger.Section before,
      EntityState foreseen,
      Outlook planned,
      long version,
      boolean rowExisted,
      long startNanos) {
    this.before = before;
    this.foreseen = foreseen;
    this.planned = planned;
    this.actual = planned;
    this.version = version;
    this.rowExisted = rowExisted;
    this.startNanos = startNanos;
  }

  Set<Bytes> keys() {
    return planned.lifetimes().keySet();
  }

  /** A record for each lane and lifetime, so that no key stays in the ledger for another's sake. */
  void draftRecords(BoundIndex index, Lanes lanes, long writerId, List<LedgerRecord> handed) {
    Set<Long> idsInUse = new HashSet<>();
    Iterables.concat(before.records(), handed).forEach(record -> idsInUse.add(record.id()));
    Map<Long, Map<Integer, List<Bytes>>> byLane = new LinkedHashMap<>();
    planned
        .lifetimes()
        .forEach(
            (key, life) ->
                byLane
                    .computeIfAbsent(index.laneOf(key), lane -> new LinkedHashMap<>())
                    .computeIfAbsent(life, unused -> new ArrayList<>())
                    .add(key));
    if (byLane.isEmpty()) {
      byLane.put(lanes.only() == null ? 0 : lanes.only().iterator().next(), Map.of(0, List.of()));
    }
    byLane.forEach(
        (lane, byLife) -> {
          long id = writerId;
          for (List<Bytes> keys : byLife.values()) {
            while (idsInUse.contains(id)) {
              id++;
            }
            records.add(new LedgerRecord(lane, id++, version, keys, LedgerRecord.NEVER));
          }
        });
  }

  void carry(BoundIndex index, long writerId, List<LedgerRecord> earlier) {
    Map<Long, Set<Bytes>> byLane = new LinkedHashMap<>();
    for (LedgerRecord record : earlier) {
      for (Bytes key : Iterables.filter(record.keys(), some -> !keys().contains(some))) {
        byLane.computeIfAbsent(index.laneOf(key), lane -> new LinkedHashSet<>()).add(key);
        latestCarried = Math.max(latestCarried, record.version());
      }
    }
    if (!byLane.isEmpty()) {
      long id = freeId(writerId, Iterables.concat(before.records(), earlier, records));
      byLane.forEach(
          (lane, keys) ->
              carried.add(
                  new LedgerRecord(lane, id, version, List.copyOf(keys), LedgerRecord.NEVER)));
    }
  }

  private static long freeId(long from, Iterable<LedgerRecord> inUse) {
    Set<Long> ids = new HashSet<>();
    inUse.forEach(record -> ids.add(record.id()));
    long id = from;
    while (ids.contains(id)) {
      id++;
    }
    return id;
  }

  /**
   * Whether the ledger's latest records, which no pending trim can reach, name the carried rows.
   */
  boolean isCarriedAlready() {
    long top = before.records().stream().mapToLong(LedgerRecord::version).max().orElse(0);
    Set<Bytes> named = new HashSet<>();
    before.records().stream()
        .filter(record -> record.version() == top)
        .forEach(record -> named.addAll(record.keys()));
    return top >= latestCarried
        && carried.stream().allMatch(record -> named.containsAll(record.keys()));
  }

  /**
   * Whether step 5 met a record from {@code floor} up that is neither in step 2's nor in {@code
   * mine}.
   */
  boolean metNewRecord(List<LedgerRecord> mine, long floor) {
    Set<List<Long>> expected = new HashSet<>();
    Iterables.concat(before.records(), mine).forEach(record -> expected.add(record.identity()));
    return Iterables.any(
        after.records(),
        record -> record.version() >= floor && !expected.contains(record.identity()));
  }

  Iterable<Intent> intentsBut(@Nullable Intent own) {
    return Iterables.filter(
        Iterables.concat(before.intents(), after.intents()), other -> !other.equals(own));
  }
}
