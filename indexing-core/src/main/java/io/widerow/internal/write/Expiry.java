package io.widerow.internal.write;

import io.widerow.internal.entity.CellTimes;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Mutation;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The TTLs of a round that was known and quiet. Rows and records outlive the entity's cells by the
 * margin, and trust ends the margin before them, so the entity alone decides what has expired.
 */
final class Expiry {
  private final WriteContext context;
  private final BoundIndex index;
  private final EntityKey entity;
  private final Round round;
  private final long rowExpiresAt;

  Expiry(WriteContext context, BoundIndex index, EntityKey entity, Round round, long rowExpiresAt) {
    this.context = context;
    this.index = index;
    this.entity = entity;
    this.round = round;
    this.rowExpiresAt = rowExpiresAt;
  }

  /** No read tells when a row will cease to exist, so each record passes on what is known of it. */
  static long ofRow(Round round, @Nullable Change change, long nowSeconds) {
    long own =
        change == null ? 0 : change.ttl() == 0 ? LedgerRecord.NEVER : nowSeconds + change.ttl() + 1;
    return round.ownsRow || !round.rowExisted
        ? own
        : Math.max(
            own,
            round.before.records().stream()
                .mapToLong(LedgerRecord::rowExpiresAt)
                .max()
                .orElse(LedgerRecord.NEVER));
  }

  /** At the same version, where a TTL wins the tie. */
  void limitRows(List<Mutation> out) {
    for (Bytes key : round.keys()) {
      int ttl = context.outliving(lifeOf(List.of(key)));
      if (ttl > 0) {
        out.add(new Mutation.PutRow(index.row(key, entity), round.version, ttl));
      }
    }
  }

  void confirmRows(List<Mutation> out) {
    ByteBuffer covered = round.actual.covered();
    int trusted = round.actual.trustedFor();
    long spent =
        TimeUnit.NANOSECONDS.toSeconds(context.environment().nanoTime() - round.startNanos);
    long left = trusted - spent - context.marginSeconds();
    if (covered != null && left > 0) {
      int ttl = trusted == CellTimes.FOREVER ? 0 : (int) left;
      for (Bytes key : round.actual.current()) {
        out.add(new Mutation.ConfirmRow(index.row(key, entity), round.version, covered, ttl));
      }
    }
  }

  /** Writes the round's records again if any of them will expire; false if none will. */
  boolean limitRecords(List<Mutation> out) {
    int longest = -1;
    for (LedgerRecord record : round.records) {
      int life = lifeOf(record.keys());
      if (!record.keys().isEmpty() && context.outliving(life) > 0) {
        longest = Math.max(longest, life);
      }
    }
    if (longest < 0) {
      return false;
    }
    for (LedgerRecord record : round.records) {
      out.add(
          new Mutation.PutRecord(
              entity,
              index.id(),
              record.withRowExpiry(rowExpiresAt),
              context.outliving(lifeOf(record.keys()))));
    }
    // Outlives the records, so that later versions stay above this one's tombstones.
    out.add(
        new Mutation.PutFloor(
            entity, index.id(), round.version, context.retention(index.shape(), longest)));
    return true;
  }

  private int lifeOf(List<Bytes> keys) {
    int life = 0;
    for (Bytes key : keys) {
      life = Math.max(life, round.actual.lifetimes().getOrDefault(key, 0));
    }
    return rowExpiresAt == LedgerRecord.NEVER
        ? life
        : (int) Math.min(life, Math.max(0, rowExpiresAt - context.nowSeconds()));
  }
}
