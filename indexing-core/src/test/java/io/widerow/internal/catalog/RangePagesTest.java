package io.widerow.internal.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.widerow.internal.index.LogicalPartition;
import io.widerow.internal.index.RangeMap;
import io.widerow.internal.index.Transfer;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RangePagesTest {
  private static final int RANGES = 50_000;
  private static final LogicalPartition PARTITION =
      new LogicalPartition(Bytes.of(0, 0, 0, 0, 0, 0, 0, 1, 2, 0, 0));

  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void aMoveInALargeMapChangesOnlyThePagesOfItsOwnRanges() {
    List<Transfer> first = IntStream.range(0, RANGES).mapToObj(i -> transfer(i, 0)).toList();
    RangeMap before = RangeMap.EMPTY.after(first);
    RangeMap after = before.after(List.of(transfer(777, first.get(777).to())));

    List<String> pages = texts(after);

    assertThat(RangePages.join(Lists.transform(pages, RangePages::pageOf))).isEqualTo(after);
    Set<String> known = Set.copyOf(texts(before));
    assertThat(pages).hasSizeBetween(RANGES / 1000, RANGES / 250);
    assertThat(pages.stream().filter(page -> !known.contains(page)).count()).isBetween(1L, 2L);
    assertThat(RangePages.transfersOf(RangePages.textOf(first))).isEqualTo(first);
  }

  private Transfer transfer(int place, long from) {
    KeyRange keys =
        new KeyRange(Bytes.wrap(Ints.toByteArray(place)), Bytes.wrap(Ints.toByteArray(place + 1)));
    return new Transfer(PARTITION, keys, from, random.nextLong());
  }

  private static List<String> texts(RangeMap map) {
    return RangePages.split(map).stream().map(RangePages::textOf).toList();
  }
}
