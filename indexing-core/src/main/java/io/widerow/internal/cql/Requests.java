package io.widerow.internal.cql;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.config.DriverExecutionProfile;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchStatementBuilder;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BoundStatementBuilder;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.cql.StatementBuilder;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.TokenMap;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.MapMaker;
import io.widerow.config.Options;
import io.widerow.config.WiderowListener;
import io.widerow.config.WiderowListener.Request;
import io.widerow.error.RequestFailedException;
import io.widerow.error.SchemaException;
import io.widerow.internal.async.BatchScope;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.Limiter;
import io.widerow.internal.entity.Names;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.RetryingStore;
import io.widerow.internal.store.Store;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends the statements of one entity table: prepared, token-aware, bounded and counted. */
public final class Requests {
  private static final int MAX_PREPARED = 4096;
  // With the size of a read, this bounds the memory that large responses take at both ends.
  private static final int MAX_LARGE_READS = 8;
  // A session's connections are shared, so its limit is too.
  private static final ConcurrentMap<CqlSession, Limiter> LIMITERS =
      new MapMaker().weakKeys().makeMap();

  private final CqlSession session;
  private final CqlIdentifier keyspace;
  private final String table;
  private final Environment environment;
  private final WiderowListener listener;
  private final DriverExecutionProfile readProfile;
  private final DriverExecutionProfile writeProfile;
  private final ConsistencyLevels levels;
  private final Map<ConsistencyLevels, Requests> atOtherLevels = new ConcurrentHashMap<>();
  private final Limiter limiter;
  private final Limiter largeReads = new Limiter(MAX_LARGE_READS, Integer.MAX_VALUE);
  private final RequestFailures failures;
  private final EntityResults entityResults;
  private final Cache<Object, CompletableFuture<PreparedStatement>> prepared =
      CacheBuilder.newBuilder().maximumSize(MAX_PREPARED).build();
  private final Cache<Object, RowSize> rowSizes =
      CacheBuilder.newBuilder().maximumSize(MAX_PREPARED).build();

  public Requests(CqlSession session, TableShape shape, Options options, Environment environment) {
    this.session = session;
    this.keyspace = CqlIdentifier.fromInternal(shape.keyspace());
    this.table = shape.toString();
    this.environment = environment;
    failures = new RequestFailures(table);
    entityResults = new EntityResults();
    listener = options.listener();
    readProfile = profile(options.readProfile());
    writeProfile = profile(options.writeProfile());
    levels = ConsistencyLevels.choose(readProfile, writeProfile, replication());
    limiter =
        LIMITERS.computeIfAbsent(
            session, unused -> new Limiter(options.maxRequestsInFlight(), Integer.MAX_VALUE));
  }

  private Requests(Requests base, ConsistencyLevels levels) {
    session = base.session;
    keyspace = base.keyspace;
    table = base.table;
    environment = base.environment;
    failures = base.failures;
    entityResults = base.entityResults;
    listener = base.listener;
    readProfile = base.readProfile;
    writeProfile = base.writeProfile;
    limiter = base.limiter;
    this.levels = levels;
  }

  /** The same table's requests at other levels than those of the execution profiles. */
  public Requests at(ConsistencyLevels other) {
    return other.equals(levels)
        ? this
        : atOtherLevels.computeIfAbsent(other, unused -> new Requests(this, other));
  }

  public ConsistencyLevels levels() {
    return levels;
  }

  private DriverExecutionProfile profile(Optional<String> name) {
    DriverExecutionProfile profile =
        session
            .getContext()
            .getConfig()
            .getProfiles()
            .get(name.orElse(DriverExecutionProfile.DEFAULT_NAME));
    if (profile == null) {
      throw new SchemaException("The session has no execution profile " + name.orElse(""));
    }
    return profile;
  }

  public Replication replication() {
    return Replication.of(session, keyspace.asInternal());
  }

  public EntityResults entityResults() {
    return entityResults;
  }

  public CqlSession session() {
    return session;
  }

  public Environment environment() {
    return environment;
  }

  public String keyspace() {
    return keyspace.asInternal();
  }

  /** The quoted name of a table in this keyspace. */
  public String qualified(String name) {
    return Names.qualified(keyspace(), name);
  }

  ReplicaGroups replicaGroups() {
    return new ReplicaGroups(
        this::replicas, () -> session.getMetadata().getNodes().size(), environment);
  }

  /** The nodes that store a partition; empty if the driver does not know. */
  private Set<Node> replicas(Bytes partition) {
    Optional<TokenMap> tokens = session.getMetadata().getTokenMap();
    return tokens.isPresent() ? tokens.get().getReplicas(keyspace, partition.buffer()) : Set.of();
  }

  /** Builds the CQL only the first time that {@code key} is seen. */
  CompletableFuture<PreparedStatement> prepare(Object key, Supplier<String> cql) {
    CompletableFuture<PreparedStatement> statement = prepared.getIfPresent(key);
    if (statement == null || statement.isCompletedExceptionally()) {
      statement =
          Futures.call(
                  () ->
                      session
                          .prepareAsync(
                              SimpleStatement.newInstance(cql.get())
                                  .setExecutionProfile(readProfile))
                          .toCompletableFuture())
              .exceptionallyCompose(
                  failure ->
                      failedFuture(failures.ofPrepare(Futures.cause(failure), session.isClosed())));
      prepared.put(key, statement);
    }
    return statement;
  }

