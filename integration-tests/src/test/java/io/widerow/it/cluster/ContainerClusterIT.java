package io.widerow.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.widerow.testkit.Cluster;
import io.widerow.testkit.ClusterSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** Where Docker answers, the shared node of the other tests is the one-node case. */
@EnabledIf("io.widerow.testkit.ContainerCluster#dockerAnswers")
class ContainerClusterIT {
  @Test
  void threeContainersEachHoldAReplicaAndAreReachedByTheirPublishedPorts() {
    try (Cluster cluster = Cluster.start(ClusterSpec.ofNodes(3));
        CqlSession session = cluster.connect()) {
      cluster.createKeyspace(session, "app");
      session.execute("CREATE TABLE app.t (id int PRIMARY KEY)");
      cluster.awaitSchema(session);

      session.execute(
          SimpleStatement.newInstance("INSERT INTO app.t (id) VALUES (1)")
              .setConsistencyLevel(ConsistencyLevel.THREE));

      assertThat(cluster.description()).contains("3 nodes, in Docker");
      assertThat(session.execute("SELECT id FROM app.t").all()).hasSize(1);
      assertThat(session.getMetadata().getNodes().values())
          .extracting(node -> node.getEndPoint().resolve())
          .containsExactlyInAnyOrderElementsOf(cluster.contactPoints());
    }
  }
}
