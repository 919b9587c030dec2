package io.widerow.internal.read;

import io.widerow.internal.async.Futures;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Slice;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan being run: the merge that reads its index rows, and the checker that judges them. */
record PlanExecution(Plan plan, Merge merge, Checker checker) {
  // How much rarer another index's value must be, since it may need an entity read for each row.
  private static final int SWITCH_RATIO = 8;

  /** Rows that have yet to be checked, and the execution that read them. */
  record Batch(PlanExecution execution, List<List<Hit>> rows) {
    /** Null if it reached the end. */
    private @Nullable Bytes lastPosition() {
      return execution.merge.isExhausted() ? null : rows.get(rows.size() - 1).get(0).position();
    }
  }

  static PlanExecution of(Finder finder, Plan plan, @Nullable Bytes position) {
    return new PlanExecution(
        plan,
        new Merge(
            finder.store(),
            plan.sources(),
            source -> content(plan, source),
            plan.isReversed(),
            position),
        new Checker(finder, plan));
  }

  /** Covered values are fetched only if the results are made from them. */
  private static Slice.Content content(Plan plan, Source source) {
    if (plan.isIndexOnly(source) && !plan.needsOnlyKeys(source)) {
      return Slice.Content.VALUES;
    }
    BoundIndex index = source.index();
    // A wide row has no entity to disagree with, so to exist is to be confirmed.
    if (!index.isCovering() || index.isWideRows()) {
      return Slice.Content.KEYS;
    }
    // A replica loads the values even to say that they exist. Format 1 stored them at any size, so
    // there the client has to see them, in order to keep its reads small.
    return index.origin().isFormat1() ? Slice.Content.VALUES : Slice.Content.CONFIRMATIONS;
  }

  /** Whether results come from entities or wide rows, whose size has no limit and is not known. */
  boolean readsUnboundedValues() {
    for (Source source : plan.sources()) {
      if (!plan.needsOnlyKeys(source)
          && (source.index().isWideRows() || !plan.isIndexOnly(source))) {
        return true;
      }
    }
    return false;
  }

  boolean isExhausted() {
    return merge.isExhausted() && !checker.hasMore();
  }

  CompletableFuture<Batch> take(int count, boolean peeks) {
    return merge.take(count, peeks).thenApply(rows -> new Batch(this, rows));
  }

  /**
   * Reads {@code count} rows, and a few from the same {@code position} in each other index that
   * could serve the query, and gives the batch that got furthest. That finds the rarest value of an
   * AND without statistics.
   */
  CompletableFuture<Batch> takeFromRarest(
      Finder finder, @Nullable Bytes position, int count, boolean peeks) {
    List<CompletableFuture<Batch>> batches =
        Stream.concat(
                Stream.of(take(count, peeks)),
                plan.alternatives()
                    .map(
                        other -> of(finder, other, position).take(1 + count / SWITCH_RATIO, peeks)))
            .toList();
    Comparator<Bytes> onwards =
        plan.isReversed() ? Comparator.reverseOrder() : Comparator.naturalOrder();
    Comparator<Batch> better =
        Comparator.comparing(Batch::lastPosition, Comparator.nullsLast(onwards))
            .thenComparing(batch -> batch.execution.plan.isIndexOnly())
            .thenComparing(batch -> -batch.rows.size());
    return Futures.all(batches)
        .thenApply(
            done ->
                Collections.max(batches.stream().map(CompletableFuture::join).toList(), better));
  }
}
