package io.widerow.internal.cql;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.NodeState;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.error.RequestFailedException.Reason;
import io.widerow.internal.async.Environment;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.RetryingStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Splits work on many partitions into requests whose coordinator is a replica of all of theirs.
 *
 * <p>With vnodes, few partitions have the same set of replicas: twelve nodes make about a hundred
 * sets. But at RF 3 each of those nodes holds a quarter of all partitions. The driver routes by one
 * partition, so a request whose partitions share only some replicas names its coordinator. That
 * bypasses the driver's load balancing, so a node that is down, remote or silent is never named.
 */
final class ReplicaGroups {
  private static final Duration SILENT_AFTER = Duration.ofMillis(250);
  private static final Duration TRY_AGAIN_AFTER = Duration.ofSeconds(10);

  /** Work on one partition. */
  interface Item extends RequestCoalescer.Item {
    Bytes partition();
  }

  /** Without a coordinator, the driver chooses one of the first partition's replicas. */
  private record Group<T>(List<T> items, @Nullable Node coordinator) {}

  private final Function<Bytes, Set<Node>> replicas;
  private final IntSupplier nodes;
  private final Environment environment;
  private final Map<Node, Long> unansweredSince = new ConcurrentHashMap<>();

  /** {@code replicas} gives none if the driver does not know them. */
  ReplicaGroups(Function<Bytes, Set<Node>> replicas, IntSupplier nodes, Environment environment) {
    this.replicas = replicas;
    this.nodes = nodes;
    this.environment = environment;
  }

  /** The fewest nodes that hold every partition between them. */
  int spread() {
    int copies = replicas.apply(Bytes.wrap(new byte[1])).size();
    return copies == 0 ? 1 : Math.max(1, (nodes.getAsInt() + copies - 1) / copies);
  }

  /**
   * Sends each group in the batches that {@code pack} makes of it. The result completes when one
   * group has returned, so that a slow node holds back no work for the others. It never fails.
   */
  @CanIgnoreReturnValue
  <T extends Item> CompletableFuture<?> send(
      List<T> items,
      Function<List<T>, List<List<T>>> pack,
      BiFunction<List<T>, @Nullable Node, CompletableFuture<?>> sender) {
    CompletableFuture<Void> first = new CompletableFuture<>();
    for (Group<T> group : split(items)) {
      List<List<T>> batches = pack.apply(group.items);
      AtomicInteger out = new AtomicInteger(batches.size());
      for (List<T> batch : batches) {
        RequestCoalescer.sendTogether(
            some -> sendVia(some.size() == 1 ? null : group.coordinator, some, sender),
            batch,
            () -> {
              if (out.decrementAndGet() == 0) {
                first.complete(null);
              }
            });
      }
    }
    return first;
  }

  /** Takes the node that holds the most of what is left, again and again. */
  private <T extends Item> List<Group<T>> split(List<T> items) {
    if (items.size() == 1 || replicas.apply(items.get(0).partition()).size() >= nodes.getAsInt()) {
      return List.of(new Group<>(items, null));
    }
    Map<Set<Node>, List<T>> left = new LinkedHashMap<>();
    for (T item : items) {
      left.computeIfAbsent(replicas.apply(item.partition()), set -> new ArrayList<>()).add(item);
    }
    Map<Node, List<Set<Node>>> setsOf = new LinkedHashMap<>();
    for (Set<Node> set : left.keySet()) {
      set.forEach(node -> setsOf.computeIfAbsent(node, unused -> new ArrayList<>()).add(set));
    }
    setsOf.keySet().removeIf(node -> !canCoordinate(node));
    List<Group<T>> groups = new ArrayList<>();
    while (!setsOf.isEmpty()) {
      Map.Entry<Node, List<Set<Node>>> best =
          Collections.max(
              setsOf.entrySet(), Comparator.comparingInt(node -> node.getValue().size()));
      if (best.getValue().size() < 2) {
        break;
      }
      List<T> shared = new ArrayList<>();
      for (Set<Node> set : List.copyOf(best.getValue())) {
        shared.addAll(requireNonNull(left.remove(set)));
        for (Node node : set) {
          setsOf.getOrDefault(node, new ArrayList<>()).remove(set);
        }
      }
      groups.add(new Group<>(shared, best.getKey()));
    }
    left.values().forEach(alike -> groups.add(new Group<>(alike, null)));
    return groups;
  }

  private boolean canCoordinate(Node node) {
    Long since = unansweredSince.get(node);
    long silence = since == null ? 0 : environment.nanoTime() - since;
    if (silence > TRY_AGAIN_AFTER.toNanos()) {
      unansweredSince.remove(node);
      silence = 0;
    }
    return silence < SILENT_AFTER.toNanos()
        && node.getState() == NodeState.UP
        && node.getDistance() == NodeDistance.LOCAL
        && node.getOpenConnections() > 0;
  }

  private <T> CompletableFuture<?> sendVia(
      @Nullable Node coordinator,
      List<T> items,
      BiFunction<List<T>, @Nullable Node, CompletableFuture<?>> sender) {
    if (coordinator == null) {
      return sender.apply(items, null);
    }
    unansweredSince.putIfAbsent(coordinator, environment.nanoTime());
    return sender
        .apply(items, coordinator)
        .<Void>thenApply(done -> null)
        .whenComplete(
            (done, failure) -> {
              if (failure == null || !RetryingStore.has(failure, Reason.UNKNOWN_OUTCOME)) {
                unansweredSince.remove(coordinator);
              }
            })
        // Nothing was executed, and the driver would have gone on to the next node.
        .exceptionallyCompose(
            failure ->
                RetryingStore.has(failure, Reason.UNAVAILABLE)
                    ? sender.apply(items, null).thenApply(done -> null)
                    : failedFuture(failure));
  }
}
