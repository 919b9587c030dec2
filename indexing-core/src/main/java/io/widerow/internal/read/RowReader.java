package io.widerow.internal.read;

import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Slice;
import io.widerow.internal.store.Store;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a plan's sources, with as much of each as the plan needs. */
record RowReader(Store store, Plan plan) {
  /** Starts just beyond {@code position}, if there is one. */
  Merge merge(Iterable<Source> sources, boolean reversed, @Nullable Bytes position) {
    return new Merge(store, sources, this::content, reversed, position);
  }

  /** Covered values are fetched only if the results are made from them. */
  Slice.Content content(Source source) {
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
}
