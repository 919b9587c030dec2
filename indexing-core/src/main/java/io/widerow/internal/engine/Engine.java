package io.widerow.internal.engine;

import io.widerow.config.Options;
import io.widerow.config.WiderowListener.Operation;
import io.widerow.internal.async.Operations;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.TtlLimit;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.EntityState;
import io.widerow.internal.entity.ShapeSource;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.maintenance.TableMaintenance;
import io.widerow.internal.read.Finder;
import io.widerow.internal.write.Timestamps;
import io.widerow.internal.write.Writer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The reads and writes of one open entity table, in the library's own types. */
public final class Engine implements QuerySource {
  private final ShapeSource shape;
  private final Options options;
  private final Operations operations;
  private final LongSupplier timestamps;
  private final Requests requests;
  private final TtlLimit ttlLimit;
  private final Writer writer;
  private final OutdatedUniqueCheck outdatedUnique;
  private final Finder finder;
  private final TableMaintenance maintenance;
  private final Shutdown shutdown;

  Engine(
      ShapeSource shape,
      Options options,
      Operations operations,
      LongSupplier timestamps,
      Requests requests,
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
    this.writer = writer;
    this.outdatedUnique = outdatedUnique;
    this.finder = finder;
    this.maintenance = maintenance;
    this.shutdown = shutdown;
  }

  public CompletableFuture<Void> write(Change change, WriteSettings settings) {
    return write(settings.ttl() == null ? change.withDefaultTtl() : change, timestampFor(settings));
  }

  /**
   * Admits a write and hands it to the {@link Writer}. The two checks on the way usually send
   * nothing: one is for a unique index that awaits its upgrade, and one for a TTL that ends after
   * January 2038.
   */
  private CompletableFuture<Void> write(Change change, long timestamp) {
    Operation operation =
        switch (change.kind()) {
          case SAVE -> Operation.SAVE;
          case UPDATE -> Operation.UPDATE;
          case DELETE -> Operation.DELETE;
        };
    return operations.write(
        operation,
        change.bytes(),
        () ->
            outdatedUnique.before(
                List.of(change),
                timestamp,
                () -> ttlLimit.checking(change.ttl(), () -> writer.write(change, timestamp))));
  }

  /** All deletes have one timestamp, as the one CQL statement would. Gives how many there were. */
  public CompletableFuture<Long> deleteRange(
      List<Object> keyPrefix, @Nullable Object from, @Nullable Object to, WriteSettings settings) {
    operations.checkWritable();
    long timestamp = timestampFor(settings);
    return RangeDelete.run(
        requests,
        shape(),
        keyPrefix,
        from,
        to,
        timestamp,
        key -> write(Change.delete(key), timestamp));
  }

  private long timestampFor(WriteSettings settings) {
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

  /** As {@link ShapeSource#following}. */
  public <T> CompletableFuture<T> following(Function<TableShape, CompletableFuture<T>> task) {
    return shape.following(task);
  }

  public TableMaintenance maintenance() {
    return maintenance;
  }

  public CompletableFuture<Void> flush() {
    return outdatedUnique.flush();
  }

  public void close() {
    shutdown.run(this::flush);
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
