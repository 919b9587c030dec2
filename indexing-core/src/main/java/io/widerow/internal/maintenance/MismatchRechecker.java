package io.widerow.internal.maintenance;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.StoredRow;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.LedgerRecord;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.Store;
import io.widerow.internal.write.repair.IndexRepairer;
import io.widerow.internal.write.shared.Lifetimes;
import io.widerow.maintenance.Finding;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells a damaged row from one that a concurrent write is changing. A scan is not a snapshot, so
 * what looked wrong is read twice more, a moment apart, and is damage only if both readings show it
 * and nothing was written between.
 */
record MismatchRechecker(
    SnapshotReader reader,
    Store store,
    Lifetimes lifetimes,
    IndexRepairer repairer,
    Findings findings,
    boolean repairs) {
  private static final Duration PAUSE = Duration.ofMillis(200);

  /** What a reading says of one key; null if all is well. */
  interface Judge {
    Finding.@Nullable Kind of(EntitySnapshot snapshot, Bytes key);
  }

  CompletableFuture<Void> examine(ScannedEntity scanned, List<Bytes> keys, Judge judge) {
    Supplier<CompletableFuture<EntitySnapshot>> reading =
        () -> reader.snapshot(scanned.index(), scanned.entity(), keys);
    return reading
        .get()
        .thenCompose(
            first ->
                keys.stream().allMatch(key -> judge.of(first, key) == null)
                    ? completedFuture(first)
                    : lifetimes
                        .environment()
                        .delay(PAUSE)
                        .thenCompose(done -> reading.get())
                        .thenApply(
                            second -> {
                              keys.forEach(key -> record(first, second, key, judge));
                              return second;
                            }))
        .thenCompose(latest -> repairs ? repair(latest, keys) : Futures.done());
  }

  private void record(EntitySnapshot first, EntitySnapshot second, Bytes key, Judge judge) {
    Finding.Kind kind = judge.of(second, key);
    if (kind != null) {
      boolean steady = kind == judge.of(first, key) && second.agreesWith(first, key);
      findings.add(
          Findings.ofKey(
              steady ? kind : Finding.Kind.PENDING,
              second.expected().index(),
              second.expected().entity(),
              key));
    }
  }

  /** The repairer decides for itself what is safe to remove, so it is handed pending rows too. */
  private CompletableFuture<Void> repair(EntitySnapshot snapshot, List<Bytes> keys) {
    ScannedEntity expected = snapshot.expected();
    List<LedgerRecord> rows = new ArrayList<>();
    for (Bytes key : keys) {
      StoredRow row = snapshot.row(key);
      if (row != null) {
        rows.add(LedgerRecord.ofRow(key, row.version()));
      }
    }
    if (expected.unindexable() == null) {
      return repairer.repair(expected.entity(), Map.of(expected.index(), rows));
    }
    // The repairer refuses such an entity. Its rows may stay, but must not be confirmed.
    return store.write(
        rows.stream()
            .<Mutation>map(
                row ->
                    new Mutation.InvalidateRow(
                        expected.index().row(row.keys().get(0), expected.entity()), row.version()))
            .toList());
  }
}
