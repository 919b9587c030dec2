package io.widerow.simulation;

import com.google.common.collect.Lists;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.store.Mutation;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** What callers have asked for and been told, and so which misses promise 2 excepts. */
final class History {
  /** One call of {@code Writer.write}. */
  final class Write {
    final Change change;
    final long timestamp;
    private final int startedAt = ++events;
    private int answeredAt = Integer.MAX_VALUE;
    private boolean landed;
    private boolean refused;
    private boolean swept;
    private boolean hasTwin;
    private final Copies copies = new Copies();

    private Write(Change change, long timestamp) {
      this.change = change;
      this.timestamp = timestamp;
    }

    void land(List<Cell> cells) {
      landed = true;
      copies.landed(cells, scheduler.second());
    }

    /** The caller has its answer, or a later write or a repair has made up for the failure. */
    void answer() {
      answeredAt = Math.min(answeredAt, ++events);
      database.entities.get(change.key()).changed = true;
    }

    void acknowledge() {
      Violation.unless(
          landed || hasTwin, () -> "lost update: a write was answered and never landed");
      answer();
    }

    void refuse() {
      refused = true;
    }

    boolean isOpen() {
      return answeredAt == Integer.MAX_VALUE && !refused;
    }

    /** The blind protocol cannot lift the TTL that an equal timestamp has given the same row. */
    private boolean prolongs(Write other) {
      return !swept && timestamp == other.timestamp && change.ttl() > 0 && other.change.ttl() > 0;
    }

    private boolean mixesWith(Write other, BoundIndex index) {
      boolean partial = !index.isDecidedBy(change) || !index.isDecidedBy(other.change);
      return timestamp == other.timestamp
          || (partial && (other.answeredAt > startedAt || other.timestamp > timestamp));
    }
  }

  final List<Write> writes = new ArrayList<>();
  private final IdentityHashMap<Mutation, Long> firstSent = new IdentityHashMap<>();
  private final Scheduler scheduler;
  private final Database database;
  private int events;

  History(Scheduler scheduler, Database database) {
    this.scheduler = scheduler;
    this.database = database;
  }

  Write start(Change change, long timestamp) {
    Write write = new Write(change, timestamp);
    writes.add(write);
    return write;
  }

  /** Promise 3: an entity gets only what a caller set, at that caller's timestamp. */
  @SuppressWarnings("ReferenceEquality") // Two callers may ask for equal changes.
  Write sending(Mutation.WriteEntity sent) {
    List<Write> asked = new ArrayList<>(1);
    for (Write write : Lists.reverse(writes)) {
      if (write.change == sent.change()) {
        return write;
      } else if (write.timestamp == sent.timestamp()
          && write.change.withTtl(0).equals(sent.change().withTtl(0))) {
        asked.add(write);
      }
    }
    Violation.unless(
        !asked.isEmpty(),
        () -> "lost update: nobody asked for " + Trace.of(sent.change(), sent.timestamp()));
    // A copy from a claim, or with what is left of its TTL, does not tell which twin it stands for.
    asked.forEach(write -> write.hasTwin |= asked.size() > 1);
    return asked.get(0);
  }

  void cellsExpired() {
    writes.forEach(write -> write.copies.expire(scheduler.second()));
  }

  void checkRefusals() {
    for (Write write : writes) {
      Violation.unless(
          !(write.landed && write.refused) || write.hasTwin,
          () -> "a write that was not applied has landed");
    }
  }

  /** Every write so far has had its clean-up, and none has failed. */
  void allSwept() {
    writes.forEach(write -> write.swept = true);
    database.entities.values().forEach(entity -> entity.changed = true);
  }

  /** The library's own retries count as one delay. */
  long firstSent(Mutation mutation) {
    return firstSent.computeIfAbsent(mutation, unused -> scheduler.now());
  }

  /** Whether an unanswered write has landed that raced with another, tied, or went under it. */
  boolean excusesMiss(EntityKey entity, BoundIndex index) {
    List<Write> landed =
        writes.stream()
            .filter(
                write ->
                    (write.landed || write.hasTwin)
                        && write.change.key().equals(entity)
                        && index.isTouchedBy(write.change))
            .toList();
    for (Write write : landed) {
      for (Write other : landed) {
        if (write != other
            && (index.isBlind()
                ? write.prolongs(other)
                : write.isOpen() && write.mixesWith(other, index))) {
          return true;
        }
      }
    }
    return false;
  }
}
