package io.widerow.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some results of a query.
 *
 * @param <T> the type of a result
 * @param items the results, in the query's order, even if the page was reached by going back
 * @param cursor URL-safe text that continues the same query; null after the last page
 * @param previousCursor URL-safe text that gives the results just before these; null on the first
 *     page
 * @param stop why the page has no further results in the direction in which it was read
 */
public record Page<T>(
    List<T> items, @Nullable String cursor, @Nullable String previousCursor, Stop stop) {
  /** The most results that one page may be asked for. */
  public static final int MAX_SIZE = 100_000;

  /** Why the page has no further results in the direction in which it was read. */
  public enum Stop {
    /** There are no more results. */
    END,
    /** The page is full. Another result follows, unless the scan budget ended the search for it. */
    FULL,
    /** The scan budget was spent on rows that did not match; the page may be short or empty. */
    BUDGET,
    /** Going back, there are no earlier results; the page may be short or empty. */
    START
  }

  /**
   * Copies the items.
   *
   * @param items the results, in the query's order, even if the page was reached by going back
   * @param cursor URL-safe text that continues the same query; null after the last page
   * @param previousCursor URL-safe text that gives the results just before these; null on the first
   *     page
   * @param stop why the page has no further results in the direction in which it was read
   */
  public Page {
    items = List.copyOf(items);
  }

  /**
   * Makes a first page.
   *
   * @param items the results, in order
   * @param cursor the cursor of the next page, or null
   * @param stop why the page ends where it does
   */
  public Page(List<T> items, @Nullable String cursor, Stop stop) {
    this(items, cursor, null, stop);
  }

  /**
   * {@return whether to ask for another page} It is false when no match follows, unless the scan
   * budget ran out first. A short or empty page may have more after it.
   */
  public boolean hasMore() {
    return cursor != null;
  }
}
