package io.widerow.internal.catalog;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.google.common.base.Throwables;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.Limiter;
import io.widerow.internal.cql.SchemaFacts;
import io.widerow.internal.cql.SchemaReader;
import io.widerow.internal.cql.Shapes;
import io.widerow.internal.entity.ShapeSource;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.entity.Values;
import java.time.Clock;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Follows the schema of one entity table. Columns, types and options come from the driver's
 * metadata as soon as that changes; {@link #refresh} adds what only the system tables tell.
 */
public final class LiveShape implements ShapeSource {
  private final CqlSession session;
  private final SchemaReader reader;
  private final Limiter oneRefresh = new Limiter(1, Integer.MAX_VALUE);
  private TableMetadata metadata;
  private SchemaFacts facts = SchemaFacts.UNREAD;
  private volatile TableShape shape;
  private volatile @Nullable Object shapeStamp;
  private CompletableFuture<?> catchingUp = Futures.done();
  private @Nullable UUID reloadedVersion;

  public LiveShape(CqlSession session, TableMetadata metadata) {
    this.session = session;
    this.metadata = metadata;
    shape = Shapes.of(metadata, new Values(session.getContext().getCodecRegistry()), null);
    reader = new SchemaReader(session, Environment.system(Clock.systemUTC()), shape.keyspace());
  }

  /** The last known shape, if the table has been dropped. */
  @Override
  public TableShape get() {
    return isCurrent(shapeStamp) ? shape : update(null, stamp()).shape();
  }

  /** The driver replaces this object whenever it fetches the schema, and at no other time. */
  private Object stamp() {
    return session.getMetadata().getKeyspaces();
  }

  /** Whether the driver has heard of no change since it gave this {@link Schema#stamp}. */
  @SuppressWarnings("ReferenceEquality") // Equal metadata can hide a mask or a column added again.
  boolean isCurrent(@Nullable Object stamp) {
    return stamp == stamp();
  }

  /** The schema as the driver's metadata has it, with facts that are no older than this call. */
  CompletableFuture<Schema> refresh() {
    return oneRefresh.run(
        () -> {
          Object stamp = stamp();
          return reader.read(facts()).thenApply(latest -> update(latest, stamp));
        });
  }

  /** The schema that every node has. It costs a fetch of all the driver's metadata. */
  CompletableFuture<Schema> reload() {
    return reader.reloadMetadata().thenCompose(done -> refresh());
  }

  CompletableFuture<Long> serverTime() {
    return reader.serverTime();
  }

  private synchronized SchemaFacts facts() {
    return facts;
  }

  private synchronized Schema update(@Nullable SchemaFacts newer, Object stamp) {
    facts = newer == null ? facts : newer;
    var keyspaces = session.getMetadata().getKeyspaces();
    var keyspace = keyspaces.get(CqlIdentifier.fromInternal(shape.keyspace()));
    TableMetadata latest =
        keyspace == null ? metadata : keyspace.getTable(metadata.getName()).orElse(metadata);
    boolean sameTable = latest.getId().equals(metadata.getId());
    TableShape updated =
        Shapes.of(latest, shape.values(), sameTable ? shape : null)
            .withMasks(facts.masked().get(shape.table()));
    if (!sameTable || !updated.describesSameAs(shape)) {
      shape = updated;
    }
    metadata = latest;
    shapeStamp = keyspaces;
    return new Schema(shape, keyspace, facts, stamp);
  }

  @Override
  public <T> CompletableFuture<T> following(Function<TableShape, CompletableFuture<T>> task) {
    TableShape used = get();
    return Futures.call(() -> task.apply(used))
        .exceptionallyCompose(
            failure ->
                !namesUnknownColumn(Futures.cause(failure))
                    ? failedFuture(failure)
                    : catchUp()
                        .handle((done, alsoFailed) -> get().equals(used))
                        .thenCompose(same -> same ? failedFuture(failure) : following(task)));
  }

  private static boolean namesUnknownColumn(Throwable failure) {
    Throwable root = Throwables.getRootCause(failure);
    return (root instanceof InvalidQueryException || failure instanceof InvalidInputException)
        && String.valueOf(root.getMessage())
            .matches("(?s).*(Undefined column name|has no column|has no field).*");
  }

  /** Reloads once for each version of the schema, so that bad input costs one small request. */
  private synchronized CompletableFuture<?> catchUp() {
    if (catchingUp.isDone()) {
      catchingUp = refresh().thenCompose(schema -> reloadUnlessAt(schema.facts().version()));
    }
    return catchingUp;
  }

  private synchronized CompletableFuture<Void> reloadUnlessAt(@Nullable UUID version) {
    return Objects.equals(version, reloadedVersion)
        ? completedFuture(null)
        : reload().thenRun(() -> noteReloaded(version));
  }

  private synchronized void noteReloaded(@Nullable UUID version) {
    reloadedVersion = version;
  }
}
