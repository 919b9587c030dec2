package io.widerow.internal.ranges;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.internal.index.LogicalPartition;
import io.widerow.internal.index.RangeMap;
import io.widerow.internal.index.Transfer;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import java.util.List;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Plans moves for an index in memory, whose rows arrive a little or a lot faster than its moves.
 */
class MovePlannerTest {
  private static final int ROWS = 30_000;
  private static final RangeLimits LIMITS = new RangeLimits(1000);
  private static final LogicalPartition PARTITION =
      new LogicalPartition(Bytes.of(0, 0, 0, 0, 0, 0, 0, 1, 2, 0, 0));

  private final SplittableRandom random = new SplittableRandom(1);
  private final MovePlanner planner = new MovePlanner(LIMITS, random::nextLong);
  private final NavigableMap<Bytes, Long> versions = new TreeMap<>();
  private RangeMap map = RangeMap.EMPTY;
  private long copied;

  /** Keys are random for a direction of 0, and otherwise rise or fall. */
  @ParameterizedTest
  @CsvSource({"0, 300", "0, 5000", "1, 300", "1, 5000", "-1, 300", "-1, 5000"})
  void rangesStayWithinTheirSizesAndRowsAreSeldomCopied(int direction, int rowsPerMove) {
    for (long row = 1; row <= ROWS; row++) {
      long key = direction == 0 ? random.nextLong(1L << 60) : (1L << 60) + direction * row;
      versions.put(Bytes.wrap(Longs.toByteArray(key)).concat(Bytes.of(1)), row);
      if (row % rowsPerMove == 0) {
        move();
      }
    }

    assertThat(surveys())
        .hasSizeLessThan(ROWS / 300)
        .allMatch(survey -> survey.weight() <= LIMITS.splitAt());
    assertThat(surveys().stream().mapToLong(Survey::rows).sum()).isEqualTo(ROWS);
    assertThat(copied).isLessThan(direction == 0 ? ROWS * 3 / 2 : ROWS);
    assertThat(planner.plan(PARTITION, surveys())).isEmpty();
  }

  /** Such moves go on in an index that has as many ranges as it may. */
  @Test
  void rewritingADrainedRangeAddsNoneAndAMergeMakesRoom() {
    for (long row = 1; row <= 2000; row++) {
      versions.put(Bytes.wrap(Longs.toByteArray(random.nextLong(1L << 60))), 0L);
    }
    assertThat(move()).isPositive();
    int ranges = map.starts().size();

    versions.clear();
    assertThat(move(List.of(surveys().get(1).withTombstones()))).isZero();
    assertThat(move()).isEqualTo(1 - ranges);
  }

  @CanIgnoreReturnValue
  private long move() {
    return move(surveys().stream().filter(one -> !planner.isHealthy(one)).toList());
  }

  /** Gives the number of ranges that it adds. */
  private long move(List<Survey> surveys) {
    List<Transfer> transfers = planner.plan(PARTITION, surveys);
    for (Transfer transfer : transfers) {
      assertThat(versions).doesNotContainKeys(transfer.keys().from(), transfer.keys().to());
      copied += versions.subMap(transfer.keys().from(), transfer.keys().to()).size();
    }
    RangeMap before = map;
    map = map.after(transfers);
    long added = planner.rangesAdded(before, surveys, transfers);
    assertThat(added).isEqualTo(map.starts().size() - before.starts().size());
    return added;
  }

  private List<Survey> surveys() {
    return map.rangesOf(PARTITION, KeyRange.ALL).stream().map(this::survey).toList();
  }

  private Survey survey(RangeMap.Range range) {
    Survey.Builder survey = new Survey.Builder(range, LIMITS.segment());
    versions
        .subMap(range.keys().from(), range.keys().to())
        .forEach((key, version) -> survey.add(key, version, key.length(), RangeLimits.ROW));
    return survey.build();
  }
}
