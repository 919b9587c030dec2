package io.widerow.simulation;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.Precondition;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** What callers have asked for and been told, and so which misses promise 2 excepts. */
final class History {
  /** One change that a caller asked for. */
  final class Write {
    final Change change;
    // For a conditional write, the server's once it has been decided.
    long timestamp;
    Precondition condition;
    boolean missesLastIndex;
    private boolean answered;
    private long landedAt = Long.MAX_VALUE;
    private long expiresAt = Cell.NEVER;
    private boolean decided;
    private boolean landed;
    private boolean refused;

    private boolean hasTwin;
    private final Copies copies = new Copies();

    private Write(Change change, long timestamp) {
      this.change = change;
      this.timestamp = timestamp;
    }

    void land(List<Cell> cells) {
      landed = true;
      if (cells.stream().allMatch(cell -> Integer.bitCount(cell.replicas) > 1)) {
        landedAt = Math.min(landedAt, scheduler.second());
      }
      cells.forEach(cell -> expiresAt = Math.min(expiresAt, cell.expiresAt));
      copies.landed(cells, scheduler.second());
    }

    /** The caller has its answer, or a later write or a repair has made up for the failure. */
    void answer() {
      answered = true;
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
      return !answered && !refused;
    }

    /** Whether it may bring back a cell that had expired at the same timestamp. */
    private boolean revives(Write other) {
      return timestamp == other.timestamp && expiresAt != Cell.NEVER && landedAt >= other.expiresAt;
    }
  }

  final List<Write> writes = new ArrayList<>();
  private final IdentityHashMap<Object, Long> firstSent = new IdentityHashMap<>();
  private final Scheduler scheduler;
  private final Database database;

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
  Write sending(Change sent, long timestamp) {
    List<Write> asked = new ArrayList<>(1);
    for (Write write : Iterables.filter(Lists.reverse(writes), some -> some.condition == null)) {
      if (write.change == sent) {
        return write;
      } else if (write.timestamp == timestamp && write.change.withTtl(0).equals(sent.withTtl(0))) {
        asked.add(write);
      }
    }
    Violation.unless(
        !asked.isEmpty(), () -> "lost update: nobody asked for " + Trace.of(sent, timestamp));
    // A copy from a claim, or with what is left of its TTL, does not tell which twin it stands for.
    asked.forEach(write -> write.hasTwin |= asked.size() > 1);
    return asked.get(0);
  }

  /** The conditional write that has this very condition applies, at the server's timestamp. */
  @SuppressWarnings("ReferenceEquality") // Each call has a condition of its own.
  Write deciding(Precondition condition, long timestamp) {
    Write write = Iterables.find(writes, some -> some.condition == condition);
    Violation.unless(!write.decided, () -> "a conditional write was sent twice");
    write.decided = true;
    write.timestamp = timestamp;
    return write;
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

  /** The library's own retries count as one delay. */
  long firstSent(Object request) {
    return firstSent.computeIfAbsent(request, unused -> scheduler.now());
  }

  /** Whether a write that did not know of the last index has landed, and not yet caught up. */
  boolean hasOutlivedItsLease(EntityKey entity) {
    return writes.stream()
        .anyMatch(
            write ->
                write.missesLastIndex
                    && write.landed
                    && write.isOpen()
                    && write.change.key().equals(entity));
  }

  boolean hasExpiredFor(long seconds) {
    return writes.stream().anyMatch(write -> write.expiresAt <= scheduler.second() - seconds);
  }

  /** Whether a write with a TTL has landed after another at its timestamp had expired. */
  boolean hasRevivedCell(EntityKey entity) {
    List<Write> landed =
        writes.stream().filter(write -> write.landed && write.change.key().equals(entity)).toList();
    return landed.stream()
        .anyMatch(
            write -> landed.stream().anyMatch(other -> write != other && write.revives(other)));
  }
}
