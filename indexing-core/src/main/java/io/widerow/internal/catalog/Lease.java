package io.widerow.internal.catalog;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.Comparators;
import io.widerow.error.SchemaException;
import io.widerow.index.IndexState;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.Limiter;
import io.widerow.internal.cql.ConsistencyLevels;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.index.RangeView;
import io.widerow.internal.index.UnusableIndex;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This client's view of the catalog, and its right to rely on that view for a while.
 *
 * <p>To renew, the client notes the time, writes its lease and then reads the catalog. Whoever
 * changes the catalog reads the leases afterwards. So either the client sees the change, or the
 * changer sees the lease and waits it out.
 *
 * <p>A view also depends on the schema. So each renewal checks that, and news of a change from the
 * driver ends the view early.
 */
public final class Lease implements IndexSet.Source {
  private static final Logger LOG = LoggerFactory.getLogger(Lease.class);

  private static final int RENEWALS_PER_LEASE = 3;
  private static final int MAX_MAP_LOADS = 5;
  private static final Duration LONGEST_SLEEP = Duration.ofSeconds(2);

  private final Requests requests;
  private final Environment environment;
  private final Catalog catalog;
  private final LeaseTable leases;
  private final ConsistencyLevels levels;
  private final LiveShape shape;
  private final Duration duration;
  private final String client;
  private final boolean writes;
  private final Limiter oneAtATime = new Limiter(1, Integer.MAX_VALUE);
  private volatile CompletableFuture<IndexSet> view;
  private @Nullable Listing adopted;
  private volatile @Nullable Object schemaStamp;
  private volatile boolean released;
  private @Nullable CompletableFuture<IndexSet> renewal;
  private final RevisionsInUse revisions;

  /**
   * {@code revision} is one that the catalog has reached already. A client that never {@code
   * writes} stores no lease, and nobody waits for it.
   */
  public Lease(
      Requests requests,
      Catalog catalog,
      LiveShape shape,
      ConsistencyLevels levels,
      Duration duration,
      long revision,
      boolean writes) {
    this.writes = writes;
    this.requests = requests;
    this.environment = requests.environment();
    this.catalog = catalog;
    this.levels = levels;
    this.leases = new LeaseTable(requests, shape.get().table());
    this.shape = shape;
    this.duration = duration;
    revisions = new RevisionsInUse(revision, environment.nanoTime());
    client = new UUID(environment.randomLong(), environment.randomLong()).toString();
    view = completedFuture(new IndexSet(shape.get(), List.of(), environment.nanoTime()));
  }

  /** Takes the lease and keeps renewing it, until it is released or the session closes. */
  public CompletableFuture<IndexSet> start() {
    return renew().whenComplete((set, failure) -> renewLater(failure == null));
  }

  private void renewLater(boolean wanted) {
    if (wanted && !released && !requests.session().isClosed()) {
      Futures.onDone(
          environment.delay(duration.dividedBy(RENEWALS_PER_LEASE)).thenCompose(done -> renew()),
          (set, failure) -> {
            if (failure != null && !released && !requests.session().isClosed()) {
              LOG.warn(
                  "Could not renew the lease on the indexes of {}: {}",
                  shape.get(),
                  failure.getMessage());
            }
            renewLater(true);
          });
    }
  }

  @Override
  public CompletableFuture<IndexSet> current() {
    Object stamp = schemaStamp;
    CompletableFuture<IndexSet> known = view;
    long now = environment.nanoTime();
    if (shape.isCurrent(stamp) && known.join().isValidAt(now)) {
      return known;
    }
    // A renewal that was under way may have read the schema before it changed, or the catalog so
    // long ago that its view has been waited out.
    return sharedRenewal()
        .thenCompose(
            set ->
                shape.isCurrent(schemaStamp) && set.isValidAt(now)
                    ? completedFuture(set)
                    : sharedRenewal());
  }

  private synchronized CompletableFuture<IndexSet> sharedRenewal() {
    if (renewal == null || renewal.isDone()) {
      renewal = renew();
    }
    return renewal;
  }

  /** A view that is no older than this call. */
  public CompletableFuture<IndexSet> renew() {
    return oneAtATime.run(() -> renewNow(MAX_MAP_LOADS));
  }

  /** The newest view, which may have lapsed. */
  public IndexSet latest() {
    return view.join();
  }

  /**
   * A move may end, and delete a page of its map, between the reads of the catalog and the page.
   */
  private CompletableFuture<IndexSet> renewNow(int loads) {
    return renewNow()
        .exceptionallyCompose(
            failure -> {
              if (!(Futures.cause(failure) instanceof RangeMaps.MissingPage)) {
                return failedFuture(failure);
              } else if (loads > 1) {
                return renewNow(loads - 1);
              }
              throw new SchemaException(
                  "widerow_state has lost the ranges of an index of "
                      + shape.get()
                      + ". Restore it from the same backup as widerow_catalog, or delete the table's rows from widerow_catalog, drop its index tables and add the indexes again");
            });
  }

