package io.widerow.internal.write.announced;

import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.store.Intent;
import java.util.Collection;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells which intents can no longer change the entity, because landed writes beat them. Nothing
 * beats a conditional write, whose timestamp is unknown.
 *
 * @param entity as read after the intents
 * @param horizon an intent below it belongs to a write that can no longer be under way
 */
record DeadIntents(
    TableShape shape, EntityState entity, @Nullable LandedWrite landed, long horizon) {

  /** Whether it cannot change the entity's keys or covered values in one index. */
  boolean isDeadFor(BoundIndex index, Intent intent) {
    if (isTooOld(intent)) {
      return true;
    } else if (!index.followsExistence()) {
      return areBeaten(intent, index.inputs());
    }
    // Any cell can keep the entity in existence, but a delete writes none that could.
    return isRowMarkerBeaten(intent)
        && areBeaten(
            intent, intent.kind() == Change.Kind.DELETE ? index.inputs() : shape.regularColumns());
  }

  /** Whether it is dead for any index, including one that this client does not know of yet. */
  boolean isDead(Intent intent) {
    return isTooOld(intent)
        || (isRowMarkerBeaten(intent) && areBeaten(intent, shape.regularColumns()));
  }

  private boolean isTooOld(Intent intent) {
    return Math.max(intent.openedAt(), intent.timestamp()) < horizon;
  }

  private boolean isRowMarkerBeaten(Intent intent) {
    return intent.kind() == Change.Kind.UPDATE || (landed != null && landed.beatsRowMarker(intent));
  }

  private boolean areBeaten(Intent intent, Collection<Column> columns) {
    return !intent.conditional()
        && columns.stream().allMatch(column -> !intent.writes(column) || isBeaten(intent, column));
  }

  private boolean isBeaten(Intent intent, Column column) {
    // One element's write time says nothing of another's.
    return (landed != null && landed.beats(intent, column))
        || (!column.isMultiCell() && entity.writtenAt(Set.of(column)) > intent.timestamp());
  }
}
