package io.widerow.internal.read;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The index rows of a query, in order of position. Each call must complete before the next. */
interface Rows {
  /**
   * Up to {@code count} further positions, each with every row that has it. There is at least one
   * unless the rows are exhausted. With {@code looksAhead}, a little more may be read to learn
   * whether they are.
   */
  CompletableFuture<List<List<Hit>>> take(int count, boolean looksAhead);

  boolean isExhausted();
}
