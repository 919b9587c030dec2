package io.widerow.internal.ranges;

import com.google.common.collect.Iterables;
import com.google.common.math.LongMath;
import io.widerow.internal.index.LogicalPartition;
import io.widerow.internal.index.RangeMap;
import io.widerow.internal.index.Transfer;
import io.widerow.internal.key.KeyRange;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/**
 * Decides a move from surveys. Each range keeps its longest stretch that is free of tombstones and
 * of a good size, which is not copied. What it does not keep is joined with what its neighbours do
 * not keep, and cut into equal new ranges. That one rule splits, merges and sheds tombstones.
 */
record MovePlanner(RangeLimits limits, LongSupplier randomIds) {
  /** A segment that leaves its range. */
  private record Leaving(Survey survey, Survey.Segment segment) {}

  /** Whether a range stays as it is, whatever its neighbours are like. */
  boolean isHealthy(Survey survey) {
    long weight = survey.weight();
    return !survey.hasTombstones() && weight >= limits.small() && weight <= limits.splitAt();
  }

  /** {@code surveys} are of some ranges of {@code partition}, in order. */
  List<Transfer> plan(LogicalPartition partition, Collection<Survey> surveys) {
    List<Transfer> transfers = new ArrayList<>();
    List<Leaving> run = new ArrayList<>();
    for (Survey survey : surveys) {
      KeyRange kept = kept(survey);
      for (Survey.Segment segment : survey.segments()) {
        if (kept.contains(segment.keys().from())) {
          continue;
        }
        if (!run.isEmpty()
            && !run.get(run.size() - 1).segment.keys().to().equals(segment.keys().from())) {
          transfers.addAll(cut(partition, run));
          run.clear();
        }
        run.add(new Leaving(survey, segment));
      }
    }
    if (!run.isEmpty()) {
      transfers.addAll(cut(partition, run));
    }
    return transfers;
  }

  /** How many more ranges {@code map} lists after what {@link #plan} made of these surveys. */
  long rangesAdded(RangeMap map, Collection<Survey> surveys, List<Transfer> transfers) {
    if (transfers.isEmpty()) {
      return 0;
    }
    Set<Long> sources = transfers.stream().map(Transfer::from).collect(Collectors.toSet());
    long emptied =
        surveys.stream()
            .filter(survey -> sources.contains(survey.range().id()) && kept(survey).isEmpty())
            .count();
    long created = transfers.stream().map(Transfer::to).distinct().count();
    return created - emptied + (map.lists(transfers.get(0).partition()) ? 0 : 1);
  }

  /** Rising keys keep a full range behind them, so that only the newest rows are copied. */
  private KeyRange kept(Survey survey) {
    long total = survey.weight();
    int direction = survey.direction();
    long most =
        total <= limits.splitAt()
            ? total
            : direction != 0 ? limits.fullPiece() : Math.min(limits.piece(), total / 2);
    List<Survey.Segment> segments = survey.segments();
    KeyRange best = new KeyRange(survey.range().keys().from(), survey.range().keys().from());
    long bestWeight = limits.small() - 1;
    // Only an end of the range, or a stretch between tombstones, so that the rest stays in one
    // piece.
    for (int first = 0; first < segments.size(); first++) {
      int at = direction < 0 ? segments.size() - 1 - first : first;
      int step = direction < 0 ? -1 : 1;
      if (first > 0 && !segments.get(at - step).hasTombstones()) {
        continue;
      }
      long weight = 0;
      for (int i = at; i >= 0 && i < segments.size(); i += step) {
        weight += segments.get(i).weight();
        if (segments.get(i).hasTombstones() || weight > most) {
          break;
        } else if (weight > bestWeight) {
          bestWeight = weight;
          best =
              new KeyRange(
                  segments.get(Math.min(at, i)).keys().from(),
                  segments.get(Math.max(at, i)).keys().to());
        }
      }
    }
    return best;
  }

  private List<Transfer> cut(LogicalPartition partition, List<Leaving> run) {
    long total = run.stream().mapToLong(leaving -> leaving.segment.weight()).sum();
    Survey first = run.get(0).survey;
    long size = first.direction() != 0 ? limits.fullPiece() : limits.piece();
    long share = total / Math.max(1, LongMath.divide(total, size, RoundingMode.CEILING));
    List<Transfer> transfers = new ArrayList<>();
    long id = newId();
    long taken = 0;
    long border = share;
    for (Leaving leaving : run) {
      if (taken >= border && total - taken > share / 2) {
        id = newId();
        border = Math.max(border, taken - share / 2) + share;
      }
      taken += leaving.segment.weight();
      KeyRange keys = leaving.segment.keys();
      long from = leaving.survey.range().id();
      Transfer last = Iterables.getLast(transfers, null);
      if (last != null && last.from() == from && last.to() == id) {
        keys = new KeyRange(transfers.remove(transfers.size() - 1).keys().from(), keys.to());
      }
      transfers.add(new Transfer(partition, keys, from, id));
    }
    boolean changesNothing =
        transfers.size() == 1
            && transfers.get(0).keys().equals(first.range().keys())
            && !first.hasTombstones();
    return changesNothing ? List.of() : transfers;
  }

  private long newId() {
    long id = randomIds.getAsLong();
    return id == LogicalPartition.FIRST_RANGE ? newId() : id;
  }
}
