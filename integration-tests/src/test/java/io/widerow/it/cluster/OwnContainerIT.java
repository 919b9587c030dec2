package io.widerow.it.cluster;

import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.index.Index;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.testcontainers.cassandra.CassandraContainer;

/** The test that docs/clusters.md shows. */
@EnabledIf("io.widerow.testkit.ContainerCluster#dockerAnswers")
class OwnContainerIT {
  record User(int id, String email) {}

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
  void aUserIsFoundByTheirNewEmailOnly() {
    Index byEmail = Index.named("by_email").on("email").build();
    try (IndexedTable<User> users =
        Widerow.on(session).table("app", "users", User.class).indexes(byEmail).open()) {
      users.save(new User(1, "ana@example.com"));
      users.update(1).set("email", "ana@example.org").execute();

      assertThat(users.find(where("email").is("ana@example.org")).list())
          .containsExactly(new User(1, "ana@example.org"));
      assertThat(users.find(where("email").is("ana@example.com")).list()).isEmpty();
    }
  }
}