  /** The estimate for the reads that {@code key} stands for, which starts at {@code guess}. */
  RowSize rowSize(Object key, int guess) {
    RowSize known = rowSizes.getIfPresent(key);
    return known != null ? known : rowSizes.asMap().computeIfAbsent(key, k -> new RowSize(guess));
  }

  /**
   * All the rows of a read. It asks for one page, so that the coordinator reads the partitions of
   * an IN together, but a server may cut pages short, even to no rows.
   */
  CompletableFuture<List<Row>> read(Request kind, Call call) {
    return read(kind, call, Integer.MAX_VALUE);
  }

  /** For an aggregate, the page size is how many rows the coordinator holds at a time. */
  CompletableFuture<List<Row>> read(Request kind, Call call, int pageSize) {
    return read(kind, call, pageSize, () -> {});
  }

  private CompletableFuture<List<Row>> read(
      Request kind, Call call, int pageSize, Runnable onTombstones) {
    List<Row> rows = new ArrayList<>();
    return followPages(
            position ->
                readPage(kind, call, pageSize, position)
                    .whenComplete(
                        (page, failure) -> {
                          if (hasMetTombstones(page, failure)) {
                            onTombstones.run();
                          }
                        }),
            page -> completedFuture(rows.addAll(page)))
        .thenApply(done -> rows);
  }

  private static boolean hasMetTombstones(AsyncResultSet page, @Nullable Throwable failure) {
    return failure != null
        ? RetryingStore.has(failure, RequestFailedException.Reason.TOO_MANY_TOMBSTONES)
        : Iterables.any(
            page.getExecutionInfo().getWarnings(), warning -> warning.contains("tombstone"));
  }

  /** A read of at most {@code rows} rows, which updates {@code size}. Large ones take turns. */
  CompletableFuture<List<Row>> read(Request kind, Call call, RowSize size, long rows) {
    return read(kind, call, size, rows, () -> {});
  }

  /** The same, which runs {@code onTombstones} if the server warns of them or fails for them. */
  CompletableFuture<List<Row>> read(
      Request kind, Call call, RowSize size, long rows, Runnable onTombstones) {
    return (size.isLarge(rows)
            ? largeReads.run(() -> read(kind, call, Integer.MAX_VALUE, onTombstones))
            : read(kind, call, Integer.MAX_VALUE, onTombstones))
        .thenApply(
            found -> {
              size.observe(found);
              return found;
            });
  }

  /**
   * Reads a scan a page at a time, retrying each, and waits for {@code action} between pages. A
   * page has fewer than {@code pageSize} rows if they are large, or until their size is known.
   */
  CompletableFuture<Void> forEachPage(
      Call call, int pageSize, Function<List<Row>, CompletableFuture<?>> action) {
    // Several ranges are scanned at once, so each starts with half of the usual first read.
    RowSize size = rowSize(call.statement(), 2 * RowSize.UNKNOWN_VALUES);
    return followPages(
        position ->
            RetryingStore.retrying(
                environment,
                () ->
                    readPage(Request.SCAN, call, Math.min(pageSize, size.rowsPerRead()), position)),
        page -> {
          size.observe(page);
          return action.apply(page);
        });
  }

  private CompletableFuture<Void> followPages(
      Function<@Nullable ByteBuffer, CompletableFuture<AsyncResultSet>> reader,
      Function<List<Row>, CompletableFuture<?>> action) {
    AtomicReference<@Nullable ByteBuffer> position = new AtomicReference<>();
    return Futures.loop(
        () ->
            reader
                .apply(position.get())
                .thenCompose(
                    page -> {
                      ByteBuffer next = page.getExecutionInfo().getPagingState();
                      if (next != null && next.equals(position.getAndSet(next))) {
                        throw failures.ofEndlessPages();
                      }
                      return action
                          .apply(Lists.newArrayList(page.currentPage()))
                          .thenApply(done -> next != null);
                    }));
  }

  private CompletableFuture<AsyncResultSet> readPage(
      Request kind, Call call, int pageSize, @Nullable ByteBuffer position) {
    return readPage(
        kind, kind == Request.CLAIM ? levels.serial() : levels.read(), call, pageSize, position);
  }

  /** A read of one row, at a stronger level than the table's. */
  CompletableFuture<List<Row>> readAt(Store.Level level, Request kind, Call call) {
    List<Row> rows = new ArrayList<>();
    ConsistencyLevel chosen = level == Store.Level.SERIAL ? levels.serial() : ConsistencyLevel.ALL;
    return followPages(
            position -> readPage(kind, chosen, call, Integer.MAX_VALUE, position),
            page -> completedFuture(rows.addAll(page)))
        .thenApply(done -> rows);
  }

