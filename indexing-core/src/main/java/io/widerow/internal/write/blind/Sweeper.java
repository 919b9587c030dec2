package io.widerow.internal.write.blind;

import io.widerow.config.Options;
import io.widerow.config.WiderowListener;
import io.widerow.internal.async.BatchScope;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.shared.Background;
import io.widerow.internal.write.shared.Lifetimes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Gathers sweeps for a moment, so that an entity's writes share one and different entities share
 * requests. The writer's permits bound it: a write holds its permit until it is swept.
 */
public final class Sweeper {
  private static final Duration LINGER = Duration.ofMillis(50);
  private static final int FULL_BATCH = 512;

  private static final class Batch {
    final Map<EntityKey, Sweep> sweeps = new LinkedHashMap<>();
    final CompletableFuture<Void> done = new CompletableFuture<>();
    int writes;
  }

  private final Store store;
  private final Lifetimes lifetimes;
  private final WiderowListener listener;
  private final int fullBatch;
  private final FirstWrites firstWrites;
  private final AtomicInteger backlog = new AtomicInteger();
  private Batch pending = new Batch();

  public Sweeper(Store store, Lifetimes lifetimes, Options options) {
    this.store = store;
    this.lifetimes = lifetimes;
    listener = options.listener();
    fullBatch = Math.min(FULL_BATCH, options.maxUnsweptWrites() / 2 + 1);
    firstWrites = new FirstWrites(store);
  }

  FirstWrites firstWrites() {
    return firstWrites;
  }

  /** Completes, and never fails, once the entity's next sweep has ended. */
  CompletableFuture<Void> add(EntityKey entity, Consumer<Sweep> work) {
    Batch batch;
    int writes;
    synchronized (this) {
      batch = pending;
      work.accept(batch.sweeps.computeIfAbsent(entity, key -> new Sweep(store, lifetimes, key)));
      writes = ++batch.writes;
    }
    if (writes >= fullBatch) {
      start(batch);
    } else if (writes == 1) {
      Futures.onDone(lifetimes.environment().delay(LINGER), (done, failure) -> start(batch));
    }
    return batch.done;
  }

  /** Starts what has been gathered without further delay. */
  public void startNow() {
    Batch batch;
    synchronized (this) {
      batch = pending;
    }
    start(batch);
  }

  private void start(Batch batch) {
    synchronized (this) {
      if (batch != pending || batch.sweeps.isEmpty()) {
        return;
      }
      pending = new Batch();
    }
    TableShape shape = batch.sweeps.values().iterator().next().shape();
    report(shape, batch.sweeps.size());
    List<CompletableFuture<Void>> running = new ArrayList<>(batch.sweeps.size());
    BatchScope.run(
        () ->
            batch
                .sweeps
                .values()
                .forEach(
                    sweep ->
                        running.add(
                            Background.reporting(listener, shape, Futures.call(sweep::run)))));
    Futures.onDone(
        Futures.all(running),
        (done, failure) -> {
          batch.done.complete(null);
          report(shape, -running.size());
        });
  }

  private void report(TableShape shape, int change) {
    listener.onSweepBacklog(shape.toString(), backlog.addAndGet(change));
  }
}
