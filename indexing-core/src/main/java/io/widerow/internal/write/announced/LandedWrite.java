package io.widerow.internal.write.announced;

import static java.util.Objects.requireNonNull;

import io.widerow.internal.entity.CellTimes;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.store.Intent;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;

/**
 * The write that a {@link CleanUp} follows. It has been acknowledged at this timestamp.
 *
 * @param mayLandAgain whether another copy may yet win a tie. Its intent then stays open, so that
 *     other writes allow for its values.
 */
record LandedWrite(Change change, long timestamp, boolean mayLandAgain) {
  /** Whether it overwrites whatever {@code intent} writes to {@code column}. */
  boolean beats(Intent intent, Column column) {
    return timestamp > intent.timestamp() && change.overwritesAll(Set.of(column));
  }

  /** Whether it overwrites the row marker that a save writes or a delete removes. */
  boolean beatsRowMarker(Intent intent) {
    return timestamp > intent.timestamp() && change.kind() != Change.Kind.UPDATE;
  }

  /** A written column from which to read back the TTL, if the write used the table's default. */
  Optional<Column> columnShowingTtl() {
    return change.edits().stream()
        .filter(edit -> change.ttlIsDefault() && edit.value() != null)
        .filter(edit -> edit.column().kind() == Column.Kind.REGULAR && !edit.column().isMultiCell())
        .min(Comparator.comparingInt(edit -> requireNonNull(edit.value()).remaining()))
        .map(Change.Edit::column);
  }

  /** The times of the cells that it wrote; unknown if they had the default TTL and are gone. */
  CellTimes times(EntityState state) {
    return !change.ttlIsDefault()
        ? CellTimes.of(timestamp, change.ttl())
        : columnShowingTtl()
            .map(state.times()::get)
            .filter(times -> times.writtenAt() == timestamp)
            .orElse(CellTimes.UNKNOWN);
  }
}
