package io.widerow.internal.read;

import static java.util.Objects.requireNonNull;

import io.widerow.internal.async.BatchScope;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.PrimaryIndex;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.IndexRow;
import io.widerow.internal.store.Slice;
import io.widerow.internal.store.Store;
import io.widerow.internal.store.TableReader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of a plan's sources, with as much of each as the plan needs.
 *
 * @param table null unless a source is the entity table itself
 */
record RowReader(Store store, Function<Source, Slice.Content> contents, @Nullable TableRows table) {
  static RowReader of(Finder finder, Plan plan) {
    TableReader table = finder.table();
    return new RowReader(
        finder.store(),
        source -> content(plan, source),
        table != null && plan.readsTable() ? new TableRows(finder.store(), table, plan) : null);
  }

  static RowReader ofKeys(Store store) {
    return new RowReader(store, source -> Slice.Content.KEYS, null);
  }

  /** Starts just beyond {@code position}, if there is one. */
  Merge merge(Iterable<Source> sources, boolean reversed, @Nullable Bytes position) {
    return new Merge(this, sources, reversed, position, false);
  }

  /** Gives only the rows that the server could not count. */
  Merge counting(Iterable<Source> sources) {
    return new Merge(this, sources, false, null, true);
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

  int rowsPerRead(Source source, Slice.Content content) {
    return source.index().isTable()
        ? requireNonNull(table).rowsPerRead(content)
        : store.rowsPerRead(source.index().table(), content);
  }

  /** One result for each slice, which is the next of the feed in the same place. */
  List<CompletableFuture<List<IndexRow>>> read(List<Feed> feeds, List<Slice> slices) {
    if (table == null) {
      return store.readSlices(slices);
    }
    Iterator<CompletableFuture<List<IndexRow>>> ofIndexes =
        store
            .readSlices(
                slices.stream().filter(slice -> !slice.table().equals(PrimaryIndex.TABLE)).toList())
            .iterator();
    List<CompletableFuture<List<IndexRow>>> results = new ArrayList<>();
    BatchScope.run(
        () -> {
          for (int i = 0; i < feeds.size(); i++) {
            Feed feed = feeds.get(i);
            results.add(
                feed.source.index().isTable() ? table.read(feed, slices.get(i)) : ofIndexes.next());
          }
        });
    return results;
  }
}
