package io.widerow.internal.read;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import io.widerow.internal.async.Futures;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyRange;
import io.widerow.internal.store.Store;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Rules out rows of one equality by the rows of another, without reading their entities. Both are
 * in entity order, so one slice of the other index covers a whole batch.
 */
final class IndexIntersection {
  private static final int MIN_BATCH = 8;
  private static final int MAX_ROWS = 1000;

  private IndexIntersection() {}

  /** Adds to {@code ruledOut} the positions in {@code batch} whose entity the other index lacks. */
  static CompletableFuture<Void> apply(
      Store store, Source other, boolean reversed, List<List<Hit>> batch, Set<Bytes> ruledOut) {
    if (batch.size() < MIN_BATCH) {
      return Futures.done();
    }
    List<Bytes> entities = batch.stream().map(hits -> hits.get(0).entity()).toList();
    KeyRange span = new KeyRange(Collections.min(entities), Collections.max(entities).next());
    Source within =
        new Source(
            0,
            other.index(),
            span.under(other.head()),
            other.fixedParts(),
            Bytes.EMPTY,
            other.head());
    int limit = Math.min(MAX_ROWS, 8 * batch.size());
    Merge merge = new Merge(store, List.of(within), reversed, null);
    return merge
        .take(limit, false)
        .thenAccept(
            rows -> {
              Set<Bytes> present =
                  rows.stream().map(hits -> hits.get(0).position()).collect(toImmutableSet());
              KeyRange unseen =
                  merge.isExhausted()
                      ? null
                      : span.beyond(rows.get(rows.size() - 1).get(0).position(), reversed);
              for (int i = 0; i < batch.size(); i++) {
                if (!present.contains(entities.get(i))
                    && (unseen == null || !unseen.contains(entities.get(i)))) {
                  ruledOut.add(batch.get(i).get(0).position());
                }
              }
            });
  }
}
