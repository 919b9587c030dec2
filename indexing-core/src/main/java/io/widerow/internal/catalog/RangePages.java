package io.widerow.internal.catalog;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.io.BaseEncoding;
import io.widerow.internal.index.LogicalPartition;
import io.widerow.internal.index.RangeMap;
import io.widerow.internal.index.Transfer;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The stored text of range maps and moves: a line for each range or transfer. */
final class RangePages {
  // A page ends after a range whose random id has none of these bits, so a move changes only the
  // pages of its own ranges.
  private static final long PAGE_END_BITS = 511;
  private static final BaseEncoding BYTES = BaseEncoding.base64().omitPadding();

  private RangePages() {}

  static List<Map<Bytes, Long>> split(RangeMap map) {
    List<Map<Bytes, Long>> pages = new ArrayList<>();
    Bytes first = null;
    for (Map.Entry<Bytes, Long> start : map.starts().entrySet()) {
      first = first == null ? start.getKey() : first;
      long id = start.getValue();
      if (id != LogicalPartition.FIRST_RANGE && (id & PAGE_END_BITS) == 0) {
        pages.add(map.starts().subMap(first, true, start.getKey(), true));
        first = null;
      }
    }
    if (first != null) {
      pages.add(map.starts().tailMap(first));
    }
    return pages;
  }

  static RangeMap join(Collection<ImmutableSortedMap<Bytes, Long>> pages) {
    ImmutableSortedMap.Builder<Bytes, Long> starts = ImmutableSortedMap.naturalOrder();
    pages.forEach(starts::putAll);
    return new RangeMap(starts.buildOrThrow());
  }

  static String textOf(Map<Bytes, Long> page) {
    return page.entrySet().stream()
        .map(start -> text(start.getKey()) + " " + start.getValue())
        .collect(Collectors.joining("\n"));
  }

  static ImmutableSortedMap<Bytes, Long> pageOf(String text) {
    ImmutableSortedMap.Builder<Bytes, Long> page = ImmutableSortedMap.naturalOrder();
    lines(text).forEach(line -> page.put(bytes(line.get(0)), Long.parseLong(line.get(1))));
    return page.buildOrThrow();
  }

  static String textOf(List<Transfer> transfers) {
    return transfers.stream()
        .map(
            transfer ->
                String.join(
                    " ",
                    text(transfer.partition().name()),
                    text(transfer.keys().from()),
                    text(transfer.keys().to()),
                    Long.toString(transfer.from()),
                    Long.toString(transfer.to())))
        .collect(Collectors.joining("\n"));
  }

  static List<Transfer> transfersOf(String text) {
    return lines(text)
        .map(
            line ->
                new Transfer(
                    new LogicalPartition(bytes(line.get(0))),
                    new KeyRange(bytes(line.get(1)), bytes(line.get(2))),
                    Long.parseLong(line.get(3)),
                    Long.parseLong(line.get(4))))
        .toList();
  }

  private static Stream<List<String>> lines(String text) {
    return text.lines().map(Splitter.on(' ')::splitToList);
  }

  private static String text(Bytes bytes) {
    return BYTES.encode(bytes.toArray());
  }

  private static Bytes bytes(String text) {
    return Bytes.wrap(BYTES.decode(text));
  }
}
