package io.widerow.internal.cql;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.widerow.config.WiderowListener.Request;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Claim;
import io.widerow.internal.store.IndexRow;
import io.widerow.internal.store.Ledger;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.Slice;
import io.widerow.internal.store.Store;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The {@link Store} on Cassandra. */
public final class CqlStore implements Store {
  private static final int MAX_SELECTIONS = 1024;

  private final Requests requests;
  private final Supplier<TableShape> shape;
  private final String ledger;
  private final Writes writes;
  private final PartitionReads reads;
  private final Claims claims;
  private final Map<List<Object>, EntitySelection> selections = new ConcurrentHashMap<>();

  /** {@code shape} may gain columns over time. */
  public CqlStore(Requests requests, Supplier<TableShape> shape) {
    this.requests = requests;
    this.shape = shape;
    ledger = requests.qualified(HelperTable.ledger(shape.get().table()).name());
    writes = new Writes(requests, shape.get());
    reads = new PartitionReads(requests);
    claims = new Claims(requests, HelperTable.claims(shape.get().table()).name());
  }

  @Override
  public CompletableFuture<Void> write(List<Mutation> mutations) {
    return writes.write(mutations);
  }

  @Override
  public CompletableFuture<Ledger> readLedger(EntityKey entity) {
    return reads
        .read(new LedgerRead(ledger, entity.row()), entity.partition())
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
    TableShape current = shape.get();
    if (selections.size() >= MAX_SELECTIONS) {
      selections.clear();
    }
    EntitySelection selection =
        selections.computeIfAbsent(
            List.of(current, columns, timed),
            key -> new EntitySelection(requests.session(), current, columns, timed));
    CompletableFuture<? extends Iterable<Row>> rows =
        selection.canGroup()
            ? reads.read(selection, entity.partition())
            : requests
                .read(
                    Request.READ_ENTITY,
                    selection.one(requests, entity.partition(), entity.values()))
                .thenApply(AsyncResultSet::currentPage);
    return rows.thenApply(
        found -> {
          Row row = Iterables.getFirst(found, null);
          return row == null ? EntityState.absent(current, entity) : selection.parse(row);
        });
  }

  @Override
  public List<CompletableFuture<List<IndexRow>>> readSlices(List<Slice> slices) {
    return List.copyOf(
        Lists.transform(
            reads.read(
                Lists.transform(slices, slice -> SliceRead.of(requests.keyspace(), slice)),
                Lists.transform(slices, Slice::partition)),
            rows -> rows.thenApply(SliceRead::parse)));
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
