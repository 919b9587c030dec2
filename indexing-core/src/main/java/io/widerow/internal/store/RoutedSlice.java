package io.widerow.internal.store;

import com.google.common.collect.Lists;
import io.widerow.internal.async.Futures;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.index.LogicalPartition;
import io.widerow.internal.index.RangeMap;
import io.widerow.internal.index.RangeView;
import io.widerow.internal.key.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads a slice of a logical partition from its ranges, one after another until it is full. */
final class RoutedSlice {
  private final Store store;
  private final IndexSet.Source views;
  private final List<IndexRow> rows = new ArrayList<>();
  private IndexSet view;
  private Slice unread;

  /** The next request, and the keys that are left once it has reached the end of its range. */
  private record Step(Slice slice, @Nullable KeyRange rest) {}

  private RoutedSlice(Store store, IndexSet.Source views, IndexSet view, Slice slice) {
    this.store = store;
    this.views = views;
    this.view = view;
    this.unread = slice;
  }

  /** The first requests are asked for together, so that some can be combined. */
  static List<CompletableFuture<List<IndexRow>>> read(
      Store store, IndexSet.Source views, IndexSet view, List<Slice> slices) {
    List<Step> steps = new ArrayList<>(Lists.transform(slices, slice -> step(view, slice)));
    List<CompletableFuture<List<IndexRow>>> results =
        new ArrayList<>(store.readSlices(Lists.transform(steps, Step::slice)));
    for (int i = 0; i < slices.size(); i++) {
      Slice slice = slices.get(i);
      Step step = steps.get(i);
      results.set(
          i,
          results
              .get(i)
              .thenCompose(found -> new RoutedSlice(store, views, view, slice).go(step, found)));
    }
    return results;
  }

  private static Step step(IndexSet view, Slice slice) {
    if (!LogicalPartition.isRanged(slice.partition())) {
      return new Step(slice, null);
    }
    LogicalPartition partition = new LogicalPartition(slice.partition());
    RangeView ranges = view.rangesOf(slice.partition());
    if (ranges.isUnmoved(partition)) {
      return new Step(slice, null);
    }
    KeyRange keys = slice.range().intersect(partition.keys());
    boolean reversed = slice.reversed();
    RangeMap.Range range =
        ranges.readRange(partition, reversed ? keys.to() : keys.from(), reversed);
    KeyRange rest =
        reversed
            ? new KeyRange(keys.from(), range.keys().from())
            : new KeyRange(range.keys().to(), keys.to());
    return new Step(
        slice.with(partition.stored(range.id()), keys.intersect(range.keys()), slice.limit()),
        rest.isEmpty() ? null : rest);
  }

  private CompletableFuture<List<IndexRow>> go(Step first, List<IndexRow> found) {
    return accept(first, found)
        .thenCompose(more -> more ? Futures.loop(this::readNext) : Futures.done())
        .thenApply(done -> rows);
  }

  private CompletableFuture<Boolean> readNext() {
    Step step = step(view, unread);
    return store.readSlices(List.of(step.slice)).get(0).thenCompose(found -> accept(step, found));
  }

  /**
   * Keeps the rows if a valid view still reads them from there, and tells whether to read on. Keys
   * never return to a partition, so it was then the right one throughout the read.
   */
  private CompletableFuture<Boolean> accept(Step step, List<IndexRow> found) {
    return views
        .current()
        .thenApply(
            latest -> {
              boolean moved = !latest.equals(view) && !step(latest, unread).equals(step);
              view = latest;
              if (moved) {
                return true;
              }
              rows.addAll(found);
              if (step.rest == null || found.size() >= unread.limit()) {
                return false;
              }
              unread = unread.with(unread.partition(), step.rest, unread.limit() - found.size());
              return true;
            });
  }
}
