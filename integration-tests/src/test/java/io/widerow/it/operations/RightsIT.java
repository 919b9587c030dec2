package io.widerow.it.operations;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.TableBuilder;
import io.widerow.Widerow;
import io.widerow.error.SchemaException;
import io.widerow.index.Index;
import io.widerow.it.support.ChildProcess;
import io.widerow.it.support.Eventually;
import io.widerow.testkit.Addresses;
import io.widerow.testkit.ChildJvmCluster;
import io.widerow.testkit.Cluster;
import io.widerow.testkit.ClusterSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a node of its own, which asks for passwords. */
class RightsIT {
  record Note(int id, String topic) {}

  @TempDir Path directory;

  @Test
  void aUserWithoutDdlRightsIsToldTheCqlToRunAndOneWhoMayOnlyReadCanVerify() throws IOException {
    ClusterSpec spec =
        ClusterSpec.ofNodes(1)
            .withSetting("authenticator", "PasswordAuthenticator")
            .withSetting("authorizer", "CassandraAuthorizer");
    try (Cluster cluster = ChildJvmCluster.start(spec);
        CqlSession admin = Eventually.get("the node's first role", () -> logIn(cluster))) {
      cluster.createKeyspace(admin, "app");
      Stream.of(
              "CREATE TABLE app.notes (id int PRIMARY KEY, topic text)",
              "CREATE ROLE writer WITH LOGIN = true AND PASSWORD = 'writer'",
              "CREATE ROLE reader WITH LOGIN = true AND PASSWORD = 'reader'",
              "GRANT SELECT ON KEYSPACE app TO writer",
              "GRANT MODIFY ON KEYSPACE app TO writer",
              "GRANT SELECT ON KEYSPACE app TO reader")
          .forEach(admin::execute);

      try (CqlSession session =
          cluster.sessionBuilder().withAuthCredentials("writer", "writer").build()) {
        TableBuilder<Note> builder =
            Widerow.on(session)
                .table("app", "notes", Note.class)
                .indexes(Index.named("by_topic").on("topic").build());
        Throwable refusal = org.assertj.core.api.Assertions.catchThrowable(builder::open);

        assertThat(refusal)
            .isInstanceOf(SchemaException.class)
            .hasMessageContaining("may not change the schema");
        refusal.getMessage().lines().skip(1).forEach(admin::execute);
        session.refreshSchema();
        try (IndexedTable<Note> notes = builder.open()) {
          notes.save(new Note(1, "rights"));
        }
      }

      Path config =
          Files.writeString(
              directory.resolve("driver.conf"),
              """
          datastax-java-driver {
            basic.contact-points = ["%s"]
            advanced.auth-provider { class = PlainTextAuthProvider, username = reader, password = reader }
          }
          """
                  .formatted(Addresses.format(cluster.contactPoints())));
      ChildProcess.Result verified =
          ChildProcess.examples("index", "verify", "app.notes", "--config=" + config).run();

      assertThat(verified.stdout())
          .as(verified.stderr())
          .contains("1 entities, 1 index rows, nothing amiss");
      assertThat(verified.exitCode()).isZero();
    }
  }

  /** A new node makes its default role a moment after it starts to listen. */
  private static Optional<CqlSession> logIn(Cluster cluster) {
    try {
      return Optional.of(
          cluster.sessionBuilder().withAuthCredentials("cassandra", "cassandra").build());
    } catch (AllNodesFailedException notYet) {
      return Optional.empty();
    }
  }
}
