package io.widerow.internal.cql;

import com.datastax.oss.driver.api.core.cql.Row;
import com.google.common.collect.Lists;
import io.widerow.config.WiderowListener;
import io.widerow.internal.async.Futures;
import io.widerow.internal.index.RowId;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.RetryingStore;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An index row with all that can be read of it. A TTL of 0 means none.
 *
 * @param version the greatest of its version column and its cells' write times, which differ only
 *     in a row that the library did not write; {@link #NO_VERSION} if it has no cell
 */
public record StoredRow(
    RowId id, long version, int ttl, @Nullable ByteBuffer confirmed, int confirmedTtl) {
  public static final long NO_VERSION = Long.MIN_VALUE;

  private static final int KEYS_PER_READ = 32;
  private static final int PARTITIONS_PER_READ = 8;
  private static final Packer<RowId> PACKER =
      new Packer<>(PARTITIONS_PER_READ, KEYS_PER_READ, RowId::partition, id -> 1);

  public StoredRow at(RowId other) {
    return new StoredRow(other, version, ttl, confirmed, confirmedTtl);
  }

  public static TokenScan<StoredRow> scan(Requests requests, String table) {
    return new TokenScan<>(requests, table, select(requests, table), row -> parse(table, row));
  }

  /** Those of the rows that exist, read many to a request. */
  public static CompletableFuture<Map<RowId, StoredRow>> read(
      Requests requests, Collection<RowId> ids) {
    Map<RowId, StoredRow> found = new ConcurrentHashMap<>();
    List<CompletableFuture<Void>> reads = new ArrayList<>();
    ids.stream()
        .distinct()
        .sorted(Comparator.comparing(RowId::partition))
        .collect(Collectors.groupingBy(RowId::table))
        .values()
        .forEach(
            ofTable ->
                PACKER
                    .pack(ofTable)
                    .forEach(group -> reads.add(readGroup(requests, group, found))));
    return Futures.all(reads).thenApply(done -> found);
  }

  private static CompletableFuture<Void> readGroup(
      Requests requests, List<RowId> ids, Map<RowId, StoredRow> found) {
    String table = ids.get(0).table();
    String cql = select(requests, table) + " WHERE partition IN ? AND key IN ?";
    Bytes first = ids.get(0).partition();
    ByteBuffer partitions = Call.list(Set.copyOf(Lists.transform(ids, RowId::partition)));
    ByteBuffer keys = Call.list(Lists.transform(ids, RowId::key));
    return RetryingStore.retrying(
            requests.environment(),
            () ->
                requests.read(
                    WiderowListener.Request.READ_INDEX,
                    Call.of(requests.prepare(cql, () -> cql), first, partitions, keys)))
        .thenAccept(
            rows ->
                rows.stream().map(row -> parse(table, row)).forEach(row -> found.put(row.id, row)));
  }

  private static String select(Requests requests, String table) {
    return "SELECT partition, key, confirmed, TTL(version), TTL(confirmed), version, WRITETIME(version), WRITETIME(confirmed) FROM "
        + requests.qualified(table);
  }

  private static StoredRow parse(String table, Row row) {
    long version = NO_VERSION;
    for (int column = 5; column <= 7; column++) {
      version = row.isNull(column) ? version : Math.max(version, row.getLong(column));
    }
    return new StoredRow(
        new RowId(table, Call.bytes(row, 0), Call.bytes(row, 1)),
        version,
        row.getInt(3),
        SliceRead.confirmation(row.getBytesUnsafe(2)),
        row.getInt(4));
  }
}
