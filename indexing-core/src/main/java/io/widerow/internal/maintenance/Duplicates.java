package io.widerow.internal.maintenance;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.read.Finder;
import io.widerow.internal.store.Store;
import io.widerow.maintenance.Finding;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Finds entities that share a value of a unique index, going by the entities themselves. */
record Duplicates(Finder finder, Store store, Findings findings) {

  CompletableFuture<Void> check(BoundIndex index, EntityKey entity, Set<Bytes> keys) {
    return Futures.all(
        keys.stream().filter(index::isUniqueKey).map(key -> check(index, entity, key)).toList());
  }

  /**
   * The value may have moved to another entity since the scan. So it is a duplicate only if this
   * entity holds it between two reads that both find another holder.
   */
  private CompletableFuture<Void> check(BoundIndex index, EntityKey entity, Bytes key) {
    Supplier<CompletableFuture<Boolean>> otherHolds = () -> finder.isHeld(index, key, entity);
    return otherHolds
        .get()
        .thenCompose(
            held ->
                !held
                    ? completedFuture(false)
                    : store
                        .readEntity(entity, index.keyInputs(), false)
                        .thenCompose(
                            state ->
                                index.keys(state, Lanes.ALL).contains(key)
                                    ? otherHolds.get()
                                    : completedFuture(false)))
        .thenAccept(
            shared -> {
              if (shared) {
                findings.add(Findings.ofKey(Finding.Kind.DUPLICATE, index, entity, key));
              }
            });
  }
}
