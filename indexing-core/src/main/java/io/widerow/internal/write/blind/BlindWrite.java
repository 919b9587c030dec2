package io.widerow.internal.write.blind;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Change;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.write.shared.IndexStatements;
import io.widerow.internal.write.shared.IndexUpdate;
import io.widerow.internal.write.shared.Lifetimes;
import io.widerow.internal.write.shared.Write;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A write to an entity's blind indexes. It reads nothing before the answer, except in a bulk load:
 * see {@link FirstWrites}.
 *
 * <ol>
 *   <li>Put the new rows at the write's timestamp.
 *   <li>Write the entity and a record of those rows, and answer.
 *   <li>{@link Sweep} the older rows away in the background.
 * </ol>
 *
 * <p>The first two are steps 1 and 4 of {@link IndexUpdate}.
 */
public final class BlindWrite implements IndexUpdate {
  private final Lifetimes lifetimes;
  private final Sweeper sweeper;
  private final Change change;
  private final Map<BoundIndex, LedgerRecord> records = new LinkedHashMap<>();
  private final long startNanos;
  private final long ttlBeginsAfter;
  private final boolean maySkipSweep;
  private @Nullable CompletableFuture<Boolean> isNew;

  /** {@code keys} has the change's keys in each blind index that it touches. */
  public BlindWrite(
      Lifetimes lifetimes,
      Sweeper sweeper,
      Write write,
      Change change,
      Map<BoundIndex, Set<Bytes>> keys) {
    this.lifetimes = lifetimes;
    this.sweeper = sweeper;
    this.change = change;
    // It is the sweep that gives rows their TTL.
    maySkipSweep = write.inBulk() && change.ttl() == 0;
    startNanos = change.ttl() == 0 ? 0 : lifetimes.environment().nanoTime();
    ttlBeginsAfter =
        change.ttl() == 0
            ? 0
            : (write.claimedAt() != 0 ? write.claimedAt() : lifetimes.nowMicros())
                - lifetimes.marginMicros();
    LedgerRecord.State state =
        write.isPlain() ? LedgerRecord.State.WRITTEN : LedgerRecord.State.TENTATIVE;
    keys.forEach(
        (index, ofIndex) ->
            records.put(index, LedgerRecord.ofKeys(write.timestamp(), ofIndex, state)));
  }

  /**
   * The rows get no TTL yet, because the entity write may fail. Another write at the same timestamp
   * may have given them its own, shorter one, so they are also kept for as long as this one needs.
   */
  @Override
  public void announce(List<Mutation> out) {
    int ttl = change.ttl() == 0 ? 0 : lifetimes.outliving(change.ttl());
    records.forEach(
        (index, record) -> {
          IndexStatements statements = new IndexStatements(index, change.key(), lifetimes, out);
          statements.put(record.keys(), record.version(), 0);
          if (ttl > 0) {
            record.keys().forEach(key -> statements.keep(key, record.version(), ttl));
          }
        });
  }

  @Override
  public CompletableFuture<Boolean> read() {
    if (!maySkipSweep) {
      return completedFuture(true);
    }
    isNew = sweeper.firstWrites().begin(change.key());
    return isNew.thenApply(known -> true);
  }

  @Override
  public boolean isCurrent() {
    return change.ttl() == 0
        || (lifetimes.environment().nanoTime() - startNanos) / 1000 <= lifetimes.slackMicros();
  }

  @Override
  public void record(List<Mutation> out) {
    records.forEach(
        (index, record) -> new IndexStatements(index, change.key(), lifetimes, out).record(record));
  }

  @Override
  public CompletableFuture<Void> finish(Outcome outcome) {
    if (isNew != null
        && sweeper.firstWrites().end(change.key())
        && outcome.hasLanded()
        && isNew.join()) {
      return Futures.done();
    }
    return sweeper.add(
        change.key(),
        sweep ->
            records.forEach(
                (index, record) -> {
                  if (outcome.hasLanded()) {
                    sweep
                        .of(index)
                        .landed(record, change.ttl(), change.ttlIsDefault(), ttlBeginsAfter);
                  } else {
                    sweep.of(index).failed(record);
                  }
                }));
  }
}
