package io.widerow.internal.engine;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.widerow.config.Options;
import io.widerow.config.WiderowListener.Operation;
import io.widerow.error.InvalidInputException;
import io.widerow.error.RequestFailedException;
import io.widerow.error.WriteFailedException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.InFlightTracker;
import io.widerow.internal.async.Operations;
import io.widerow.internal.catalog.Lease;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.TtlLimit;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.Precondition;
import io.widerow.internal.entity.ShapeSource;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.entity.WriteResult;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.maintenance.TableMaintenance;
import io.widerow.internal.read.Finder;
import io.widerow.internal.write.Timestamps;
import io.widerow.internal.write.Writer;
import io.widerow.internal.write.shared.Write;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The reads and writes of one open entity table, in the library's own types. */
public final class Engine implements QuerySource {
  private final ShapeSource shape;
  private final Options options;
  private final Operations operations;
  private final LongSupplier timestamps;
  private final Requests requests;
  private final TtlLimit ttlLimit;
  private final Lease lease;
  private final Writer writer;
  private final OutdatedUniqueCheck outdatedUnique;
  private final Finder finder;
  private final TableMaintenance maintenance;
  private final Shutdown shutdown;
  private final InFlightTracker checkedWrites = new InFlightTracker();
  private final InFlightTracker bulkWrites = new InFlightTracker();

  Engine(
      ShapeSource shape,
      Options options,
      Operations operations,
      LongSupplier timestamps,
      Requests requests,
      Lease lease,
      Writer writer,
      OutdatedUniqueCheck outdatedUnique,
      Finder finder,
      TableMaintenance maintenance,
      Shutdown shutdown) {
    this.shape = shape;
    this.options = options;
    this.operations = operations;
    this.timestamps = timestamps;
    this.requests = requests;
    this.ttlLimit = new TtlLimit(requests);
    this.lease = lease;
    this.writer = writer;
    this.outdatedUnique = outdatedUnique;
    this.finder = finder;
    this.maintenance = maintenance;
    this.shutdown = shutdown;
  }

  /**
   * Another handle on this engine's writer and lease, so that neither waits for the other as a
   * client of its own. Closing it leaves this one open. Blocks, to see the latest indexes.
   */
  public Engine lend() {
    Futures.await(lease::renew);
    Operations own = new Operations(shape().toString(), options, true);
    return new Engine(
        shape,
        options,
        own,
        timestamps,
        requests,
        lease,
        writer,
        outdatedUnique,
        finder,
        maintenance,
        new Shutdown(shape().toString(), requests.session(), own, null));
  }

  public CompletableFuture<Void> write(Change change, WriteSettings settings) {
    return write(settings.appliedTo(change), timestampFor(settings));
  }

  private CompletableFuture<Void> write(Change change, long timestamp) {
    return admit(List.of(change), timestamp, () -> writer.write(change, timestamp));
  }

  /** One write of a bulk load. */
  public CompletableFuture<?> load(Change change, WriteSettings settings) {
    Write write = Write.inBulk(settings.appliedTo(change), timestampFor(settings));
    return admit(write.changes(), write.timestamp(), () -> writer.write(write));
  }

  /** Writes the changes atomically, at one timestamp. */
  public CompletableFuture<Void> writeAll(List<Change> changes, WriteSettings settings) {
    operations.checkWritable();
    List<Change> sent = changes.stream().map(settings::appliedTo).toList();
    long timestamp = timestampFor(settings);
    return sent.isEmpty()
        ? Futures.done()
        : admit(sent, timestamp, () -> writer.writeAll(sent, timestamp));
  }

  public CompletableFuture<WriteResult> writeIf(
      Change change, Precondition condition, WriteSettings settings) {
    if (settings.timestamp() != null) {
      throw new InvalidInputException(
          "Cassandra chooses the timestamp of a conditional write; call it without withTimestamp");
    }
    long now = timestamps.getAsLong();
    return admit(
        List.of(change), now, () -> writer.writeIf(settings.appliedTo(change), condition, now));
  }

