package io.widerow.internal.cql;

import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.NodeUnavailableException;
import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.config.DriverExecutionProfile;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BoundStatementBuilder;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.TokenMap;
import com.datastax.oss.driver.api.core.servererrors.BootstrappingException;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import com.datastax.oss.driver.api.core.servererrors.ReadFailureException;
import com.datastax.oss.driver.api.core.servererrors.UnavailableException;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import com.google.common.collect.Lists;
import com.google.common.collect.MapMaker;
import com.google.common.collect.Maps;
import io.widerow.config.Options;
import io.widerow.config.WiderowListener;
import io.widerow.config.WiderowListener.Request;
import io.widerow.error.RequestFailedException;
import io.widerow.error.RequestFailedException.Reason;
import io.widerow.error.SchemaException;
import io.widerow.internal.async.BatchScope;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.Limiter;
import io.widerow.internal.entity.Names;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.RetryingStore;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
  private static final int TOO_MANY_TOMBSTONES = 1;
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
  private final Limiter limiter;
  private final Map<Object, CompletableFuture<PreparedStatement>> prepared =
      new ConcurrentHashMap<>();

  public Requests(CqlSession session, TableShape shape, Options options, Environment environment) {
    this.session = session;
    this.keyspace = CqlIdentifier.fromInternal(shape.keyspace());
    this.table = shape.toString();
    this.environment = environment;
    listener = options.listener();
    readProfile = profile(options.readProfile());
    writeProfile = profile(options.writeProfile());
    levels = chooseLevels();
    limiter =
        LIMITERS.computeIfAbsent(
            session, unused -> new Limiter(options.maxRequestsInFlight(), Integer.MAX_VALUE));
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

  private ConsistencyLevels chooseLevels() {
    Map<String, String> replication =
        session
            .getMetadata()
            .getKeyspace(keyspace)
            .or(() -> session.refreshSchema().getKeyspace(keyspace))
            .orElseThrow(() -> new SchemaException("There is no keyspace " + keyspace.asInternal()))
            .getReplication();
    Map<String, Integer> factors =
        Maps.transformValues(
            Maps.filterValues(replication, value -> value.matches("\\d+")), Integer::valueOf);
    int total = factors.values().stream().mapToInt(Integer::intValue).sum();
    String dataCentre =
        session.getMetadata().getNodes().values().stream()
            .filter(node -> node.getDistance() == NodeDistance.LOCAL)
            .map(Node::getDatacenter)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse("");
    return ConsistencyLevels.choose(
        readProfile, writeProfile, factors.getOrDefault(dataCentre, total), total);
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

  /** The nodes that store a partition; empty if the driver does not know. */
  Set<Node> replicas(Bytes partition) {
    Optional<TokenMap> tokens = session.getMetadata().getTokenMap();
    return tokens.isPresent() ? tokens.get().getReplicas(keyspace, partition.buffer()) : Set.of();
  }

  /** Builds the CQL only the first time that {@code key} is seen. */
  CompletableFuture<PreparedStatement> prepare(Object key, Supplier<String> cql) {
    CompletableFuture<PreparedStatement> statement = prepared.get(key);
    if (statement == null || statement.isCompletedExceptionally()) {
      if (prepared.size() >= MAX_PREPARED) {
        prepared.clear();
      }
      statement =
          Futures.call(
                  () ->
                      session
                          .prepareAsync(
                              SimpleStatement.newInstance(cql.get())
                                  .setExecutionProfile(readProfile))
                          .toCompletableFuture())
              .exceptionallyCompose(
                  failure -> failedFuture(translate(Futures.cause(failure), true)));
      prepared.put(key, statement);
    }
    return statement;
  }

  /** A read in one page, so that the coordinator reads the partitions of an IN together. */
  CompletableFuture<AsyncResultSet> read(Request kind, Call call) {
    ConsistencyLevel level = kind == Request.CLAIM ? levels.serial() : levels.read();
    return call.statement()
        .thenCompose(
            statement ->
                execute(
                    kind, reading(statement, call, level).setPageSize(Integer.MAX_VALUE).build()));
  }

  /** Reads a scan a page at a time, retrying each, and waits for {@code action} between pages. */
  CompletableFuture<Void> forEachPage(
      Call call, int pageSize, Function<List<Row>, CompletableFuture<?>> action) {
    AtomicReference<@Nullable ByteBuffer> position = new AtomicReference<>();
    return Futures.loop(
        () ->
            RetryingStore.retrying(
                    environment,
                    () ->
                        call.statement()
                            .thenCompose(
                                statement ->
                                    execute(
                                        Request.SCAN,
                                        reading(statement, call, levels.read())
                                            .setPageSize(pageSize)
                                            .setPagingState(position.get())
                                            .build())))
                .thenCompose(
                    page -> {
                      position.set(page.getExecutionInfo().getPagingState());
                      return action
                          .apply(Lists.newArrayList(page.currentPage()))
                          .thenApply(done -> page.hasMorePages());
                    }));
  }

  private BoundStatementBuilder reading(
      PreparedStatement statement, Call call, ConsistencyLevel level) {
    return routed(statement, call)
        .setExecutionProfile(readProfile)
        .setConsistencyLevel(level)
        .setIdempotence(true);
  }

  /**
   * One request: a statement, or an unlogged batch. It is not marked idempotent, because after a
   * retry of the driver's own, "unavailable" would no longer mean "not applied".
   */
  CompletableFuture<AsyncResultSet> write(Request kind, List<Call> calls) {
    return Futures.all(Lists.transform(calls, Call::statement))
        .thenCompose(
            done -> {
              Call first = calls.get(0);
              if (calls.size() == 1) {
                return execute(
                    kind,
                    routed(first.statement().join(), first)
                        .setExecutionProfile(writeProfile)
                        .setConsistencyLevel(levels.write())
                        .setSerialConsistencyLevel(levels.serial())
                        .setIdempotence(false)
                        .build());
              }
              com.datastax.oss.driver.api.core.cql.BatchStatementBuilder batch =
                  BatchStatement.builder(BatchType.UNLOGGED);
              calls.forEach(
                  call -> batch.addStatement(bound(call.statement().join(), call).build()));
              return execute(
                  kind,
                  batch
                      .setRoutingKeyspace(keyspace)
                      .setRoutingKey(first.partition().buffer())
                      .setExecutionProfile(writeProfile)
                      .setConsistencyLevel(levels.write())
                      .setSerialConsistencyLevel(levels.serial())
                      .setIdempotence(false)
                      .build());
            });
  }

  private BoundStatementBuilder routed(PreparedStatement statement, Call call) {
    BoundStatementBuilder bound = bound(statement, call);
    return call.partition().length() == 0
        ? bound
        : bound.setRoutingKeyspace(keyspace).setRoutingKey(call.partition().buffer());
  }

  private static BoundStatementBuilder bound(PreparedStatement statement, Call call) {
    BoundStatementBuilder bound = statement.boundStatementBuilder();
    for (int i = 0; i < call.values().size(); i++) {
      bound = bound.setBytesUnsafe(i, call.values().get(i));
    }
    return bound;
  }

  private CompletableFuture<AsyncResultSet> execute(Request kind, Statement<?> statement) {
    listener.onRequest(table, kind);
    // A lease must be renewed however long the queue is.
    return kind == Request.CATALOG ? send(statement) : limiter.run(() -> send(statement));
  }

  private CompletableFuture<AsyncResultSet> send(Statement<?> statement) {
    CompletableFuture<AsyncResultSet> result = new CompletableFuture<>();
    Futures.onDone(
        Futures.call(() -> session.executeAsync(statement).toCompletableFuture()),
        (rows, failure) ->
            BatchScope.run(
                () -> {
                  if (failure == null) {
                    result.complete(rows);
                  } else {
                    result.completeExceptionally(translate(failure, false));
                  }
                }));
    return result;
  }

  private RequestFailedException translate(Throwable failure, boolean unsent) {
    Reason reason;
    if (failure instanceof QueryValidationException || (session.isClosed() && unsent)) {
      reason = Reason.REJECTED;
    } else if (failure instanceof ReadFailureException read
        && (read.getReasonMap().isEmpty()
            || read.getReasonMap().containsValue(TOO_MANY_TOMBSTONES))) {
      reason = Reason.TOO_MANY_TOMBSTONES;
    } else {
      reason = unsent || reachedNoReplica(failure) ? Reason.UNAVAILABLE : Reason.UNKNOWN_OUTCOME;
    }
    // The server's words about an invalid request may quote a value; they stay in the cause.
    boolean quotable =
        !(failure instanceof com.datastax.oss.driver.api.core.servererrors.InvalidQueryException)
            || unsent;
    return new RequestFailedException(
        reason,
        "A request for "
            + table
            + " failed: "
            + (quotable ? failure.getMessage() : "Cassandra refused it as invalid"),
        failure);
  }

  private static boolean reachedNoReplica(Throwable failure) {
    if (failure instanceof AllNodesFailedException all) {
      return all.getAllErrors().values().stream()
          .flatMap(List::stream)
          .allMatch(Requests::reachedNoReplica);
    }
    return failure instanceof UnavailableException
        || failure instanceof BootstrappingException
        || failure instanceof NodeUnavailableException;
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