  private CompletableFuture<AsyncResultSet> readPage(
      Request kind,
      ConsistencyLevel level,
      Call call,
      int pageSize,
      @Nullable ByteBuffer position) {
    return call.statement()
        .thenCompose(
            statement ->
                execute(
                    kind,
                    routed(statement, call)
                        .setExecutionProfile(readProfile)
                        .setConsistencyLevel(level)
                        .setIdempotence(true)
                        .setPageSize(pageSize)
                        .setPagingState(position)
                        .build(),
                    false));
  }

  /** One request: a statement, or an unlogged batch of several. */
  CompletableFuture<AsyncResultSet> write(Request kind, List<Call> calls) {
    if (calls.size() > 1) {
      return writeBatch(kind, calls);
    }
    Call call = calls.get(0);
    return call.statement()
        .thenCompose(statement -> execute(kind, writing(routed(statement, call)), false));
  }

  /** An unlogged batch, even of one statement, routed by the first. */
  CompletableFuture<AsyncResultSet> writeBatch(Request kind, List<Call> calls) {
    return writeBatch(BatchType.UNLOGGED, kind, calls);
  }

  CompletableFuture<AsyncResultSet> writeBatch(BatchType type, Request kind, List<Call> calls) {
    return Futures.all(Lists.transform(calls, Call::statement))
        .thenCompose(
            done -> {
              Bytes first = calls.get(0).partition();
              BatchStatementBuilder batch =
                  BatchStatement.builder(type).setNode(calls.get(0).coordinator());
              boolean severalPartitions = false;
              for (Call call : calls) {
                batch.addStatement(bound(call.statement().join(), call).build());
                severalPartitions = severalPartitions || !call.partition().equals(first);
              }
              return execute(
                  kind,
                  writing(batch.setRoutingKeyspace(keyspace).setRoutingKey(first.buffer())),
                  severalPartitions);
            });
  }

  /**
   * A write is not marked idempotent, because after a retry of the driver's own, "unavailable"
   * would no longer mean "not applied".
   */
  private Statement<?> writing(StatementBuilder<?, ?> statement) {
    return statement
        .setExecutionProfile(writeProfile)
        .setConsistencyLevel(levels.write())
        .setSerialConsistencyLevel(levels.serial())
        .setIdempotence(false)
        .build();
  }

  private BoundStatementBuilder routed(PreparedStatement statement, Call call) {
    BoundStatementBuilder bound = bound(statement, call);
    return call.partition().length() == 0
        ? bound
        : bound
            .setRoutingKeyspace(keyspace)
            .setRoutingKey(call.partition().buffer())
            .setNode(call.coordinator());
  }

  private static BoundStatementBuilder bound(PreparedStatement statement, Call call) {
    BoundStatementBuilder bound = statement.boundStatementBuilder();
    for (int i = 0; i < call.values().size(); i++) {
      bound = bound.setBytesUnsafe(i, call.values().get(i));
    }
    return bound;
  }

  /** A read of one page, whose text is not worth preparing. */
  public CompletableFuture<AsyncResultSet> readAsGiven(SimpleStatement statement) {
    return execute(
        Request.CATALOG,
        statement
            .setExecutionProfile(readProfile)
            .setConsistencyLevel(levels.read())
            .setIdempotent(true),
        false);
  }

  /** A write of the application's. The driver may retry it, so "unavailable" proves nothing. */
  public CompletableFuture<AsyncResultSet> writeAsGiven(Statement<?> statement) {
    return execute(Request.WRITE, statement, true);
  }

  private CompletableFuture<AsyncResultSet> execute(
      Request kind, Statement<?> statement, boolean severalPartitions) {
    listener.onRequest(table, kind);
    // A lease must be renewed however long the queue is.
    return kind == Request.CATALOG
        ? send(statement, severalPartitions)
        : limiter.run(() -> send(statement, severalPartitions));
  }

  private CompletableFuture<AsyncResultSet> send(
      Statement<?> statement, boolean severalPartitions) {
    if (session.isClosed()) {
      return failedFuture(failures.ofClosedSession());
    }
    CompletableFuture<AsyncResultSet> result = new CompletableFuture<>();
    Futures.onDone(
        Futures.call(() -> session.executeAsync(statement).toCompletableFuture()),
        (rows, failure) ->
            BatchScope.run(
                () -> {
                  if (failure == null) {
                    result.complete(rows);
                  } else {
                    result.completeExceptionally(failures.of(failure, severalPartitions));
                  }
                }));
    return result;
  }

  /** A statement for rare work, whose values the driver's default codecs can encode. */
  Call call(String cql, @Nullable Object... values) {
    List<@Nullable ByteBuffer> encoded = new ArrayList<>();
    for (Object value : values) {
      encoded.add(
          value == null
              ? null
              : value instanceof Bytes bytes
                  ? bytes.buffer()
                  : CodecRegistry.DEFAULT.codecFor(value).encode(value, ProtocolVersion.DEFAULT));
    }
    return new Call(prepare(cql, () -> cql), Bytes.EMPTY, encoded);
  }
}
