package io.widerow.internal.store;

import java.util.List;
import java.util.Map;

/** One entity's ledger as it was read, by index id. */
public record Ledger(Map<Long, Section> sections) {
  public static final long NO_FLOOR = Long.MIN_VALUE;

  /**
   * One index's part.
   *
   * @param floor blind: every write below it is overwritten; announced: a version that was used
   */
  public record Section(List<LedgerRecord> records, List<Intent> intents, long floor) {
    public static final Section EMPTY = new Section(List.of(), List.of(), NO_FLOOR);
  }

  public Section of(long index) {
    return sections.getOrDefault(index, Section.EMPTY);
  }
}
