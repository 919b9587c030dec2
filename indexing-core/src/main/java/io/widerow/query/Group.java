package io.widerow.query;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The matches of a query that share some values.
 *
 * @param key those values, in the driver's default Java types. Text is folded if the index ignores
 *     case or accents.
 * @param totals what the matches add up to
 */
public record Group(List<@Nullable Object> key, Totals totals) {
  /**
   * Copies the key.
   *
   * @param key the values that the matches share
   * @param totals what the matches add up to
   */
  public Group {
    key = Collections.unmodifiableList(new ArrayList<>(key));
  }

  /** {@return the number of matches} */
  public long count() {
    return totals.count();
  }
}
