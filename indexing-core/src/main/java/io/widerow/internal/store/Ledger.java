package io.widerow.internal.store;

import io.widerow.internal.index.BoundIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One entity's ledger as it was read, by index id. */
public record Ledger(Map<Long, Section> sections) {
  public static final long NO_FLOOR = Long.MIN_VALUE;

  /**
   * One index's part.
   *
   * @param floor every write below it is overwritten. It is stored only where no record or cell
   *     would show it for long enough.
   */
  public record Section(List<LedgerRecord> records, List<Intent> intents, long floor) {
    public static final Section EMPTY = new Section(List.of(), List.of(), NO_FLOOR);

    /** The highest version in use, or {@link #NO_FLOOR}. */
    public long top() {
      long top = floor;
      for (LedgerRecord record : records) {
        top = Math.max(top, record.version());
      }
      return top;
    }

    /** Whether every record is settled, or at or below one that is. */
    public boolean isSettled() {
      long settled = NO_FLOOR;
      long latest = NO_FLOOR;
      for (LedgerRecord record : records) {
        latest = Math.max(latest, record.version());
        if (record.state() == LedgerRecord.State.SETTLED) {
          settled = Math.max(settled, record.version());
        }
      }
      return settled == latest;
    }
  }

  /** The index's records, and the intents of all writes that touch it. */
  public Section of(BoundIndex index) {
    return of(index, null);
  }

  /** The same without {@code own}. */
  public Section of(BoundIndex index, @Nullable Intent own) {
    Section section = sections.getOrDefault(index.id(), Section.EMPTY);
    if (index.isBlind()) {
      return section;
    }
    List<Intent> intents = new ArrayList<>(section.intents);
    for (Intent intent : sharedIntents()) {
      if (!intent.isSameAs(own) && intent.touches(index)) {
        intents.add(intent);
      }
    }
    return new Section(section.records, intents, section.floor);
  }

  /** The intents of announced writes, each of which stands for all announced indexes. */
  public List<Intent> sharedIntents() {
    return sections.getOrDefault(Intent.ANY_INDEX, Section.EMPTY).intents;
  }
}
