package io.widerow.internal.engine;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.google.common.collect.Maps;
import io.widerow.config.Options;
import io.widerow.config.WiderowListener;
import io.widerow.config.WiderowListener.Operation;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.Limiter;
import io.widerow.internal.catalog.Catalog;
import io.widerow.internal.catalog.IndexEntry;
import io.widerow.internal.catalog.Lease;
import io.widerow.internal.catalog.LiveShape;
import io.widerow.internal.cql.CqlStore;
import io.widerow.internal.cql.Ddl;
import io.widerow.internal.cql.Partitions;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.Shapes;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.read.Finder;
import io.widerow.internal.store.RetryingStore;
import io.widerow.internal.write.Timestamps;
import io.widerow.internal.write.WriteContext;
import io.widerow.internal.write.Writer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** One open entity table: its catalog, lease, write path and read path, wired together. */
public final class Engine implements QuerySource {
  private static final int MAX_READS = 1024;

  private final Options options;
  private final LiveShape shape;
  private final Requests requests;
  private final Ddl ddl;
  private final Catalog catalog;
  private final Lease lease;
  private final WriteContext context;
  private final Timestamps timestamps;
  private final Writer writer;
  private final Limiter reads;
  private final Finder finder;
  private final boolean writable;
  private volatile boolean closed;

  /** The parts that exist before anything is created or leased. */
  public static final class Unopened {
    private final Options options;
    private final LiveShape shape;
    private final Requests requests;
    private final Ddl ddl;
    private final Catalog catalog;

    public Unopened(CqlSession session, Options options, String keyspace, String table) {
      this.options = options;
      TableMetadata metadata = Shapes.find(session, keyspace, table);
      Environment environment = Environment.system(options.clock());
      shape = new LiveShape(session, metadata);
      requests = new Requests(session, shape.get(), options, environment);
      ddl = new Ddl(session, environment, shape.get().keyspace(), options.createsTables());
      catalog = new Catalog(requests, ddl, shape, metadata.getId().orElse(null));
    }

    public TableShape shape() {
      return shape.get();
    }

    public List<String> schemaCql(List<Index> indexes) {
      return catalog.schemaCql(indexes);
    }

    /** Creates nothing and takes no lease. */
    public Engine openReadOnly(Timestamps timestamps) {
      Engine engine = new Engine(this, 0, timestamps, false);
      Futures.await(engine.lease::start);
      return engine;
    }

    /** Blocks until the helper tables exist and the indexes are in the catalog. */
    public Engine open(List<Index> indexes, Timestamps timestamps) {
      Catalog.Listing listing = catalog.declare(indexes);
      Engine engine = new Engine(this, listing.revision(), timestamps, true);
      try {
        Futures.await(engine.lease::start);
        engine.readyIfEmpty(
            listing.entries().stream()
                .filter(
                    entry -> indexes.stream().anyMatch(index -> index.name().equals(entry.name())))
                .toList());
        return engine;
      } catch (RuntimeException e) {
        engine.close();
        throw e;
      }
    }
  }

  private Engine(Unopened parts, long revision, Timestamps timestamps, boolean writable) {
    this.writable = writable;
    options = parts.options;
    shape = parts.shape;
    requests = parts.requests;
    ddl = parts.ddl;
    catalog = parts.catalog;
    this.timestamps = timestamps;
    lease = new Lease(requests, catalog, shape, options.lease(), revision, writable);
    context =
        new WriteContext(
            new RetryingStore(new CqlStore(requests, shape), requests.environment()),
            requests.environment(),
            options);
    writer = new Writer(context, lease);
    finder =
        writable
            ? writer.finder()
            : new Finder(
                context.store(), lease, (index, entity, key, version) -> {}, options.listener());
    reads = new Limiter(MAX_READS, options.maxWaitingOperations());
  }

  /** An index of an empty table needs no build, once no client can write without knowing of it. */
  public void readyIfEmpty(List<IndexEntry> entries) {
    List<IndexEntry> waiting =
        entries.stream().filter(entry -> entry.state() == IndexState.WRITE_ONLY).toList();
    if (waiting.isEmpty()) {
      return;
    }
    if (isEmpty()) {
      awaitWriters(waiting.stream().mapToLong(IndexEntry::revision).max().orElseThrow());
      if (isEmpty()) {
        catalog.markReady(waiting.stream().map(IndexEntry::id).collect(toImmutableSet()));
      }
    }
    Futures.await(lease::renew);
  }

  private boolean isEmpty() {
    return Futures.await(() -> Partitions.isTableEmpty(requests, shape()));
  }

  /** Blocks until every client, this one too, writes by a view of at least {@code revision}. */
  public void awaitWriters(long revision) {
    Futures.await(
        () ->
            lease
                .renew()
                .thenCompose(
                    view -> Futures.all(List.of(writer.flush(), lease.outlastOthers(revision)))));
  }

  public long timestampFor(WriteSettings settings) {
    return settings.timestamp() == null
        ? timestamps.next()
        : timestamps.checked(settings.timestamp(), shape());
  }

  public CompletableFuture<Void> write(Change change, WriteSettings settings) {
    return write(change, timestampFor(settings));
  }

  CompletableFuture<Void> write(Change change, long timestamp) {
    Operation operation =
        switch (change.kind()) {
          case SAVE -> Operation.SAVE;
          case UPDATE -> Operation.UPDATE;
          case DELETE -> Operation.DELETE;
        };
    return observed(
        operation,
        () -> {
          checkWritable();
          return writer.write(change, timestamp);
        });
  }

  /** Brings every index in line with the entity as it is. */
  public CompletableFuture<Void> reindex(EntityKey key) {
    checkWritable();
    return reads.run(
        () ->
            lease
                .current()
                .thenCompose(
                    view ->
                        writer.repairer().repair(key, Maps.toMap(view.all(), index -> List.of()))));
  }

  public void checkWritable() {
    checkState(!closed, "%s has been closed", shape());
    checkState(writable, "%s was opened read-only", shape());
  }

  public CompletableFuture<EntityState> get(EntityKey key, Set<Column> columns) {
    return observed(
        Operation.GET, () -> reads.run(() -> context.store().readEntity(key, columns, false)));
  }

  @Override
  public <T> CompletableFuture<T> query(Function<Finder, CompletableFuture<T>> step) {
    return observed(Operation.QUERY, () -> reads.run(() -> step.apply(finder)));
  }

  private <T> CompletableFuture<T> observed(
      Operation operation, Supplier<CompletableFuture<T>> task) {
    if (closed) {
      return failedFuture(new IllegalStateException(shape() + " has been closed"));
    } else if (options.listener().equals(WiderowListener.NONE)) {
      return Futures.call(task);
    }
    long start = System.nanoTime();
    return Futures.call(task)
        .whenComplete(
            (value, failure) ->
                options
                    .listener()
                    .onOperation(
                        shape().toString(), operation, System.nanoTime() - start, failure == null));
  }

  /** Refuses new operations, waits for the background work, and gives up the lease. */
  public void close() {
    closed = true;
    Futures.await(() -> writer.flush().thenCompose(done -> lease.release()));
  }

  @Override
  public TableShape shape() {
    return shape.get();
  }

  public LiveShape liveShape() {
    return shape;
  }

  @Override
  public Options options() {
    return options;
  }

  public Requests requests() {
    return requests;
  }

  public Ddl ddl() {
    return ddl;
  }

  public Catalog catalog() {
    return catalog;
  }

  public Lease lease() {
    return lease;
  }

  public WriteContext context() {
    return context;
  }

  public Finder finder() {
    return finder;
  }

  public Writer writer() {
    return writer;
  }
}