  private CompletableFuture<IndexSet> renewNow() {
    if (released) {
      return failedFuture(new IllegalStateException(shape.get() + " has been closed"));
    }
    long start = environment.nanoTime();
    return (writes ? leases.put(client, revisions.oldestAt(start), duration) : Futures.done())
        .thenCompose(done -> catalog.readChecked())
        .thenCompose(
            checked -> {
              if (writes
                  && checked.listing().header() == null
                  && adopted != null
                  && adopted.header() != null) {
                throw new SchemaException(
                    "The catalog has lost its record of "
                        + shape.get()
                        + ", so writes would miss the indexes; declare them and open it again");
              } else if (writes && revisions.restartIfAhead(checked.listing().revision())) {
                return renewNow();
              } else if (writes && !checked.listing().equals(checked.stored())) {
                return CompletableFuture.runAsync(catalog::storeSchemaChanges, Futures.THREADS)
                    .thenCompose(done -> renewNow());
              }
              long validUntil = start + validity(checked.listing()).toNanos();
              return catalog
                  .rangeMaps()
                  .load(checked.listing().ranges())
                  .thenApply(
                      ranges -> adopt(checked.listing(), checked.schema(), ranges, validUntil));
            });
  }

  /** A move or a drop cannot see a read-only client, and waits only as long as the catalog says. */
  private Duration validity(Listing listing) {
    return writes ? duration : Comparators.min(duration, listing.maxViewAge());
  }

  private synchronized IndexSet adopt(
      Listing listing, Schema schema, Map<Long, RangeView> ranges, long validUntil) {
    checkState(!released, "%s has been closed", shape.get());
    checkLevels(listing.levels());
    List<UnusableIndex> unusable =
        listing.entries().stream()
            .map(entry -> entry.unusable(schema))
            .filter(Objects::nonNull)
            .toList();
    IndexSet set = view.join();
    if (adopted != null
        && listing.entries().equals(adopted.entries())
        && Objects.equals(listing.levels(), adopted.levels())
        && listing.ranges().equals(adopted.ranges())
        && schema.shape().equals(set.shape())
        && unusable.equals(set.unusable())) {
      set.extendTo(validUntil);
    } else {
      for (UnusableIndex index : unusable) {
        if (!set.unusable().contains(index)) {
          LOG.warn("{}", index.explanation(schema.shape()));
        }
      }
      set =
          new IndexSet(
              schema.shape(),
              bind(listing, schema, ranges),
              unusable,
              listing.cursorKeys(),
              validUntil);
      // The first view replaces none that could have been used.
      if (view.join().isValidAt(environment.nanoTime())) {
        revisions.keepOldViewUntil(validUntil);
      }
      adopted = listing;
      view = completedFuture(set);
    }
    schemaStamp = schema.stamp();
    revisions.adopt(listing.revision());
    return set;
  }

  /** The indexes that writers keep. */
  private static List<BoundIndex> bind(
      Listing listing, Schema schema, Map<Long, RangeView> ranges) {
    List<BoundIndex> kept = new ArrayList<>();
    for (IndexEntry entry : listing.entries()) {
      if (entry.outOfUse() == null) {
        entry.checkUnicode(schema.shape());
        kept.add(
            entry.bind(
                schema.shape(),
                entry.unusable(schema) == null ? entry.effectiveState() : IndexState.WRITE_ONLY,
                ranges.getOrDefault(entry.id(), RangeView.INITIAL)));
      }
    }
    return kept;
  }

  private void checkLevels(@Nullable ConsistencyLevels stored) {
    if (stored != null && !stored.withStrongerWritesOf(levels).equals(levels)) {
      throw new SchemaException(
          shape.get()
              + " now has "
              + stored
              + ", and this client opened it with "
              + levels
              + "; open it again");
    }
  }

  /** Completes once no other client can still rely on a view from before {@code changed}. */
  public CompletableFuture<Void> outlastOthers(long changed) {
    // Clients from before a change of levels may have stored their leases in one data centre only.
    Requests everywhere = requests.at(levels.forCatalogChanges(requests.replication()));
    LeaseTable stored = new LeaseTable(everywhere, shape.get().table());
    return stored
        .longestBefore(changed, client)
        .thenCompose(
            longest -> {
              long end = environment.nanoTime() + withClockDrift(longest).toNanos();
              // A long lease may end early, when its client closes.
              return Futures.loop(
                  () -> {
                    Duration left = Duration.ofNanos(end - environment.nanoTime());
                    return left.compareTo(LONGEST_SLEEP) <= 0
                        ? (longest.isZero() ? Futures.done() : environment.delay(left))
                            .thenApply(done -> false)
                        : environment
                            .delay(LONGEST_SLEEP)
                            .thenCompose(done -> stored.longestBefore(changed, client))
                            .handle((still, failure) -> failure != null || !still.isZero());
                  });
            });
  }

  /** A little longer, since two machines' clocks do not run at quite the same rate. */
  static Duration withClockDrift(Duration wait) {
    return wait.plus(wait.dividedBy(50));
  }

  /** Stops renewing the lease and ends the view. The stored lease is left to expire. */
  public synchronized void abandon() {
    released = true;
    view.join().extendTo(environment.nanoTime());
  }

  /** Ends the lease, so that nobody waits for it. If that fails it expires by itself. */
  public CompletableFuture<Void> release() {
    abandon();
    return oneAtATime.run(
        () -> {
          return !writes || requests.session().isClosed()
              ? Futures.done()
              : leases.remove(client).exceptionally(failure -> null);
        });
  }
}
