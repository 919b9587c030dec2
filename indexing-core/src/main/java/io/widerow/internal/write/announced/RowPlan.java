package io.widerow.internal.write.announced;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.primitives.Longs;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Intent;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.write.shared.IndexStatements;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The rows that a write, a reconcile or a repair puts in one index, and its records of them.
 *
 * @param before the ledger that it was planned from, without the writer's own intent
 * @param keys those whose rows are put at {@code version}
 * @param records one for each lane; they name {@code keys}, and any other rows of the writer's
 * @param known rows that the ledger may not name, to be deleted if the entity lacks their keys
 * @param entityExisted false only if a read showed no entity before the write
 */
public record RowPlan(
    BoundIndex index,
    Lanes lanes,
    Ledger.Section before,
    long version,
    Set<Bytes> keys,
    List<LedgerRecord> records,
    List<LedgerRecord> known,
    boolean entityExisted) {

  /**
   * A version above every record, so that no earlier delete or invalidation hides the new rows. It
   * is no lower than any write's timestamp, because rows below a landed write's are deleted.
   */
  public static long versionFor(
      BoundIndex index, Ledger.Section ledger, EntityState entity, long atLeast) {
    long version = Longs.max(1, atLeast, ledger.top() + 1, entity.writtenAt(index.inputs()));
    for (Intent intent : ledger.intents()) {
      if (!intent.conditional()) {
        version = Math.max(version, intent.timestamp());
      }
    }
    return version;
  }

  /**
   * A plan whose records name {@code keys} and {@code alsoNamed}, with ids from {@code writerId}.
   */
  public static RowPlan of(
      BoundIndex index,
      Lanes lanes,
      Ledger.Section before,
      long version,
      Set<Bytes> keys,
      Set<Bytes> alsoNamed,
      List<LedgerRecord> known,
      long writerId,
      boolean entityExisted) {
    Map<Long, List<Bytes>> byLane = new LinkedHashMap<>();
    Set<Bytes> allNamed = Sets.union(keys, alsoNamed);
    for (Bytes key : allNamed) {
      byLane.computeIfAbsent(index.laneOf(key), lane -> new ArrayList<>()).add(key);
    }
    if (byLane.isEmpty()) {
      byLane.put(lanes.only() == null ? 0 : lanes.only().iterator().next(), List.of());
    }
    // A record may replace the writer's last one if it names all of that one's rows.
    Set<List<Long>> inUse = new HashSet<>();
    for (LedgerRecord record : before.records()) {
      if (!allNamed.containsAll(record.keys())) {
        inUse.add(List.of(record.lane(), record.id()));
      }
    }
    List<LedgerRecord> records = new ArrayList<>(byLane.size());
    byLane.forEach(
        (lane, named) -> {
          long id = writerId;
          while (inUse.contains(List.of(lane, id))) {
            id++;
          }
          records.add(
              new LedgerRecord(
                  lane, id, version, named, LedgerRecord.NEVER, LedgerRecord.State.WRITTEN));
        });
    return new RowPlan(index, lanes, before, version, keys, records, known, entityExisted);
  }

  /** The highest version at which each key is named. */
  public static Map<Bytes, Long> latestVersions(Iterable<LedgerRecord> records) {
    Map<Bytes, Long> versions = new LinkedHashMap<>();
    records.forEach(
        record -> record.keys().forEach(key -> versions.merge(key, record.version(), Math::max)));
    return versions;
  }

  /** Puts the rows and the records, for an operation that has no entity write to wait for. */
  public void put(IndexStatements statements) {
    statements.put(keys, version, 0);
    records.forEach(statements::record);
  }

  boolean isOwn(LedgerRecord record) {
    return record.version() == version && Iterables.any(records, record::isSameAs);
  }
}