  /** A write of at least one change, which may have an entity statement of its own. */
  public CompletableFuture<WriteResult> write(Write write) {
    return admit(write.changes(), write.timestamp(), () -> writer.write(write));
  }

  /** Admits a write, which is reported as the operation of its first change. */
  private <T> CompletableFuture<T> admit(
      List<Change> changes, long timestamp, Supplier<CompletableFuture<T>> write) {
    Operation operation =
        switch (changes.get(0).kind()) {
          case SAVE -> Operation.SAVE;
          case UPDATE -> Operation.UPDATE;
          case DELETE -> Operation.DELETE;
        };
    long bytes = 0;
    for (Change change : changes) {
      bytes += change.bytes();
    }
    return operations.write(operation, bytes, () -> afterChecks(changes, timestamp, write));
  }

  /**
   * The two checks usually send nothing: one is for a unique index that awaits its upgrade, and one
   * for a TTL that ends after January 2038.
   */
  private <T> CompletableFuture<T> afterChecks(
      List<Change> changes, long timestamp, Supplier<CompletableFuture<T>> write) {
    int ttl = 0;
    for (Change change : changes) {
      ttl = Math.max(ttl, change.ttl());
    }
    CompletableFuture<Void> checked =
        ttlLimit.check(ttl).thenCompose(done -> outdatedUnique.check(changes));
    if (checked.isDone() && !checked.isCompletedExceptionally()) {
      return write.get();
    }
    CompletableFuture<T> written =
        checked
            .exceptionallyCompose(
                failure ->
                    failedFuture(
                        Futures.cause(failure) instanceof RequestFailedException cause
                            ? new WriteFailedException(false, timestamp, cause)
                            : failure))
            .thenCompose(done -> write.get());
    checkedWrites.add(written);
    return written;
  }

  /** Makes {@link #close} wait for a call that will start more writes. */
  public <T> CompletableFuture<T> inBulk(CompletableFuture<T> call) {
    bulkWrites.add(call);
    return call;
  }

  /** All deletes have one timestamp, as the one CQL statement would. Gives how many there were. */
  public CompletableFuture<Long> deleteRange(
      List<Object> keyPrefix, @Nullable Object from, @Nullable Object to, WriteSettings settings) {
    operations.checkWritable();
    long timestamp = timestampFor(settings);
    return inBulk(
        RangeDelete.run(
            requests,
            shape(),
            keyPrefix,
            from,
            to,
            timestamp,
            key -> write(Change.delete(key), timestamp)));
  }

  /** The next timestamp, or else the caller's, which is refused if too old or too far ahead. */
  public long timestampFor(WriteSettings settings) {
    return settings.timestamp() == null
        ? timestamps.getAsLong()
        : Timestamps.checked(settings.timestamp(), requests.environment().nowMicros(), shape());
  }

  public CompletableFuture<EntityState> get(EntityKey key, Set<Column> columns) {
    return operations.read(Operation.GET, () -> finder.store().readEntity(key, columns, false));
  }

  @Override
  public <T> CompletableFuture<T> query(Function<Finder, CompletableFuture<T>> step) {
    return operations.read(Operation.QUERY, () -> step.apply(finder));
  }

  /**
   * Runs {@code task} on the table's shape, and again if it failed on a column that was not known
   * yet.
   */
  public <T> CompletableFuture<T> following(Function<TableShape, CompletableFuture<T>> task) {
    return shape.following(task);
  }

  /** The table's indexes, as this client may rely on them now. */
  public CompletableFuture<IndexSet> view() {
    return lease.current();
  }

  public Requests requests() {
    return requests;
  }

  public TableMaintenance maintenance() {
    return maintenance;
  }

  public CompletableFuture<Void> flush() {
    return checkedWrites.whenFinished().thenCompose(done -> writer.flush());
  }

  public void close() {
    shutdown.run(bulkWrites.whenFinished(), this::flush);
  }

  @Override
  public TableShape shape() {
    return shape.get();
  }

  @Override
  public int scanBudget() {
    return options.scanBudget();
  }
}
