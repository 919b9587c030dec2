package io.widerow.internal.maintenance;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.widerow.internal.async.Futures;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.StoredRow;
import io.widerow.internal.entity.CellTimes;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.RowId;
import io.widerow.internal.key.Bytes;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tells, from scans alone, which rows are right and need no {@link CrossCheck}. Each row that an
 * entity needs adds its hash to one of many sums, and each row that is stored takes its hash away.
 * So a sum ends at zero if its rows are exactly the needed ones, and otherwise by a chance of one
 * in 2^64.
 */
final class Checksums implements Pass {
  // 8 MiB. On a larger table a difference only makes more rows suspect.
  private static final int SUMS = 1 << 20;

  private final Requests requests;
  private final HashFunction hash;
  private final AtomicLongArray sums = new AtomicLongArray(SUMS);
  private volatile boolean metUnindexable;

  Checksums(Requests requests) {
    this.requests = requests;
    hash = Hashing.murmur3_128((int) requests.environment().randomLong());
  }

  @Override
  public CompletableFuture<Void> onEntities(BoundIndex index, List<ScannedEntity> page) {
    for (ScannedEntity expected : page) {
      if (expected.unindexable() != null) {
        metUnindexable = true;
      }
      for (Bytes key : expected.allowedKeys()) {
        RowId row = index.row(key, expected.entity());
        ByteBuffer confirmed = expected.confirmable(key);
        sums.addAndGet(sumOf(row), hashOf(row, confirmed));
        if (confirmed != null && expected.expectedRows().trustedFor() != CellTimes.FOREVER) {
          markSuspect(row);
        }
      }
    }
    return Futures.done();
  }

  @Override
  public CompletableFuture<Void> onRows(BoundIndex index, List<StoredRow> page) {
    for (StoredRow row : page) {
      sums.addAndGet(sumOf(row.id()), -hashOf(row.id(), row.confirmed()));
      // A checksum cannot show that a TTL is long enough, so such a row is cross-checked.
      if (row.ttl() > 0 || row.confirmedTtl() > 0 || row.version() == StoredRow.NO_VERSION) {
        markSuspect(row.id());
      }
    }
    return index.placement().isBucketed() ? suspectUnlisted(index, page) : Futures.done();
  }

  /** Marks as suspect the rows whose bucket the directory lacks. */
  private CompletableFuture<Void> suspectUnlisted(BoundIndex index, List<StoredRow> page) {
    Multimap<RowId, RowId> byEntry = ArrayListMultimap.create();
    for (StoredRow row : page) {
      DecodedRow decoded = DecodedRow.of(index, row);
      if (decoded != null) {
        byEntry.put(index.directoryRow(decoded.key()), row.id());
      }
    }
    return StoredRow.read(requests, byEntry.keySet())
        .thenAccept(
            listed -> {
              byEntry.keySet().removeAll(listed.keySet());
              byEntry.values().forEach(this::markSuspect);
            });
  }

  /** Whether the scans have shown every row to be as it should, and met nothing to report. */
  boolean areAllRight() {
    return !metUnindexable && IntStream.range(0, SUMS).allMatch(sum -> sums.get(sum) == 0);
  }

  boolean isSuspect(RowId row) {
    return sums.get(sumOf(row)) != 0;
  }

  private void markSuspect(RowId row) {
    sums.addAndGet(sumOf(row), requests.environment().randomLong());
  }

  private static int sumOf(RowId row) {
    return Math.floorMod(row.key().fingerprint(), SUMS);
  }

  private long hashOf(RowId row, @Nullable ByteBuffer confirmed) {
    Hasher hasher =
        hash.newHasher()
            .putInt(row.partition().length())
            .putBytes(row.partition().buffer())
            .putInt(row.key().length())
            .putBytes(row.key().buffer());
    return (confirmed == null ? hasher : hasher.putBoolean(true).putBytes(confirmed.duplicate()))
        .hash()
        .asLong();
  }
}
