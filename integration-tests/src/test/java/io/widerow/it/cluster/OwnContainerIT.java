package io.widerow.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.testcontainers.cassandra.CassandraContainer;

/** The test that docs/clusters.md shows. */
@EnabledIf("io.widerow.examples.cluster.ContainerCluster#dockerAnswers")
class OwnContainerIT {
  static final CassandraContainer cassandra = new CassandraContainer("cassandra:5.0.9");
  static CqlSession session;

  @BeforeAll
  static void start() {
    cassandra.start();
    session =
        CqlSession.builder()
            .addContactPoint(cassandra.getContactPoint())
            .withLocalDatacenter(cassandra.getLocalDatacenter())
            .build();
    session.execute(
        "CREATE KEYSPACE app WITH replication ="
            + " {'class': 'NetworkTopologyStrategy', 'replication_factor': 1}");
    session.execute("CREATE TABLE app.users (id int PRIMARY KEY, email text)");
  }

  @AfterAll
  static void stop() {
    session.close();
    cassandra.stop();
  }

  @Test
  void aSavedUserIsFound() {
    session.execute("INSERT INTO app.users (id, email) VALUES (1, 'ana@example.com')");

    assertThat(session.execute("SELECT email FROM app.users WHERE id = 1").one().getString(0))
        .isEqualTo("ana@example.com");
  }
}
