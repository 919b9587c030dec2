package io.widerow.internal.ranges;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.widerow.internal.index.LogicalPartition;
import io.widerow.internal.index.Placement;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Mutation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Counts a sample of this client's writes to each stored partition, to tell when one is due for a
 * survey.
 *
 * <p>A partition is due after a random share of the writes that it has room for. So it is surveyed
 * about as often whether one client writes it or hundreds do, and nothing is lost when a client
 * restarts or forgets a partition.
 */
public final class WriteSampler {
  private static final int MAX_BYTES = 4 << 20;
  private static final int ENTRY_BYTES = 200;

  private static final class Activity {
    long allowance;
    long deletes;
    long deletesWhenDue = Long.MAX_VALUE;
    boolean slowsReads;

    boolean isDue() {
      return slowsReads || allowance <= 0 || deletes >= deletesWhenDue;
    }
  }

  /**
   * A stored partition to survey.
   *
   * @param deletes an estimate of the rows that this client has deleted there
   * @param slowsReads whether the server has warned a query of its tombstones
   */
  record Due(Bytes partition, long deletes, boolean slowsReads) {}

  private final RangeLimits limits;
  private final Cache<Bytes, Activity> activities =
      CacheBuilder.newBuilder()
          .maximumWeight(MAX_BYTES)
          .<Bytes, Activity>weigher((partition, activity) -> ENTRY_BYTES + partition.length())
          .build();
  private final Set<Long> indexesDue = new HashSet<>();
  private long sampled;

  public WriteSampler(RangeLimits limits) {
    this.limits = limits;
  }

  /** Notes mutations that name stored partitions. */
  public void onWrite(List<Mutation> mutations) {
    int rate = limits.sampleRate();
    for (Mutation mutation : mutations) {
      if (mutation instanceof Mutation.OnRow row
          && ThreadLocalRandom.current().nextInt(rate) == 0
          && !Placement.isDirectory(row.row().partition())) {
        count(row, rate);
      }
    }
  }

  private synchronized void count(Mutation.OnRow mutation, int rate) {
    Activity activity = activity(mutation.row().partition());
    if (mutation instanceof Mutation.ConfirmRow confirm) {
      activity.allowance -= (long) rate * confirm.covered().remaining();
    } else if (!(mutation instanceof Mutation.InvalidateRow)) {
      activity.allowance -= rate * RangeLimits.weigh(mutation.row().key().length());
      activity.deletes += mutation instanceof Mutation.DeleteRow ? rate : 0;
      sampled += rate * RangeLimits.ROW;
    }
    if (activity.isDue()) {
      indexesDue.add(LogicalPartition.indexOf(mutation.row().partition()));
    }
  }

  /** Notes that a query met too many tombstones in a stored partition. */
  public synchronized void onTombstones(Bytes partition) {
    if (LogicalPartition.isRanged(LogicalPartition.of(partition).name())) {
      activity(partition).slowsReads = true;
      indexesDue.add(LogicalPartition.indexOf(partition));
    }
  }

  private Activity activity(Bytes partition) {
    return activities
        .asMap()
        .computeIfAbsent(
            partition,
            unused -> {
              Activity activity = new Activity();
              activity.allowance = randomShare(limits.small());
              return activity;
            });
  }

  private static long randomShare(long weight) {
    return 1 + ThreadLocalRandom.current().nextLong(weight);
  }

  /** Whether this client has written enough that any partition could have grown much by it. */
  synchronized boolean hasWrittenMuch() {
    return sampled >= limits.small();
  }

  /** The partitions of an index that are due, most urgent first. */
  synchronized List<Due> due(long index) {
    if (!indexesDue.contains(index)) {
      return List.of();
    }
    List<Due> due = new ArrayList<>();
    activities.asMap().entrySet().stream()
        .filter(
            entry -> entry.getValue().isDue() && LogicalPartition.indexOf(entry.getKey()) == index)
        .sorted(
            Comparator.comparingLong(
                entry -> entry.getValue().slowsReads ? Long.MIN_VALUE : entry.getValue().allowance))
        .forEach(
            entry ->
                due.add(
                    new Due(
                        entry.getKey(), entry.getValue().deletes, entry.getValue().slowsReads)));
    if (due.isEmpty()) {
      indexesDue.remove(index);
    }
    return due;
  }

  /** Makes a partition due now. With {@code shed} its tombstones have just been left behind. */
  synchronized void markDue(Bytes partition, boolean shed) {
    Activity activity = activity(partition);
    activity.allowance = 0;
    activity.deletes = shed ? 0 : activity.deletes;
    indexesDue.add(LogicalPartition.indexOf(partition));
  }

  /**
   * Notes the start of a survey, so that the writes from now on count towards the next.
   *
   * @see #allow
   */
  synchronized void surveying(Bytes partition) {
    Activity activity = activity(partition);
    activity.allowance = 0;
    activity.slowsReads = false;
  }

  /** Sets the next survey by the weight and the deletes that the partition has room for. */
  synchronized void allow(Bytes partition, long weight, long deletes) {
    Activity activity = activity(partition);
    activity.allowance += randomShare(Math.max(limits.small(), weight));
    activity.deletesWhenDue = deletes == Long.MAX_VALUE ? deletes : activity.deletes + deletes;
  }

  /** For a partition that no longer holds a range. */
  void forget(Bytes partition) {
    activities.invalidate(partition);
  }
}
