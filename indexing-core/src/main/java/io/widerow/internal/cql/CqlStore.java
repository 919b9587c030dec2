package io.widerow.internal.cql;

import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.Row;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.widerow.config.WiderowListener.Request;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.Precondition;
import io.widerow.internal.entity.ShapeSource;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.entity.WriteResult;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Claim;
import io.widerow.internal.store.IndexRow;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.Slice;
import io.widerow.internal.store.Store;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The {@link Store} on Cassandra. */
public final class CqlStore implements Store {
  private static final int MAX_SELECTIONS = 1024;
  // The guess for rows that hold only keys, until some have been read.
  private static final int KEY_BYTES = 256;

  private final Requests requests;
  private final ShapeSource shape;
  private final String ledger;
  private final Writes writes;
  private final PartitionReads reads;
  private final Claims claims;
  private final Map<String, Map<Slice.Content, RowSize>> sliceSizes = new ConcurrentHashMap<>();
  private final RowSize ledgerSize = new RowSize(KEY_BYTES);
  private final Cache<List<Object>, EntityRead> selections =
      CacheBuilder.newBuilder().maximumSize(MAX_SELECTIONS).build();

  /** Some columns of an entity, and how large they have been. */
  private record EntityRead(EntitySelection selection, RowSize size) {}

  public CqlStore(Requests requests, ShapeSource shape, Consumer<Bytes> onTombstones) {
    this.requests = requests;
    this.shape = shape;
    ledger = requests.qualified(HelperTable.ledger(shape.get().table()).name());
    writes = new Writes(requests, shape);
    reads = new PartitionReads(requests, onTombstones);
    claims = new Claims(requests, HelperTable.claims(shape.get().table()).name());
  }

  @Override
  public CompletableFuture<Void> write(List<Mutation> mutations) {
    return shape.following(current -> writes.write(mutations));
  }

  @Override
  public CompletableFuture<Void> writeAtomically(List<Change> changes, long timestamp) {
    return shape.following(
        current -> {
          EntityStatements statements = new EntityStatements(requests, current);
          List<Call> calls =
              changes.stream().map(change -> statements.at(change, timestamp)).toList();
          return requests
              .writeBatch(BatchType.LOGGED, Request.WRITE, calls)
              .thenAccept(result -> {});
        });
  }

  @Override
  public CompletableFuture<WriteResult> writeIf(Change change, Precondition condition) {
    return shape.following(
        current ->
            requests
                .write(
                    Request.WRITE,
                    List.of(new EntityStatements(requests, current).onCondition(change, condition)))
                .thenApply(result -> EntityStatements.result(current, change.key(), result)));
  }

  @Override
  public CompletableFuture<EntityState> readEntityAt(
      Level level, EntityKey entity, Set<Column> columns) {
    TableShape current = shape.get();
    EntitySelection selection = entityRead(current, columns, false).selection;
    return requests
        .readAt(
            level,
            Request.READ_ENTITY,
            selection.one(requests, entity.partition(), entity.values()))
        .thenApply(
            rows ->
                rows.isEmpty()
                    ? EntityState.absent(current, entity)
                    : selection.parse(rows.get(0)));
  }

  @Override
  public CompletableFuture<Ledger> readLedger(EntityKey entity) {
    return reads
        .read(new LedgerRead(ledger, entity.row()), ledgerSize, entity.partition())
        .thenApply(LedgerFormat::parse);
  }

  private record LedgerRead(String table, Bytes row) implements PartitionReads.Form {
    @Override
    public Request kind() {
      return Request.READ_LEDGER;
    }

    @Override
    public Object statement() {
      return table;
    }

    @Override
    public String cql(String partitionTest, boolean several) {
      return "SELECT entity_partition, entry, value FROM "
          + table
          + " WHERE entity_partition"
          + partitionTest
          + " AND entity_row = ?";
    }

    @Override
    public List<ByteBuffer> values() {
      return List.of(row.buffer());
    }
  }

  @Override
  public CompletableFuture<EntityState> readEntity(
      EntityKey entity, Set<Column> columns, boolean timed) {
    return shape.following(current -> readEntity(current, entity, columns, timed));
  }

  private CompletableFuture<EntityState> readEntity(
      TableShape current, EntityKey entity, Set<Column> columns, boolean timed) {
    EntityRead read = entityRead(current, columns, timed);
    EntitySelection selection = read.selection;
    CompletableFuture<List<Row>> rows =
        selection.canGroup()
            ? reads.read(selection, read.size, entity.partition())
            : requests.read(
                Request.READ_ENTITY,
                selection.one(requests, entity.partition(), entity.values()),
                read.size,
                1);
    return rows.thenApply(
        found -> {
          Row row = Iterables.getFirst(found, null);
          return row == null ? EntityState.absent(current, entity) : selection.parse(row);
        });
  }

  private EntityRead entityRead(TableShape current, Set<Column> columns, boolean timed) {
    List<Object> key = List.of(current, columns, timed);
    EntityRead known = selections.getIfPresent(key);
    return known != null
        ? known
        : selections
            .asMap()
            .computeIfAbsent(
                key,
                unused ->
                    new EntityRead(
                        new EntitySelection(requests.session(), current, columns, timed),
                        new RowSize(RowSize.UNKNOWN_VALUES)));
  }

  @Override
  public int entitiesPerRead(Set<Column> columns) {
    return entityRead(shape.get(), columns, false).size.rowsPerRead();
  }

  @Override
  public int rowsPerRead(String table, Slice.Content content) {
    return rowSize(table, content).rowsPerRead();
  }

  private RowSize rowSize(String table, Slice.Content content) {
    // Every read asks, and the cache that shares the estimates is slow to look in.
    return sliceSizes
        .computeIfAbsent(table, unused -> new ConcurrentHashMap<>())
        .computeIfAbsent(
            content,
            unused ->
                requests.rowSize(
                    List.of(table, content),
                    content == Slice.Content.VALUES ? RowSize.UNKNOWN_VALUES : KEY_BYTES));
  }

  @Override
  public List<CompletableFuture<List<IndexRow>>> readSlices(List<Slice> slices) {
    if (!Iterables.any(slices, CqlStore::isCount)) {
      return readRows(slices);
    }
    Iterator<CompletableFuture<List<IndexRow>>> rows =
        readRows(slices.stream().filter(slice -> !isCount(slice)).toList()).iterator();
    return slices.stream()
        .map(slice -> isCount(slice) ? SliceCount.read(requests, slice) : rows.next())
        .toList();
  }

  private static boolean isCount(Slice slice) {
    return slice.content() == Slice.Content.COUNT;
  }

  private List<CompletableFuture<List<IndexRow>>> readRows(List<Slice> slices) {
    List<SliceRead> forms =
        List.copyOf(Lists.transform(slices, slice -> SliceRead.of(requests.keyspace(), slice)));
    List<CompletableFuture<List<Row>>> rows =
        reads.read(
            forms,
            Lists.transform(slices, slice -> rowSize(slice.table(), slice.content())),
            Lists.transform(slices, Slice::partition));
    List<CompletableFuture<List<IndexRow>>> results = new ArrayList<>(rows.size());
    for (int i = 0; i < rows.size(); i++) {
      results.add(rows.get(i).thenApply(forms.get(i)::parse));
    }
    return results;
  }

  @Override
  public CompletableFuture<Optional<Claim>> swapClaim(
      Bytes value, @Nullable Claim expected, @Nullable Claim replacement) {
    return claims.swap(value, expected, replacement);
  }

  @Override
  public CompletableFuture<Optional<Claim>> readClaim(Bytes value) {
    return claims.read(value);
  }
}
