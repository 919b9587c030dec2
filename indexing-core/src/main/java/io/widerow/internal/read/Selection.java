package io.widerow.internal.read;

import io.widerow.internal.entity.Column;
import io.widerow.internal.index.Field;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a query gives of its matches.
 *
 * @param columns those that its results are made from
 * @param groupedBy empty unless the results are groups
 * @param totalled what is added up in each group
 */
public record Selection(Set<Column> columns, List<Field> groupedBy, @Nullable Field totalled) {
  public static Selection of(Set<Column> columns) {
    return new Selection(columns, List.of(), null);
  }

  public boolean isGrouped() {
    return !groupedBy.isEmpty();
  }
}
