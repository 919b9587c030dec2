package io.widerow.maintenance;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.widerow.internal.async.Futures;
import io.widerow.internal.engine.Engine;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.key.Bytes;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Finds entities that share a value of a unique index, going by the entities themselves. */
record Duplicates(Engine engine, Findings findings) {

  CompletableFuture<Void> check(BoundIndex index, EntityKey entity, Set<Bytes> keys) {
    return Futures.all(
        keys.stream().filter(index::isUniqueKey).map(key -> check(index, entity, key)).toList());
  }

  /**
   * The value may have changed hands since the scan, so the entity must hold it between two looks.
   */
  private CompletableFuture<Void> check(BoundIndex index, EntityKey entity, Bytes key) {
    Supplier<CompletableFuture<Boolean>> otherHolds =
        () -> engine.finder().isHeld(index, key, entity);
    return otherHolds
        .get()
        .thenCompose(
            held ->
                !held
                    ? completedFuture(false)
                    : engine
                        .context()
                        .store()
                        .readEntity(entity, index.keyInputs(), false)
                        .thenCompose(
                            state ->
                                index.keys(state, Lanes.ALL).contains(key)
                                    ? otherHolds.get()
                                    : completedFuture(false)))
        .thenAccept(
            shared -> {
              if (shared) {
                findings.add(Finding.ofKey(Finding.Kind.DUPLICATE, index, entity, key));
              }
            });
  }
}
