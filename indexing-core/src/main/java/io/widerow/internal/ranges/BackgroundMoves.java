package io.widerow.internal.ranges;

import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.index.RangeState;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Decides when a writing client surveys and moves ranges: one round at a time for each index. */
public final class BackgroundMoves {
  private static final int TICKS_PER_LEASE = 10;
  // A move that makes no progress for so long, and at most twice that, is taken over.
  private static final int LEASES_UNTIL_TAKEOVER = 3;
  // Writes cost more during a move, so one that no query is waiting for does not follow at once.
  private static final int LEASES_OF_REST = 3;
  // A program that writes a few rows and ends could not finish a move.
  private static final Duration WARM_UP = Duration.ofMinutes(1);

  private static final class Schedule {
    RangeState seen = RangeState.INITIAL;
    long takeoverAt;
    volatile long restsUntil;
    volatile boolean failed;
    CompletableFuture<?> round = Futures.done();

    Schedule(long now) {
      restsUntil = now;
    }
  }

  private final RangeBalancer balancer;
  private final Environment environment;
  private final Duration lease;
  private final BooleanSupplier isOpen;
  private final long startedAt;
  private final Map<Long, Schedule> schedules = new HashMap<>();

  public BackgroundMoves(RangeBalancer balancer, BooleanSupplier isOpen) {
    this.balancer = balancer;
    this.isOpen = isOpen;
    environment = balancer.pager().environment();
    lease = balancer.options().lease();
    startedAt = environment.nanoTime();
  }

  /** Goes on until the table or its session is closed. */
  public void start() {
    if (isOpen.getAsBoolean()) {
      Futures.onDone(
          environment
              .delay(lease.dividedBy(TICKS_PER_LEASE))
              .thenRun(() -> tick(balancer.catalog().lease().latest())),
          (done, failure) -> start());
    }
  }

  private void tick(IndexSet view) {
    long now = environment.nanoTime();
    schedules.keySet().removeIf(id -> view.byId(id) == null);
    if (!isOpen.getAsBoolean() || !view.isValidAt(now)) {
      return;
    }
    for (BoundIndex index : view.all()) {
      Schedule schedule = schedules.computeIfAbsent(index.id(), id -> new Schedule(now));
      if (schedule.round.isDone() && isDue(index, schedule, now)) {
        schedule.round =
            CompletableFuture.runAsync(() -> runRound(index, schedule), Futures.THREADS);
      }
    }
  }

  private boolean isDue(BoundIndex index, Schedule schedule, long now) {
    boolean rested = now - schedule.restsUntil >= 0;
    RangeState state = index.ranges().state();
    if (!state.equals(schedule.seen)) {
      long patience = lease.toNanos() * LEASES_UNTIL_TAKEOVER;
      schedule.seen = state;
      schedule.takeoverAt = now + patience + Math.floorMod(environment.randomLong(), patience);
    }
    if (index.ranges().isMoving()) {
      return rested && now - schedule.takeoverAt >= 0;
    }
    List<WriteSampler.Due> due = balancer.sampler().due(index.id());
    if (due.isEmpty()) {
      return false;
    } else if (due.get(0).slowsReads() && !schedule.failed) {
      return true;
    }
    return rested && (balancer.sampler().hasWrittenMuch() || now - startedAt >= WARM_UP.toNanos());
  }

  private void runRound(BoundIndex index, Schedule schedule) {
    boolean rests = true;
    try {
      rests = balancer.runRound(index.id()) == RangeBalancer.Outcome.TIDIED;
      schedule.failed = false;
    } catch (RuntimeException e) {
      schedule.failed = true;
      if (isOpen.getAsBoolean()) {
        balancer.options().listener().onBackgroundFailure(index.shape().toString(), e);
      }
    }
    if (rests) {
      schedule.restsUntil = environment.nanoTime() + lease.toNanos() * LEASES_OF_REST;
    }
  }
}
