package io.widerow.internal.index;

import io.widerow.internal.entity.CellTimes;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.key.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rows that an entity needs in one index, now and as its cells expire.
 *
 * @param current its keys now
 * @param lifetimes those and the keys that it may come to have, each with the seconds for which it
 *     may
 * @param covered the content of {@code confirmed}, if there is a row to hold it
 * @param trustedFor the seconds until the first input expires
 */
public record ExpectedRows(
    Set<Bytes> current,
    Map<Bytes, Integer> lifetimes,
    @Nullable ByteBuffer covered,
    int trustedFor) {
  /** With {@code expiresAtOnce} the whole entity is known to go together, so no key comes later. */
  public static ExpectedRows of(
      BoundIndex index, EntityState entity, Lanes lanes, boolean expiresAtOnce) {
    Set<Bytes> current = index.keys(entity, lanes);
    List<List<Column>> groups = expiringTogether(index, entity);
    Map<Bytes, Integer> lifetimes = new LinkedHashMap<>();
    // Any subset may be first to go: a write's expiry is fixed only when it lands.
    for (int gone = 0;
        gone < (expiresAtOnce || !entity.exists() ? 1 : 1 << groups.size());
        gone++) {
      Cells cells = entity.cells().copy();
      int life = CellTimes.FOREVER;
      for (int i = 0; i < groups.size(); i++) {
        if ((gone >> i & 1) == 1) {
          groups.get(i).forEach(column -> cells.set(column, null));
        } else {
          life = Math.min(life, times(entity, groups.get(i).get(0)).lastExpiry());
        }
      }
      for (Bytes key : gone == 0 ? current : index.keys(cells, lanes)) {
        lifetimes.merge(key, life, Math::max);
      }
    }
    boolean covers = index.isCovering() && !current.isEmpty();
    return new ExpectedRows(
        current,
        lifetimes,
        covers ? index.pack(entity.cells()) : null,
        covers ? trustedFor(index, entity) : 0);
  }

  private static List<List<Column>> expiringTogether(BoundIndex index, EntityState entity) {
    Map<Object, List<Column>> groups = new LinkedHashMap<>();
    for (Column column : index.keyInputs()) {
      CellTimes times = times(entity, column);
      boolean unknown = times.equals(CellTimes.UNKNOWN);
      if (entity.cells().get(column) != null
          && (unknown || times.lastExpiry() != CellTimes.FOREVER)) {
        groups
            .computeIfAbsent(
                unknown || column.isMultiCell() ? column : times, key -> new ArrayList<>())
            .add(column);
      }
    }
    return List.copyOf(groups.values());
  }

  /** With every input null nothing tells when the row will cease to exist, so it is not trusted. */
  private static int trustedFor(BoundIndex index, EntityState entity) {
    return index.inputs().stream()
        .filter(column -> entity.cells().get(column) != null)
        .mapToInt(column -> times(entity, column).firstExpiry())
        .min()
        .orElse(0);
  }

  private static CellTimes times(EntityState entity, Column column) {
    return entity.times().getOrDefault(column, CellTimes.UNKNOWN);
  }

  /** Its keys now, and those that it may come to have. */
  public Set<Bytes> keys() {
    return lifetimes.keySet();
  }
}
