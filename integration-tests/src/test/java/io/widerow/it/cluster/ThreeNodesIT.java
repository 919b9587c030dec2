package io.widerow.it.cluster;

import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.TokenMap;
import io.widerow.Widerow;
import io.widerow.index.Index;
import io.widerow.it.support.SentRequest;
import io.widerow.it.support.TestKeyspace;
import io.widerow.testkit.ChildJvmCluster;
import io.widerow.testkit.ChildNode;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ThreeNodesIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onThreeNodes();

  private final ChildJvmCluster cluster = keyspace.threeNodes();
  private final CqlSession session = keyspace.session();

  @BeforeAll
  static void createTable() {
    keyspace.ddl("CREATE TABLE t (id int PRIMARY KEY)");
    keyspace.session().execute(onThreeReplicas("INSERT INTO t (id) VALUES (1)"));
  }

  @Test
  void aPausedNodeAnswersNothingUntilItIsResumed() {
    SimpleStatement read = onThreeReplicas("SELECT id FROM t WHERE id = 1");
    ChildNode node = cluster.nodes().get(1);

    node.pause();
    try {
      assertThatThrownBy(() -> session.execute(read.setTimeout(Duration.ofSeconds(1))))
          .isInstanceOf(DriverException.class);
    } finally {
      node.resume();
    }

    assertThat(session.execute(read).all()).hasSize(1);
  }

  @Test
  void aKilledNodeComesBackWithItsSchema() {
    SimpleStatement read = onThreeReplicas("SELECT id FROM t WHERE id = 1");
    ChildNode node = cluster.nodes().get(0);
    long pid = node.pid();

    node.kill();
    assertThat(ProcessHandle.of(pid)).isEmpty();
    assertThatThrownBy(() -> session.execute(read.setTimeout(Duration.ofSeconds(1))))
        .isInstanceOf(DriverException.class);
    cluster.restart(node);

    assertThat(node.pid()).isNotEqualTo(pid);
    assertThat(session.execute(read).all()).hasSize(1);
  }

  @Test
  void aFlushPutsATableOnDisk() {
    keyspace.ddl("CREATE TABLE flushed (id int PRIMARY KEY)");
    session.execute(onThreeReplicas("INSERT INTO flushed (id) VALUES (1)"));
    assertThat(cluster.tableBytes(keyspace.name(), "flushed")).isZero();

    cluster.flush(keyspace.name());

    assertThat(cluster.tableBytes(keyspace.name(), "flushed")).isPositive();
  }

  @Test
  void partitionsWithDifferentReplicasShareRequestsToANodeThatHasThemAll() {
    String name = keyspace.name() + "_2";
    keyspace.ddl(
        "CREATE KEYSPACE "
            + name
            + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 2}",
        "CREATE TABLE " + name + ".pets (id int PRIMARY KEY, kind text)");
    List<Pet> pets = IntStream.range(0, 200).mapToObj(id -> new Pet(id, "cat")).toList();
    var builder = Widerow.on(session).table(name, "pets", Pet.class);

    try (var table = builder.indexes(Index.named("by_kind").partitionBy("kind").build()).open()) {
      List<SentRequest> sent =
          keyspace
              .requests()
              .during(
                  () -> {
                    table.saveAll(pets);
                    assertThat(table.find(where("kind").is("cat")).list())
                        .containsExactlyInAnyOrderElementsOf(pets);
                  });

      List<SentRequest> named =
          sent.stream().filter(one -> one.request().getNode() != null).toList();
      assertThat(named).anyMatch(SentRequest::isRead);
      TokenMap tokens = session.getMetadata().getTokenMap().orElseThrow();
      for (SentRequest one : named) {
        Node node = one.request().getNode();
        assertThat(one.answer().join().getExecutionInfo().getCoordinator()).isEqualTo(node);
        assertThat(tokens.getReplicas(name, one.request().getRoutingKey())).contains(node);
      }
    }
  }

  record Pet(int id, String kind) {}

  private static SimpleStatement onThreeReplicas(String cql) {
    return SimpleStatement.newInstance(cql).setConsistencyLevel(ConsistencyLevel.THREE);
  }
}
