package io.widerow.internal.write.shared;

import io.widerow.internal.async.Futures;
import io.widerow.internal.async.KeyedQueue;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.store.Intent;
import io.widerow.internal.store.Mutation;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * This client's way of writing to ledgers. It uses one id again and again, so that a hot entity's
 * ledger has few cells and few tombstones. That is safe because the client takes turns: it runs one
 * operation with an intent, or one reconcile, on an entity at a time.
 */
public final class LedgerAccess {
  private final Lifetimes lifetimes;
  private final KeyedQueue<EntityKey> turns = new KeyedQueue<>();
  private final AtomicLong lastOpenedAt = new AtomicLong();
  private volatile long id;

  public LedgerAccess(Lifetimes lifetimes) {
    this.lifetimes = lifetimes;
    id = lifetimes.environment().randomLong();
  }

  /** Runs {@code task} in the entity's turn, with the id to use. */
  public <T> CompletableFuture<T> inTurn(
      EntityKey entity, Function<Long, CompletableFuture<T>> task) {
    return turns.run(entity, () -> retiringIdOnFailure(Futures.call(() -> task.apply(id))));
  }

  public <T> CompletableFuture<T> retiringIdOnFailure(CompletableFuture<T> work) {
    return work.whenComplete(
        (done, failure) -> {
          if (failure != null) {
            retireId();
          }
        });
  }

  /** Completes when it is the turn of all the entities, which lasts until {@code end}. */
  public CompletableFuture<Void> takeTurns(List<EntityKey> entities, CompletableFuture<Void> end) {
    // In one order, so that two batches cannot wait for each other.
    return Futures.inTurn(
        entities.size() == 1
            ? entities
            : entities.stream()
                .distinct()
                .sorted(Comparator.comparing(EntityKey::encoded))
                .toList(),
        entity -> {
          CompletableFuture<Void> begun = new CompletableFuture<>();
          CompletableFuture<Void> unused =
              turns.run(
                  entity,
                  () -> {
                    begun.complete(null);
                    return end;
                  });
          return begun;
        });
  }

  /** The id to use within a turn. A batch's changes to one entity need one each. */
  public long id(int changesBefore) {
    return id + ((long) changesBefore << Integer.SIZE);
  }

  /** After a failure, cells with the old id may be open or still on their way. */
  public void retireId() {
    id = lifetimes.environment().randomLong();
  }

  /** A new intent, which is above the tombstone of this client's last one. */
  public Intent intent(long index, long id, Write write, Change change, Set<Column> keyInputs) {
    return new Intent(
        index,
        id,
        lastOpenedAt.accumulateAndGet(
            lifetimes.nowMicros(), (last, now) -> Math.max(last + 1, now)),
        write.timestamp(),
        write.conditional(),
        change.kind(),
        change.ttl() > 0,
        Intent.editsOf(change, keyInputs));
  }

  /** An intent holds values, so it expires once its write can neither land nor beat a new one. */
  public Mutation open(TableShape shape, EntityKey entity, Intent intent) {
    long lead = TimeUnit.MICROSECONDS.toSeconds(intent.timestamp() - lifetimes.nowMicros());
    return new Mutation.OpenIntent(entity, intent, lifetimes.retention(shape, Math.max(0, lead)));
  }
}
