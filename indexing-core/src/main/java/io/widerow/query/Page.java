package io.widerow.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some results of a query.
 *
 * @param <T> the type of a result
 * @param items the results, in order
 * @param cursor URL-safe text that continues the same query; null after the last page
 * @param stop why the page ends where it does
 */
public record Page<T>(List<T> items, @Nullable String cursor, Stop stop) {
  /** The most results that one page may be asked for. */
  public static final int MAX_SIZE = 100_000;

  /** Why the page ends where it does. */
  public enum Stop {
    /** There are no more results. */
    END,
    /** The page is full. The next one may turn out to be empty. */
    FULL,
    /** The scan budget was spent on rows that did not match; the page may be short or empty. */
    BUDGET
  }

  /** Copies the items. */
  public Page {
    items = List.copyOf(items);
  }

  /** {@return whether to ask for another page} A short or empty page may have more after it. */
  public boolean hasMore() {
    return cursor != null;
  }
}
