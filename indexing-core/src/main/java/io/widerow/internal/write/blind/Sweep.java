package io.widerow.internal.write.blind;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.RetryingStore;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.shared.IndexStatements;
import io.widerow.internal.write.shared.Lifetimes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/**
 * The clean-up of one entity's blind indexes: read the ledger, delete the rows of overwritten
 * writes, and trim their records. An {@link IndexSweep} decides which those are in each index.
 */
public final class Sweep {
  private final Store store;
  private final Lifetimes lifetimes;
  private final EntityKey entity;
  private final Map<Long, IndexSweep> parts = new LinkedHashMap<>();

  public Sweep(Store store, Lifetimes lifetimes, EntityKey entity) {
    this.store = store;
    this.lifetimes = lifetimes;
    this.entity = entity;
  }

  /** Includes the index, and gives its part, to be told what is known before the sweep runs. */
  public IndexSweep of(BoundIndex index) {
    return parts.computeIfAbsent(index.id(), id -> new IndexSweep(index));
  }

  TableShape shape() {
    return parts.values().iterator().next().index().shape();
  }

  public CompletableFuture<Void> run() {
    return store.readLedger(entity).thenCompose(this::runFrom);
  }

  /** {@code ledger} must have been read after everything that this sweep has been told. */
  public CompletableFuture<Void> runFrom(Ledger ledger) {
    parts.values().forEach(part -> part.readLedger(ledger.of(part.index())));
    return raiseFloors()
        .thenCompose(done -> write(IndexSweep::deleteRows))
        .thenCompose(done -> write(IndexSweep::trimLedger));
  }

  private CompletableFuture<Void> raiseFloors() {
    List<IndexSweep> unsure = parts.values().stream().filter(IndexSweep::needsEntity).toList();
    if (unsure.isEmpty()) {
      return Futures.done();
    }
    return store
        .readEntity(entity, inputs(unsure), true)
        .thenAccept(state -> unsure.forEach(part -> part.readEntity(state, lifetimes.nowMicros())))
        .thenCompose(done -> findNulls(unsure.stream().filter(IndexSweep::mayBeNulled).toList()));
  }

  /** With a replica out of reach nothing is learned, and the rows wait for the next repair. */
  private CompletableFuture<Void> findNulls(List<IndexSweep> unsure) {
    return unsure.isEmpty()
        ? Futures.done()
        : store
            .readEntityAt(Store.Level.ALL, entity, inputs(unsure))
            .thenAccept(state -> unsure.forEach(part -> part.readAllReplicas(state)))
            .exceptionallyCompose(
                failure ->
                    RetryingStore.isPassing(failure) ? Futures.done() : failedFuture(failure));
  }

  private static Set<Column> inputs(List<IndexSweep> some) {
    return some.stream().flatMap(part -> part.index().inputs().stream()).collect(toImmutableSet());
  }

  private CompletableFuture<Void> write(BiConsumer<IndexSweep, IndexStatements> step) {
    List<Mutation> out = new ArrayList<>();
    parts
        .values()
        .forEach(
            part -> step.accept(part, new IndexStatements(part.index(), entity, lifetimes, out)));
    return store.write(out);
  }
}
