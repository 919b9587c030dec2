package io.widerow.internal.ranges;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.config.WiderowListener;
import io.widerow.internal.async.Futures;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.index.LogicalPartition;
import io.widerow.internal.index.RangeMap;
import io.widerow.internal.index.Transfer;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.store.RangeRows;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Surveys the partitions of one index that are due, and plans one move for them. Blocks. */
final class Surveyor {
  static final int MAX_SURVEYS = 512;
  private static final Logger LOG = LoggerFactory.getLogger(Surveyor.class);

  /** The ranges of one logical partition, and the surveys of some by their place. */
  private record Ranges(
      List<RangeMap.Range> all, Map<Long, Integer> places, SortedMap<Integer, Survey> surveys) {}

  private final BoundIndex index;
  private final IndexSet.Source views;
  private final PartitionPager pager;
  private final WriteSampler sampler;
  private final RangeLimits limits;
  private final WiderowListener listener;
  private final MovePlanner planner;
  private final Map<LogicalPartition, Ranges> partitions = new LinkedHashMap<>();
  private int surveys;
  private long weightToMove;
  private boolean splits;

  Surveyor(
      BoundIndex index,
      IndexSet.Source views,
      PartitionPager pager,
      WriteSampler sampler,
      RangeLimits limits,
      WiderowListener listener) {
    this.index = index;
    this.views = views;
    this.pager = pager;
    this.sampler = sampler;
    this.limits = limits;
    this.listener = listener;
    planner = new MovePlanner(limits, pager.environment()::randomLong);
  }

  /** Those that do not fit in one move stay due. Gives no transfers if all is well. */
  List<Transfer> plan(List<WriteSampler.Due> due) {
    for (WriteSampler.Due one : due) {
      if (surveys >= MAX_SURVEYS || weightToMove >= limits.move()) {
        break;
      } else if (LogicalPartition.isRanged(LogicalPartition.of(one.partition()).name())) {
        surveyRange(one);
      } else {
        surveyFixed(one.partition());
      }
    }
    RangeMap map = index.ranges().map();
    long room = Math.max(0, RangeMap.MAX_RANGES - map.starts().size());
    List<Transfer> transfers = new ArrayList<>();
    for (Map.Entry<LogicalPartition, Ranges> entry : partitions.entrySet()) {
      Collection<Survey> surveyed = entry.getValue().surveys.values();
      List<Transfer> more = planner.plan(entry.getKey(), surveyed);
      long added = planner.rangesAdded(map, surveyed, more);
      // At the limit a drained queue still sheds its tombstones, and merges make room.
      if (added <= room) {
        room -= added;
        transfers.addAll(more);
      }
    }
    return transfers;
  }

  /** Whether any surveyed range is too large, which is more urgent than tombstones. */
  boolean splits() {
    return splits;
  }

  /** A partition of an explicit layout can only be reported. */
  private void surveyFixed(Bytes partition) {
    sampler.surveying(partition);
    Survey survey = read(partition, new RangeMap.Range(KeyRange.ALL, 0), 2 * limits.max());
    long room = limits.max() - survey.weight();
    sampler.allow(partition, room < 0 ? limits.move() : room, Long.MAX_VALUE);
    if (reportIfOversized(survey)) {
      LOG.warn(
          "A partition of index {} of {} holds at least {} rows and {} bytes. Replace the index with one that names no layout, which sizes itself",
          index.name(),
          index.shape(),
          survey.rows(),
          survey.bytes());
    }
  }

  private void surveyRange(WriteSampler.Due due) {
    LogicalPartition partition = LogicalPartition.of(due.partition());
    Ranges ranges = partitions.computeIfAbsent(partition, this::rangesOf);
    Integer place = ranges.places.get(LogicalPartition.rangeOf(due.partition()));
    if (place == null) {
      sampler.forget(due.partition());
      return;
    }
    sampler.surveying(due.partition());
    Survey survey = read(due.partition(), ranges.all.get(place), Long.MAX_VALUE);
    reportIfOversized(survey);
    // A value stays in the map once it has moved, so it takes the server's warning to put it there.
    boolean counts = partition.prefix().length() == 0 || index.ranges().map().lists(partition);
    long deletesLeft = Math.max(limits.fewTombstones(), survey.rows()) - due.deletes();
    sampler.allow(
        due.partition(),
        limits.splitAt() - survey.weight(),
        counts ? Math.max(limits.fewTombstones(), deletesLeft / 2) : Long.MAX_VALUE);
    if (counts
        && deletesLeft <= 0
        && (!survey.hasTombstones() || survey.weight() < limits.small())) {
      survey = survey.withTombstones();
    }
    if (!planner.isHealthy(survey)) {
      splits |= survey.weight() > limits.splitAt();
      weightToMove += survey.weight();
      ranges.surveys.put(place, survey);
      addSmallNeighbours(partition, ranges, place, -1);
      addSmallNeighbours(partition, ranges, place, 1);
    }
  }

  private Ranges rangesOf(LogicalPartition partition) {
    List<RangeMap.Range> all = index.ranges().map().rangesOf(partition, KeyRange.ALL);
    Map<Long, Integer> places = new HashMap<>();
    all.forEach(range -> places.put(range.id(), places.size()));
    return new Ranges(all, places, new TreeMap<>());
  }

  private void addSmallNeighbours(LogicalPartition partition, Ranges ranges, int from, int step) {
    for (int place = from + step;
        place >= 0
            && place < ranges.all.size()
            && !ranges.surveys.containsKey(place)
            && surveys < MAX_SURVEYS;
        place += step) {
      RangeMap.Range range = ranges.all.get(place);
      Survey survey = read(partition.stored(range.id()), range, limits.small());
      if (survey.weight() >= limits.small()) {
        return;
      }
      ranges.surveys.put(place, survey);
    }
  }

  /** Stops early once the rows weigh {@code enough}. */
  private Survey read(Bytes partition, RangeMap.Range range, long enough) {
    surveys++;
    Survey.Builder survey = new Survey.Builder(range, limits.segment());
    Futures.await(
        () ->
            pager.forEachPage(
                index.table(),
                partition,
                range.keys(),
                page -> {
                  add(page, survey);
                  // The view fails once the table is closed.
                  return views.current().thenApply(view -> survey.weight() < enough);
                }));
    return survey.build();
  }

  private static void add(RangeRows.Page page, Survey.Builder survey) {
    if (page.hasTombstones()) {
      survey.addTombstones();
    }
    for (RangeRows.LiveRow row : page.rows()) {
      RangeRows.Cell version = row.version();
      survey.add(
          row.key(),
          version == null ? 0 : version.writtenAt(),
          row.size(),
          RangeLimits.weigh(row.size()));
      if (page.hasTombstones()) {
        survey.addTombstones();
      }
    }
  }

  @CanIgnoreReturnValue
  private boolean reportIfOversized(Survey survey) {
    boolean oversized = limits.isOversized(survey.rows(), survey.bytes());
    if (oversized) {
      listener.onOversizedPartition(
          index.shape().toString(), index.name(), survey.rows(), survey.bytes());
    }
    return oversized;
  }
}
