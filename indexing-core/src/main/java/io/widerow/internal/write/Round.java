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

  Ledger.Section after = Ledger.Section.EMPTY;
  Outlook actual;

  /** Whether every cell of the index's inputs is this write's own. */
  boolean ownsRow;

  boolean known;
  boolean quiet;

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
