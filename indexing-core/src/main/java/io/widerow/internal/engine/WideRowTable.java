package io.widerow.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.widerow.config.Options;
import io.widerow.config.WiderowListener.Operation;
import io.widerow.error.InvalidInputException;
import io.widerow.error.RequestFailedException;
import io.widerow.error.WriteFailedException;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.index.Layout;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.Limiter;
import io.widerow.internal.async.Operations;
import io.widerow.internal.catalog.Listing;
import io.widerow.internal.catalog.WideRowCatalog;
import io.widerow.internal.cql.HelperTable;
import io.widerow.internal.cql.TtlLimit;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.entity.Values;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.index.RowId;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.read.Finder;
import io.widerow.internal.read.StaleRows;
import io.widerow.internal.store.IndexRow;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.RetryingStore;
import io.widerow.internal.store.Slice;
import io.widerow.internal.store.Store;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An index table used directly. Its rows are the data, with no entity behind them, so each is
 * written confirmed and needs no ledger. Keys, layouts and scans are those of any index.
 */
public final class WideRowTable implements QuerySource {
  public static final String ROW = "row";
  public static final String MEMBER = "member";
  public static final String VALUE = "value";

  private final TableShape shape;
  private final int scanBudget;
  private final LongSupplier timestamps;
  private final Store store;
  private final BoundIndex index;
  private final Finder finder;
  private final Operations operations;
  private final Limiter writes;
  private final TtlLimit ttlLimit;

  /** Creates or validates the table. Blocks. */
  public WideRowTable(
      CqlSession session,
      Options options,
      LongSupplier timestamps,
      String keyspace,
      String table,
      DataType member,
      DataType value,
      Layout layout) {
    this.scanBudget = options.scanBudget();
    this.timestamps = timestamps;
    List<Column> columns =
        List.of(
            new Column(ROW, DataTypes.TEXT, Column.Kind.PARTITION_KEY, 0),
            new Column(MEMBER, member, Column.Kind.CLUSTERING, 1),
            new Column(VALUE, value, Column.Kind.REGULAR, 2));
    shape =
        new TableShape(
            keyspace,
            table,
            columns,
            HelperTable.DEFAULT_GC_GRACE_SECONDS,
            0,
            new Values(session.getContext().getCodecRegistry()));
    TableWiring wiring = new TableWiring(session, options, () -> shape, false);
    Index definition =
        Index.named("wide_rows")
            .partitionBy(ROW)
            .orderBy(MEMBER)
            .layout(layout)
            .coveringAll()
            .build();
    index = new BoundIndex(shape, 0, table, definition, IndexState.READY, List.of(MEMBER, VALUE));
    Listing listing =
        WideRowCatalog.open(wiring.requests, wiring.ddl, index, options.replacesConsistency());
    store = wiring.storeAt(wiring.levelsOf(listing));
    CompletableFuture<IndexSet> fixed =
        completedFuture(new IndexSet(shape, List.of(index), listing.cursorKeys(), 0));
    finder = new Finder(store, () -> fixed, StaleRows.IGNORED, wiring.options.listener());
    operations = new Operations(shape.toString(), wiring.options, true);
    ttlLimit = new TtlLimit(wiring.requests);
    writes = new Limiter(options.maxUnsweptWrites(), options.maxWaitingOperations());
  }

  @Override
  public TableShape shape() {
    return shape;
  }

  @Override
  public int scanBudget() {
    return scanBudget;
  }

  public Set<Column> storedColumns() {
    return index.covered();
  }

  @Override
  public <T> CompletableFuture<T> query(Function<Finder, CompletableFuture<T>> step) {
    return operations.read(Operation.QUERY, () -> step.apply(finder));
  }

  /** In a bucketed layout the directory entry goes first, so that no row is ever out of reach. */
  public CompletableFuture<Void> put(String row, Object member, @Nullable Object value, int ttl) {
    Cells cells = cells(row, member);
    Column column = shape.column(VALUE);
    Change.Edit edit = Change.Edit.set(column, shape.encode(column, value));
    Bytes key = keyOf(cells);
    long timestamp = timestamps.getAsLong();
    Change change = new Change(Change.Kind.SAVE, cells.key(shape), List.of(edit), ttl);
    Cells stored = change.applyTo(new EntityState(true, cells, Map.of()), shape, timestamp).cells();
    return write(
        Operation.SAVE,
        change.bytes(),
        ttl,
        timestamp,
        index.placement().isBucketed()
            ? List.of(new Mutation.PutRow(index.directoryRow(key), timestamp, 0))
            : List.of(),
        new Mutation.ConfirmRow(rowOf(key), timestamp, index.pack(stored), ttl));
  }

  public CompletableFuture<Void> remove(String row, Object member) {
    long timestamp = timestamps.getAsLong();
    return write(
        Operation.DELETE,
        0,
        0,
        timestamp,
        List.of(),
        new Mutation.DeleteRow(rowOf(keyOf(cells(row, member))), timestamp));
  }

  public CompletableFuture<Optional<Cells>> get(String row, Object member) {
    Slice slice = Slice.of(rowOf(keyOf(cells(row, member))));
    return operations
        .read(Operation.GET, () -> store.readSlices(List.of(slice)).get(0))
        .thenApply(rows -> rows.stream().findFirst().map(IndexRow::confirmed).map(index::unpack));
  }

  private CompletableFuture<Void> write(
      Operation operation,
      long bytes,
      int ttl,
      long timestamp,
      List<Mutation> before,
      Mutation mutation) {
    Supplier<CompletableFuture<Void>> send =
        () ->
            store
                .write(before)
                .thenCompose(done -> store.write(List.of(mutation)))
                .exceptionallyCompose(
                    failure ->
                        failedFuture(
                            new WriteFailedException(
                                RetryingStore.has(
                                    failure, RequestFailedException.Reason.UNKNOWN_OUTCOME),
                                timestamp,
                                Futures.cause(failure))));
    return operations.write(
        operation,
        bytes,
        () -> ttlLimit.check(ttl).thenCompose(done -> writes.run(1 + bytes / 4096, send)));
  }

  private Cells cells(String row, Object member) {
    return Cells.of(shape, shape.key(row, member));
  }

  private Bytes keyOf(Cells cells) {
    Bytes key = cells.key(shape).encoded();
    if (key.length() > BoundIndex.MAX_ROW_KEY_BYTES) {
      throw new InvalidInputException(
          "A row's name and a member may take " + BoundIndex.MAX_ROW_KEY_BYTES + " bytes together");
    }
    return key;
  }

  private RowId rowOf(Bytes key) {
    return new RowId(index.table(), index.placement().partitionOf(key, key), key);
  }
}
