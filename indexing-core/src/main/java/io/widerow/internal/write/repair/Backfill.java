package io.widerow.internal.write.repair;

import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.blind.Sweep;
import io.widerow.internal.write.shared.Lifetimes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Indexes entities that may predate an index, a page at a time.
 *
 * @param onFailure hears of each entity that could not be indexed, and throws to fail the page
 */
public record Backfill(
    Store store,
    Lifetimes lifetimes,
    IndexRepairer repairer,
    BoundIndex index,
    BiConsumer<EntityKey, Throwable> onFailure) {

  /** Starts to read the ledgers of some entities, and gives each one's by its key. */
  public interface Ledgers {
    Function<EntityKey, CompletableFuture<Ledger>> read(Set<EntityKey> entities);
  }

  /** {@code page} is a timed read of the index's inputs. */
  public CompletableFuture<Void> run(List<EntityState> page) {
    return run(page, entities -> store::readLedger);
  }

  /** For a caller that has a cheaper way to read a page's ledgers than one by one. */
  public CompletableFuture<Void> run(List<EntityState> page, Ledgers ledgers) {
    Map<EntityKey, EntityState> scanned = new LinkedHashMap<>();
    page.forEach(state -> scanned.put(state.cells().key(index.shape()), state));
    if (!index.isBlind()) {
      return forEach(
          scanned,
          (entity, state) -> repairer.repairAnnounced(entity, Map.of(index, List.of()), true));
    }
    Map<EntityKey, Sweep> sweeps = new ConcurrentHashMap<>();
    return forEach(scanned, (entity, state) -> put(entity, state, sweeps))
        .thenCompose(
            done -> {
              Function<EntityKey, CompletableFuture<Ledger>> read = ledgers.read(sweeps.keySet());
              return forEach(
                  sweeps, (entity, sweep) -> read.apply(entity).thenCompose(sweep::runFrom));
            });
  }

  /** The rows need a sweep, since a write may have replaced the value after it was scanned. */
  private CompletableFuture<Void> put(
      EntityKey entity, EntityState state, Map<EntityKey, Sweep> sweeps) {
    return index.keys(state, Lanes.ALL).isEmpty()
        ? Futures.done()
        : new BlindRepair(store, lifetimes, index, entity)
            .putAsWritten(state)
            .thenAccept(
                record -> {
                  Sweep sweep = new Sweep(store, lifetimes, entity);
                  sweep.of(index).landed(record);
                  sweeps.put(entity, sweep);
                });
  }

  private <V> CompletableFuture<Void> forEach(
      Map<EntityKey, V> entities, BiFunction<EntityKey, V, CompletableFuture<Void>> step) {
    List<CompletableFuture<Void>> work = new ArrayList<>(entities.size());
    entities.forEach(
        (entity, value) ->
            work.add(
                Futures.call(() -> step.apply(entity, value))
                    .exceptionally(
                        failure -> {
                          onFailure.accept(entity, failure);
                          return null;
                        })));
    return Futures.all(work);
  }
}
