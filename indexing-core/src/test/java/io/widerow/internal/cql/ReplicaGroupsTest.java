package io.widerow.internal.cql;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.NodeState;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.reflect.Reflection;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.error.RequestFailedException;
import io.widerow.error.RequestFailedException.Reason;
import io.widerow.internal.async.Environment;
import io.widerow.internal.key.Bytes;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** On a ring where partition i is on nodes i, i + 1 and i + 2. */
class ReplicaGroupsTest {
  private record Work(int number, CompletableFuture<Void> result) implements ReplicaGroups.Item {
    @Override
    public Bytes partition() {
      return Bytes.of(number);
    }
  }

  private record Sent(List<Work> items, Node coordinator, CompletableFuture<Void> response) {}

  private final Set<Integer> down = new HashSet<>();
  private final Set<Integer> remote = new HashSet<>();
  private final List<Node> nodes = IntStream.range(0, 12).mapToObj(this::node).toList();
  private final List<Sent> sent = new ArrayList<>();
  private int size = 12;
  private Duration now = Duration.ZERO;
  private final ReplicaGroups groups = new ReplicaGroups(this::replicas, () -> size, new Clock());

  @Test
  void eachRequestGoesToAReplicaOfAllItsPartitions() {
    send(0, 1, 2, 3, 4, 5, 9);

    assertThat(requests()).containsExactly("[0, 1, 2] via 2", "[3, 4, 5] via 5", "[9] via null");
    assertThat(groups.spread()).isEqualTo(4);
  }

  @Test
  void theDriverRoutesWhereEveryNodeHasEverything() {
    size = 3;
    send(0, 1, 2);

    assertThat(requests()).containsExactly("[0, 1, 2] via null");
    assertThat(groups.spread()).isEqualTo(1);
  }

  @Test
  void aNodeThatIsDownOrRemoteIsNotNamed() {
    down.add(2);
    remote.add(1);
    send(0, 1, 2);

    assertThat(requests()).containsExactly("[1, 2] via 3", "[0] via null");
  }

  @Test
  void aSilentNodeIsNotNamedUntilItAnswers() {
    send(0, 2);
    now = Duration.ofSeconds(1);
    send(0, 2);
    sent.get(0).response.complete(null);
    send(0, 2);

    assertThat(requests())
        .containsExactly("[0, 2] via 2", "[0] via null", "[2] via null", "[0, 2] via 2");
  }

  @Test
  void aRequestThatTimedOutIsNotSentAgainAndItsNodeIsLeftOutForAWhile() {
    send(0, 2);
    now = Duration.ofSeconds(2);
    fail(Reason.UNKNOWN_OUTCOME);
    send(0, 2);
    now = Duration.ofSeconds(11);
    send(0, 2);
    send(0, 2);

    assertThat(sent.get(0).items).allMatch(item -> item.result.isCompletedExceptionally());
    assertThat(requests())
        .containsExactly(
            "[0, 2] via 2", "[0] via null", "[2] via null", "[0, 2] via 2", "[0, 2] via 2");
  }

  @Test
  void aRequestThatTheNamedNodeCouldNotTakeIsLeftToTheDriver() {
    send(0, 2);
    fail(Reason.UNAVAILABLE);

    assertThat(requests()).containsExactly("[0, 2] via 2", "[0, 2] via null");
    assertThat(sent.get(0).items).noneMatch(item -> item.result.isDone());
  }

  @Test
  void aSlowNodeDoesNotHoldBackTheNextWave() {
    CompletableFuture<?> wave = send(0, 1, 6, 7);
    assertThat(wave).isNotDone();

    sent.get(1).response.complete(null);

    assertThat(wave).isCompleted();
  }

  @CanIgnoreReturnValue
  private CompletableFuture<?> send(int... partitions) {
    return groups.send(
        IntStream.of(partitions).mapToObj(i -> new Work(i, new CompletableFuture<>())).toList(),
        List::of,
        (items, coordinator) -> {
          Sent request = new Sent(items, coordinator, new CompletableFuture<>());
          sent.add(request);
          return request.response;
        });
  }

  private void fail(Reason reason) {
    sent.get(0).response.completeExceptionally(new RequestFailedException(reason, "failed", null));
  }

  private List<String> requests() {
    return Lists.transform(
        sent, one -> Lists.transform(one.items, Work::number) + " via " + one.coordinator);
  }

  private Set<Node> replicas(Bytes partition) {
    ByteBuffer bytes = partition.buffer();
    int first = bytes.get(bytes.position());
    return IntStream.range(first, first + 3)
        .mapToObj(i -> nodes.get(i % size))
        .collect(ImmutableSet.toImmutableSet());
  }

  private Node node(int number) {
    return Reflection.newProxy(
        Node.class,
        (proxy, method, arguments) ->
            switch (method.getName()) {
              case "getState" -> down.contains(number) ? NodeState.DOWN : NodeState.UP;
              case "getDistance" ->
                  remote.contains(number) ? NodeDistance.REMOTE : NodeDistance.LOCAL;
              case "getOpenConnections" -> 1;
              case "hashCode" -> number;
              case "equals" -> arguments[0].hashCode() == number;
              default -> Integer.toString(number);
            });
  }

  private final class Clock implements Environment {
    @Override
    public long nowMicros() {
      throw new UnsupportedOperationException();
    }

    @Override
    public long nanoTime() {
      return now.toNanos();
    }

    @Override
    public CompletableFuture<Void> delay(Duration duration) {
      throw new UnsupportedOperationException();
    }

    @Override
    public long randomLong() {
      throw new UnsupportedOperationException();
    }
  }
}
