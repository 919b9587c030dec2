package io.widerow.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.widerow.config.Options;
import io.widerow.error.InvalidInputException;
import io.widerow.error.RequestFailedException;
import io.widerow.error.WriteFailedException;
import io.widerow.index.Index;
import io.widerow.index.Layout;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.Limiter;
import io.widerow.internal.catalog.WideRowCatalog;
import io.widerow.internal.cql.CqlStore;
import io.widerow.internal.cql.Ddl;
import io.widerow.internal.cql.HelperTable;
import io.widerow.internal.cql.Requests;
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
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.RetryingStore;
import io.widerow.internal.store.Slice;
import io.widerow.internal.write.Timestamps;
import io.widerow.internal.write.WriteContext;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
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
  private final Options options;
  private final Timestamps timestamps;
  private final WriteContext context;
  private final BoundIndex index;
  private final Finder finder;
  private final Limiter operations;

  /** Creates or validates the table. Blocks. */
  public WideRowTable(
      CqlSession session,
      Options options,
      Timestamps timestamps,
      String keyspace,
      String table,
      DataType member,
      DataType value,
      Layout layout) {
    this.options = options;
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
    Environment environment = Environment.system(options.clock());
    Requests requests = new Requests(session, shape, options, environment);
    Index definition =
        Index.named("wide_rows")
            .partitionBy(ROW)
            .orderBy(MEMBER)
            .layout(layout)
            .coveringAll()
            .build();
    index =
        WideRowCatalog.open(
            requests,
            new Ddl(session, environment, keyspace, options.createsTables()),
            shape,
            definition,
            List.of(MEMBER, VALUE));
    context =
        new WriteContext(
            new RetryingStore(new CqlStore(requests, () -> shape), environment),
            environment,
            options);
    CompletableFuture<IndexSet> fixed = completedFuture(new IndexSet(shape, List.of(index), 0));
    finder =
        new Finder(
            context.store(), () -> fixed, (stale, entity, key, version) -> {}, options.listener());
    operations = new Limiter(options.maxUnsweptWrites(), options.maxWaitingOperations());
  }

  @Override
  public TableShape shape() {
    return shape;
  }

  @Override
  public Options options() {
    return options;
  }

  public Set<Column> storedColumns() {
    return index.covered();
  }

  @Override
  public <T> CompletableFuture<T> query(Function<Finder, CompletableFuture<T>> step) {
    return operations.run(() -> step.apply(finder));
  }

  /** In a bucketed layout the directory entry goes first, so that no row is ever out of reach. */
  public CompletableFuture<Void> put(String row, Object member, @Nullable Object value, int ttl) {
    Cells cells = cells(row, member);
    Column column = shape.column(VALUE);
    Change.Edit edit = Change.Edit.set(column, shape.encode(column, value));
    Bytes key = keyOf(cells);
    long timestamp = timestamps.next();
    Cells stored =
        new Change(Change.Kind.SAVE, cells.key(shape), List.of(edit), ttl)
            .applyTo(new EntityState(true, cells, Map.of()), shape, timestamp)
            .cells();
    return write(
        timestamp,
        index.placement().isBucketed()
            ? List.of(new Mutation.PutRow(index.directoryRow(key), timestamp, 0))
            : List.of(),
        new Mutation.ConfirmRow(rowOf(key), timestamp, index.pack(stored), ttl));
  }

  public CompletableFuture<Void> remove(String row, Object member) {
    long timestamp = timestamps.next();
    return write(
        timestamp, List.of(), new Mutation.DeleteRow(rowOf(keyOf(cells(row, member))), timestamp));
  }

  public CompletableFuture<Boolean> contains(String row, Object member) {
    Slice slice = Slice.of(rowOf(keyOf(cells(row, member))));
    return operations
        .run(() -> context.store().readSlices(List.of(slice)).get(0))
        .thenApply(rows -> !rows.isEmpty());
  }

  private CompletableFuture<Void> write(long timestamp, List<Mutation> before, Mutation mutation) {
    return operations.run(
        () ->
            context
                .store()
                .write(before)
                .thenCompose(done -> context.store().write(List.of(mutation)))
                .exceptionallyCompose(
                    failure ->
                        failedFuture(
                            new WriteFailedException(
                                RetryingStore.has(
                                    failure, RequestFailedException.Reason.UNKNOWN_OUTCOME),
                                timestamp,
                                Futures.cause(failure)))));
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
