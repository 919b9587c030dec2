package io.widerow.examples.bench;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.metadata.Metadata;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.TokenMap;
import com.datastax.oss.driver.api.core.session.Request;
import com.datastax.oss.driver.api.core.type.reflect.GenericType;
import com.datastax.oss.driver.internal.core.session.SessionWrapper;
import com.google.common.collect.ImmutableSet;
import com.google.common.hash.Hashing;
import com.google.common.reflect.AbstractInvocationHandler;
import com.google.common.reflect.Reflection;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A session whose metadata shows a ring of any size, with 16 vnodes a node and RF 3. Clients group
 * their requests for that ring, and one real node answers them all.
 */
final class SimulatedRing extends SessionWrapper implements CqlSession {
  private static final int VNODES = 16;
  private static final int REPLICAS = 3;

  private final Node real;
  private final Map<UUID, Node> nodes = new LinkedHashMap<>();
  private final NavigableMap<Long, Set<Node>> ranges = new TreeMap<>();
  private final Metadata metadata;
  private volatile AtomicInteger longestChain = new AtomicInteger();

  SimulatedRing(CqlSession session, int size) {
    super(session);
    real = session.getMetadata().getNodes().values().iterator().next();
    NavigableMap<Long, Node> owners = new TreeMap<>();
    Random random = new Random(1);
    for (int i = 0; i < size; i++) {
      Node node = altered(Node.class, () -> real, Map.of());
      nodes.put(new UUID(0, i), node);
      random.longs(VNODES).forEach(token -> owners.put(token, node));
    }
    for (long token : owners.keySet()) {
      ranges.put(
          token,
          Stream.concat(owners.tailMap(token).values().stream(), owners.values().stream())
              .distinct()
              .limit(REPLICAS)
              .collect(ImmutableSet.toImmutableSet()));
    }
    Optional<TokenMap> tokens =
        Optional.of(
            altered(
                TokenMap.class,
                () -> session.getMetadata().getTokenMap().orElseThrow(),
                Map.of(
                    "getReplicas",
                    arguments -> replicas((ByteBuffer) requireNonNull(arguments[1])))));
    metadata =
        altered(
            Metadata.class,
            session::getMetadata,
            Map.of("getNodes", none -> nodes, "getTokenMap", none -> tokens));
  }

  @Override
  public Metadata getMetadata() {
    return metadata;
  }

  /**
   * Starts to count round trips: the longest chain of requests in which each was sent after the
   * reply to the one before.
   */
  AtomicInteger countRoundTrips() {
    AtomicInteger fresh = new AtomicInteger();
    longestChain = fresh;
    return fresh;
  }

  @Override
  @SuppressWarnings("unchecked") // A stage is replaced by one of the same result.
  public <R extends Request, T> @Nullable T execute(R request, GenericType<T> resultType) {
    if (!(request instanceof Statement<?> statement)) {
      return super.execute(request, resultType);
    }
    AtomicInteger chain = longestChain;
    int place = chain.get() + 1;
    T result =
        super.execute(
            statement.getNode() == null ? statement : statement.setNode(real), resultType);
    return result instanceof CompletionStage<?> stage
        ? (T) stage.whenComplete((rows, failure) -> chain.accumulateAndGet(place, Math::max))
        : result;
  }

  private Set<Node> replicas(ByteBuffer partition) {
    long token = Hashing.murmur3_128().hashBytes(partition.duplicate()).asLong();
    return requireNonNullElse(ranges.ceilingEntry(token), ranges.firstEntry()).getValue();
  }

  /** An object that equals only itself, and acts as {@code base} but for the named methods. */
  private static <T> T altered(
      Class<T> type, Supplier<T> base, Map<String, Function<@Nullable Object[], Object>> methods) {
    return Reflection.newProxy(
        type,
        new AbstractInvocationHandler() {
          @Override
          protected @Nullable Object handleInvocation(
              Object proxy, Method method, @Nullable Object[] arguments)
              throws ReflectiveOperationException {
            var replacement = methods.get(method.getName());
            return replacement == null
                ? method.invoke(base.get(), arguments)
                : replacement.apply(arguments);
          }
        });
  }
}
