package io.widerow.simulation;

import io.widerow.internal.async.Futures;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Owns time and chance, and picks which of the pending events happens next. */
final class Scheduler {
  static final long SECOND = 1_000_000;
  static final long START = 1_800_000_000 * SECOND;
  private static final int MAX_STEPS = 50_000;

  private record Event(Object actor, Runnable action) {}

  final SplittableRandom random;

  /** The chance that an event comes so late that a whole move may pass first. */
  double stallRate;

  private final List<String> trace;
  private final List<Event> pending = new ArrayList<>();
  private final NavigableSet<Long> expiries = new TreeSet<>();
  private Runnable onExpiry = () -> {};
  private long now = START;

  /** {@code trace} may be null. */
  Scheduler(long seed, List<String> trace) {
    random = new SplittableRandom(seed);
    this.trace = trace;
  }

  boolean chance(double probability) {
    return probability > 0 && random.nextDouble() < probability;
  }

  @SafeVarargs
  final <T> T oneOf(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  <T> T anyOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  long now() {
    return now;
  }

  long second() {
    return now / SECOND;
  }

  void onExpiry(Runnable action) {
    onExpiry = action;
  }

  void expectExpiry(long second) {
    expiries.add(second * SECOND);
  }

  /** Stops at each moment at which a cell expires. */
  void advanceTo(long micros) {
    while (!expiries.isEmpty() && expiries.first() <= micros) {
      now = Math.max(now, expiries.pollFirst());
      log(() -> "cells expire");
      onExpiry.run();
    }
    now = Math.max(now, micros);
  }

  void post(Object actor, Runnable action) {
    if (chance(stallRate)) {
      Futures.onDone(giveWay(60), (done, failure) -> post(actor, action));
    } else {
      pending.add(new Event(actor, action));
    }
  }

  /**
   * Runs until nothing is pending. It stays with one actor for a while, because most races need one
   * client to stand still while another takes many steps.
   */
  void run(double switchRate, Runnable afterStep) {
    Object actor = null;
    for (int steps = 0; !pending.isEmpty(); steps++) {
      Violation.unless(steps < MAX_STEPS, () -> "the schedule does not end");
      int next = random.nextInt(pending.size());
      if (!chance(switchRate)) {
        for (int i = 0; i < pending.size() && pending.get(next).actor != actor; i++) {
          next = (next + 1) % pending.size();
        }
      }
      Event event = pending.remove(next);
      actor = event.actor;
      event.action.run();
      afterStep.run();
    }
  }

  /** Completes after so many steps of nobody's, between which others are likely to run. */
  CompletableFuture<Void> giveWay(int steps) {
    CompletableFuture<Void> step = new CompletableFuture<>();
    pending.add(new Event(step, () -> step.complete(null)));
    return steps <= 1 ? step : step.thenCompose(done -> giveWay(steps - 1));
  }

  void log(Supplier<String> line) {
    if (trace != null) {
      trace.add("%10d %s".formatted(now - START, line.get()));
    }
  }
}
