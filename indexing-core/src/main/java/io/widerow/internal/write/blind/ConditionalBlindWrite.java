package io.widerow.internal.write.blind;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.primitives.Longs;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.CellTimes;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Intent;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.shared.IndexStatements;
import io.widerow.internal.write.shared.IndexUpdate;
import io.widerow.internal.write.shared.LedgerAccess;
import io.widerow.internal.write.shared.Lifetimes;
import io.widerow.internal.write.shared.Write;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A conditional write to an entity's blind indexes. Its timestamp is not known beforehand, so its
 * rows cannot be put at it.
 *
 * <ol>
 *   <li>Open an intent in each index. Sweeps spare the keys of open intents.
 *   <li>Read the ledger, then the entity.
 *   <li>Put provisional rows above every record, and record them.
 *   <li>Write the entity, and answer.
 *   <li>Read the entity, and put and record its rows at their cells' write times.
 *   <li>Close the intents, and sweep, which withdraws the provisional rows.
 * </ol>
 */
public final class ConditionalBlindWrite implements IndexUpdate {
  private final Store store;
  private final Lifetimes lifetimes;
  private final LedgerAccess ledgers;
  private final EntityKey entity;
  private final List<Part> parts = new ArrayList<>();
  private final Set<Column> inputs = new LinkedHashSet<>();

  /** The write to one index. */
  private static final class Part {
    final BoundIndex index;
    final Set<Bytes> keys;
    final Intent intent;
    @Nullable LedgerRecord provisional;
    long writtenBefore;

    Part(BoundIndex index, Set<Bytes> keys, Intent intent) {
      this.index = index;
      this.keys = keys;
      this.intent = intent;
    }
  }

  /** {@code keys} has the change's keys in each blind index that it touches. */
  public ConditionalBlindWrite(
      Store store,
      Lifetimes lifetimes,
      LedgerAccess ledgers,
      long id,
      Write write,
      Change change,
      Map<BoundIndex, Set<Bytes>> keys) {
    this.store = store;
    this.lifetimes = lifetimes;
    this.ledgers = ledgers;
    entity = change.key();
    keys.forEach(
        (index, ofIndex) -> {
          Intent intent = ledgers.intent(index.id(), id, write, change, index.inputs());
          parts.add(new Part(index, ofIndex, intent));
          inputs.addAll(index.inputs());
        });
  }

  @Override
  public void announce(List<Mutation> out) {
    parts.forEach(part -> out.add(ledgers.open(part.index.shape(), entity, part.intent)));
  }

  @Override
  public CompletableFuture<Boolean> read() {
    return store
        .readLedger(entity)
        .thenCompose(
            ledger ->
                store
                    .readEntity(entity, inputs, true)
                    .thenAccept(
                        state -> parts.forEach(part -> plan(part, ledger.of(part.index), state))))
        .thenApply(planned -> true);
  }

  private static void plan(Part part, Ledger.Section ledger, EntityState state) {
    part.writtenBefore = state.writtenAt(part.index.inputs());
    long version = Longs.max(part.intent.timestamp(), ledger.top() + 1, part.writtenBefore + 1);
    Set<Long> inUse =
        ledger.records().stream()
            .filter(record -> !record.keys().isEmpty())
            .map(LedgerRecord::id)
            .collect(toImmutableSet());
    long id = part.intent.id();
    while (inUse.contains(id)) {
      id++;
    }
    part.provisional =
        new LedgerRecord(
            ProvisionalRows.LANE,
            id,
            version,
            List.copyOf(part.keys),
            LedgerRecord.NEVER,
            LedgerRecord.State.TENTATIVE);
  }

  @Override
  public void putRows(List<Mutation> out) {
    for (Part part : parts) {
      if (part.provisional != null && !part.keys.isEmpty()) {
        statements(part, out).putProvisionally(part.keys, part.provisional.version());
        // Again, so that a torn read that sees the record sees the intent.
        out.add(ledgers.open(part.index.shape(), entity, part.intent));
        statements(part, out).record(part.provisional);
      }
    }
  }

  @Override
  public CompletableFuture<Void> finish(Outcome outcome) {
    if (outcome == Outcome.MAY_LAND) {
      return Futures.done();
    }
    Sweep sweep = new Sweep(store, lifetimes, entity);
    parts.forEach(part -> sweep.of(part.index));
    return store
        .readEntity(entity, inputs, true)
        .thenCompose(state -> write((part, out) -> putAsWritten(part, state, sweep, out)))
        .thenCompose(done -> write((part, out) -> close(part, sweep, out)))
        .thenCompose(done -> sweep.run());
  }

  private void putAsWritten(Part part, EntityState state, Sweep sweep, List<Mutation> out) {
    CellTimes times = state.times().get(part.index.inputs().iterator().next());
    if (times != null) {
      int ttl = times.lastExpiry() == CellTimes.FOREVER ? 0 : times.lastExpiry();
      LedgerRecord record = WrittenRows.put(statements(part, out), state);
      sweep
          .of(part.index)
          .landed(record, ttl, false, lifetimes.nowMicros() - lifetimes.marginMicros());
    } else if (part.provisional != null && part.writtenBefore != Long.MIN_VALUE) {
      // Before the sweep reads: a write whose record it will trim unseen then sweeps its own rows.
      statements(part, out).floor(part.writtenBefore + 1, 0);
      sweep.of(part.index).nulled(part.writtenBefore);
    }
  }

  private void close(Part part, Sweep sweep, List<Mutation> out) {
    if (part.provisional != null && !part.keys.isEmpty()) {
      // Step 3 may have failed, and a rival may have trimmed the record.
      statements(part, out).record(part.provisional);
      sweep.of(part.index).seen(part.provisional);
    }
    out.add(new Mutation.CloseIntent(entity, part.intent));
  }

  private CompletableFuture<Void> write(BiConsumer<Part, List<Mutation>> step) {
    List<Mutation> out = new ArrayList<>();
    parts.forEach(part -> step.accept(part, out));
    return store.write(out);
  }

  private IndexStatements statements(Part part, List<Mutation> out) {
    return new IndexStatements(part.index, entity, lifetimes, out);
  }
}
