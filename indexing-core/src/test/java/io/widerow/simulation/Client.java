package io.widerow.simulation;

import io.widerow.config.Options;
import io.widerow.config.WiderowListener;
import io.widerow.internal.async.Environment;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.read.Finder;
import io.widerow.internal.read.StaleRows;
import io.widerow.internal.store.RetryingStore;
import io.widerow.internal.store.RoutingStore;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.Timestamps;
import io.widerow.internal.write.Writer;
import io.widerow.internal.write.shared.Lifetimes;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One process: the real write and read paths, with a clock and a connection of its own. */
final class Client implements Environment, WiderowListener {
  static final Duration TTL_MARGIN = Duration.ofSeconds(20);
  static final long MAX_SKEW = 2 * Scheduler.SECOND;
  static final Duration LEASE = Duration.ofSeconds(20);

  final ClientViews views;
  final Store unrouted;
  final Store store;
  final Writer writer;
  final Finder finder;
  final Timestamps timestamps = new Timestamps(this);
  private final Simulation world;
  private final Scheduler scheduler;
  private final String name;
  private final long skew;

  private boolean dead;
  private int failuresToCome;

  Client(Simulation world, String name, long skew, boolean readOnly) {
    this.world = world;
    this.name = name;
    this.skew = skew;
    scheduler = world.scheduler;
    Options options = Options.builder().ttlMargin(TTL_MARGIN).listener(this).build();
    views = new ClientViews(world, this, readOnly);
    unrouted = new RetryingStore(new SimulatedStore(world, this), this);
    store = new RoutingStore(unrouted, views, mutations -> {});
    writer = new Writer(store, new Lifetimes(this, TTL_MARGIN), options, views);
    finder = readOnly ? new Finder(store, views, StaleRows.IGNORED, this) : writer.finder();
    world.moves.add(this);
  }

  /** It does not learn of the last index until its first lease ends. */
  void startWithOldView() {
    views.startWithoutLastIndex();
  }

  boolean hasOldView() {
    return views.lacksLastIndex();
  }

  /** The indexes as it knows them now. */
  List<BoundIndex> indexes() {
    return views.current().join().all();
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
