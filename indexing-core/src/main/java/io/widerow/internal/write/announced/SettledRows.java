package io.widerow.internal.write.announced;

import com.google.common.collect.Iterables;
import io.widerow.internal.entity.CellTimes;
import io.widerow.internal.index.ExpectedRows;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.write.shared.IndexStatements;
import io.widerow.internal.write.shared.Lifetimes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * The last form of the rows and records of an index that settles. They outlive the entity's cells
 * by the margin, and confirmations end the margin before them, so the entity alone decides what has
 * expired. All are written again at the plan's version, where a TTL wins the tie.
 *
 * @param rowExpiresAt the second by which the entity will be gone, or {@link LedgerRecord#NEVER}
 */
record SettledRows(RowPlan plan, ExpectedRows expected, long rowExpiresAt) {
  void expireAndConfirm(IndexStatements rows, long startNanos) {
    Lifetimes lifetimes = rows.lifetimes();
    long spent = TimeUnit.NANOSECONDS.toSeconds(lifetimes.environment().nanoTime() - startNanos);
    long trusted = expected.trustedFor() - spent - lifetimes.margin().toSeconds();
    ByteBuffer covered = trusted > 0 ? expected.covered() : null;
    for (Bytes key : expected.keys()) {
      int ttl = lifetimes.outliving(lifeOf(key, lifetimes));
      boolean confirms = covered != null && expected.current().contains(key);
      if (ttl > 0 && !confirms && plan.index().isCovering()) {
        rows.expireUnconfirmed(key, plan.version(), ttl);
      } else if (ttl > 0) {
        rows.expire(key, plan.version(), ttl);
      }
      if (covered != null && confirms) {
        boolean lasts = expected.trustedFor() == CellTimes.FOREVER;
        rows.confirm(key, plan.version(), covered, lasts ? 0 : (int) trusted);
      }
    }
  }

  /**
   * Replaces the plan's records by one for each lane and lifetime, so that no key stays in the
   * ledger for another's sake. The first shows that all have settled, so the rest are written only
   * if they change.
   */
  void record(IndexStatements entries, Ledger.Section ledger) {
    Lifetimes lifetimes = entries.lifetimes();
    int longest = -1;
    boolean first = true;
    for (LedgerRecord planned : plan.records()) {
      Map<Integer, List<Bytes>> byLife = new LinkedHashMap<>();
      for (Bytes key : Iterables.filter(planned.keys(), expected.keys()::contains)) {
        byLife.computeIfAbsent(lifeOf(key, lifetimes), life -> new ArrayList<>()).add(key);
      }
      if (byLife.isEmpty()) {
        entries.record(settled(planned, planned.id(), List.of()));
      }
      long id = planned.id();
      for (Map.Entry<Integer, List<Bytes>> group : byLife.entrySet()) {
        int ttl = lifetimes.outliving(group.getKey());
        longest = ttl > 0 ? Math.max(longest, group.getKey()) : longest;
        if (first || ttl > 0 || group.getValue().size() < planned.keys().size()) {
          entries.record(settled(planned, id, group.getValue()), ttl);
        }
        id = byLife.size() == 1 ? id : freeIdAfter(id, planned.lane(), ledger);
      }
      first = false;
    }
    if (longest >= 0) {
      // It outlives the records, so that later versions stay above this one's tombstones.
      entries.floor(plan.version(), longest);
    }
  }

  private LedgerRecord settled(LedgerRecord planned, long id, List<Bytes> keys) {
    return new LedgerRecord(
        planned.lane(), id, plan.version(), keys, rowExpiresAt, LedgerRecord.State.SETTLED);
  }

  private static long freeIdAfter(long id, long lane, Ledger.Section ledger) {
    long next = id + 1;
    return ledger.records().stream()
            .anyMatch(record -> record.lane() == lane && record.id() == next)
        ? freeIdAfter(next, lane, ledger)
        : next;
  }

  private int lifeOf(Bytes key, Lifetimes lifetimes) {
    int life = expected.lifetimes().getOrDefault(key, 0);
    return rowExpiresAt == LedgerRecord.NEVER
        ? life
        : (int) Math.min(life, Math.max(0, rowExpiresAt - lifetimes.nowSeconds()));
  }
}
