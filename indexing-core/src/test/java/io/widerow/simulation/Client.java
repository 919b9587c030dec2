package io.widerow.simulation;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.widerow.config.Options;
import io.widerow.config.WiderowListener;
import io.widerow.internal.async.Environment;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.store.RetryingStore;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.Timestamps;
import io.widerow.internal.write.Writer;
import io.widerow.internal.write.shared.Lifetimes;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** One process: the real write and read paths, with a clock and a connection of its own. */
final class Client implements Environment, WiderowListener {
  static final Duration TTL_MARGIN = Duration.ofSeconds(20);
  static final long MAX_SKEW = 2 * Scheduler.SECOND;
  static final Duration LEASE = Duration.ofSeconds(20);

  final Store store;
  final Writer writer;
  final Timestamps timestamps = new Timestamps(this);
  private final Simulation world;
  private final Scheduler scheduler;
  private final String name;
  private final long skew;
  private final IndexSet view;
  private IndexSet oldView;
  private boolean dead;
  private int failuresToCome;

  Client(Simulation world, String name, long skew) {
    this.world = world;
    this.name = name;
    this.skew = skew;
    scheduler = world.scheduler;
    Options options = Options.builder().ttlMargin(TTL_MARGIN).listener(this).build();
    store = new RetryingStore(new SimulatedStore(world, this), this);
    view = new IndexSet(world.scenario.shape, world.indexes, 0);
    writer =
        new Writer(store, new Lifetimes(this, TTL_MARGIN), options, () -> completedFuture(view()));
  }

  /** Renewed only when it is asked for, so a write that pauses outlives its lease. */
  private IndexSet view() {
    if (oldView != null && oldView.isValidAt(nanoTime())) {
      return oldView;
    }
    view.extendTo(nanoTime() + LEASE.toNanos());
    return view;
  }

  /** It does not learn of the last index until its first lease ends. */
  void startWithOldView() {
    oldView =
        new IndexSet(
            world.scenario.shape,
            world.indexes.subList(0, world.indexes.size() - 1),
            LEASE.toNanos());
  }

  boolean hasOldView() {
    return oldView != null && oldView.isValidAt(nanoTime());
  }

  void crash() {
    scheduler.log(() -> name + " crashes");
    dead = true;
  }

  boolean isDead() {
    return dead;
  }

  /** Long enough, perhaps, to use up the retries of a request. */
  void cutOff(int requests) {
    failuresToCome = requests;
  }

  boolean isCutOff() {
    return failuresToCome > 0 && failuresToCome-- > 0;
  }

  /** Runs {@code action} as a step of its own, unless this client has crashed by then. */
  void later(Runnable action) {
    scheduler.post(
        this,
        () -> {
          if (!dead) {
            action.run();
          }
        });
  }

  @Override
  public long nowMicros() {
    return scheduler.now() + skew;
  }

  @Override
  public long nanoTime() {
    return 1000 * (scheduler.now() - Scheduler.START);
  }

  @Override
  public CompletableFuture<Void> delay(Duration duration) {
    long due = scheduler.now() + duration.toNanos() / 1000;
    CompletableFuture<Void> done = new CompletableFuture<>();
    later(
        () -> {
          scheduler.advanceTo(due);
          done.complete(null);
        });
    return done;
  }

  @Override
  public long randomLong() {
    return scheduler.random.nextLong();
  }

  @Override
  public void onBackgroundFailure(String table, Throwable failure) {
    world.failed(failure);
  }

  @Override
  public String toString() {
    return name;
  }
}
