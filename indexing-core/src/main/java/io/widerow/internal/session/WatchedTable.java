package io.widerow.internal.session;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.widerow.error.SchemaException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.catalog.UnindexedLease;
import io.widerow.internal.engine.Engine;
import io.widerow.internal.engine.KeyspaceOpener;
import io.widerow.internal.index.IndexSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** A table that the application writes. It is opened once it turns out to have an index. */
final class WatchedTable {
  /** A batch needs a writer for each timestamp that it gives the table. */
  static final int MAX_WRITERS = 16;

  private final KeyspaceOpener opener;
  private final String name;
  private final String qualifiedName;
  private final UnindexedLease lease;
  private final Map<Integer, CompletableFuture<Engine>> engines = new ConcurrentHashMap<>();
  // These stay open until the wrapper closes, even once it has replaced them.
  private final Set<CompletableFuture<Engine>> lent = ConcurrentHashMap.newKeySet();

  WatchedTable(KeyspaceOpener opener, String name) {
    this.opener = opener;
    this.name = name;
    qualifiedName = opener.keyspace() + "." + name;
    lease = opener.leaseWhileUnindexed(name);
  }

  /** Whether it is certain, without waiting, that no index needs to hear of a write now. */
  boolean isUnindexed() {
    CompletableFuture<Engine> engine = engines.get(0);
    if (engine == null) {
      return lease.holds();
    }
    CompletableFuture<IndexSet> view = succeeded(engine) ? engine.join().view() : null;
    return view != null && succeeded(view) && isEmpty(view.join());
  }

  private static boolean isEmpty(IndexSet view) {
    return view.all().isEmpty() && view.unusable().isEmpty();
  }

  private static boolean succeeded(CompletableFuture<?> future) {
    return future.isDone() && !future.isCompletedExceptionally();
  }

  /** Empty if the table has no index. */
  CompletableFuture<Optional<IndexedView>> indexes() {
    CompletableFuture<Engine> known = engines.get(0);
    if (known == null || known.isCompletedExceptionally()) {
      return afresh();
    }
    return known
        .thenCompose(this::viewOf)
        .exceptionallyCompose(
            failure -> {
              // The table or its catalog was replaced, so it is opened again.
              if (!(Futures.cause(failure) instanceof SchemaException)
                  && !mayLackCatalog(failure)) {
                return failedFuture(failure);
              }
              forget(known);
              return afresh();
            });
  }

  private CompletableFuture<Optional<IndexedView>> afresh() {
    engines.values().removeIf(CompletableFuture::isCompletedExceptionally);
    return lease
        .take()
        .exceptionallyCompose(
            failure ->
                mayLackCatalog(failure)
                    ? opener.restoreCatalog().thenCompose(done -> lease.take())
                    : failedFuture(failure))
        .thenCompose(
            unindexed ->
                unindexed
                    ? completedFuture(Optional.empty())
                    : engine(0).thenCompose(this::viewOf));
  }

  private static boolean mayLackCatalog(Throwable failure) {
    return Refusals.unwrapped(failure) instanceof InvalidQueryException;
  }

  private CompletableFuture<Optional<IndexedView>> viewOf(Engine engine) {
    return engine
        .view()
        .thenApply(
            view ->
                isEmpty(view)
                    ? Optional.empty()
                    : Optional.of(new IndexedView(this, engine, view)));
  }

  /** The wrapper's own engine, for a table that the application opens. Blocks. */
  Engine lend() {
    CompletableFuture<Engine> known = engine(0);
    try {
      return lend(known);
    } catch (SchemaException replaced) {
      forget(known);
      return lend(engine(0));
    }
  }

  private Engine lend(CompletableFuture<Engine> engine) {
    Engine handle = Futures.await(() -> engine).lend();
    lent.add(engine);
    return handle;
  }

  /** Each writer acts as a client of its own. */
  CompletableFuture<Engine> engine(int writer) {
    CompletableFuture<Engine> known = engines.get(writer);
    return known != null && !known.isCompletedExceptionally()
        ? known
        : engines.compute(
            writer,
            (unused, latest) ->
                latest != null && !latest.isCompletedExceptionally()
                    ? latest
                    : CompletableFuture.supplyAsync(() -> opener.open(name), Futures.THREADS));
  }

  private void forget(CompletableFuture<Engine> first) {
    if (engines.remove(0, first)) {
      List<CompletableFuture<Engine>> outdated = Lists.newArrayList(List.of(first));
      for (int writer = 1; writer < MAX_WRITERS; writer++) {
        Optional.ofNullable(engines.remove(writer)).ifPresent(outdated::add);
      }
      outdated.removeIf(engine -> lent.stream().anyMatch(kept -> kept == engine));
      Futures.THREADS.execute(() -> close(outdated));
    }
  }

  /** Blocks. */
  void close() {
    close(Sets.union(lent, Set.copyOf(engines.values())));
  }

  private static void close(Collection<CompletableFuture<Engine>> opened) {
    opened.forEach(
        engine ->
            engine
                .thenApply(Optional::of)
                .exceptionally(failure -> Optional.empty())
                .join()
                .ifPresent(Engine::close));
  }

  @Override
  public String toString() {
    return qualifiedName;
  }
}
