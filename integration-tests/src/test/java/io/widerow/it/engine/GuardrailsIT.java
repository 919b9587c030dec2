package io.widerow.it.engine;

import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.config.Options;
import io.widerow.entity.EntityRow;
import io.widerow.it.support.Eventually;
import io.widerow.testkit.ChildJvmCluster;
import io.widerow.testkit.Cluster;
import io.widerow.testkit.ClusterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * A server with guardrails. They spare superusers, which everyone is unless it asks for passwords.
 */
class GuardrailsIT {
  private static Cluster cluster;
  private static CqlSession admin;
  private static CqlSession session;

  @BeforeAll
  static void startNode() {
    cluster =
        ChildJvmCluster.start(
            ClusterSpec.ofNodes(1)
                .withSetting("authenticator", "PasswordAuthenticator")
                .withSetting("minimum_timestamp_fail_threshold", "1h")
                .withSetting("maximum_timestamp_fail_threshold", "1h")
                .withSetting("column_value_size_fail_threshold", "64KiB")
                .withSetting("items_per_collection_fail_threshold", 3)
                .withSetting("read_before_write_list_operations_enabled", false)
                .withSetting("partition_keys_in_select_fail_threshold", 10));
    admin = Eventually.get("the node's first role", GuardrailsIT::logInAsAdmin);
    cluster.createKeyspace(admin, "app");
    admin.execute("CREATE ROLE app WITH LOGIN = true AND PASSWORD = 'app'");
    admin.execute("CREATE TABLE app.old (" + User.COLUMNS + ")");
    admin.execute("CREATE TABLE app.users (" + User.COLUMNS + ")");
    admin.execute("CREATE TABLE app.notes (id text PRIMARY KEY, name text, marks list<int>)");
    session = cluster.sessionBuilder().withAuthCredentials("app", "app").build();
  }

  private static Optional<CqlSession> logInAsAdmin() {
    try {
      return Optional.of(
          cluster.sessionBuilder().withAuthCredentials("cassandra", "cassandra").build());
    } catch (AllNodesFailedException notYet) {
      return Optional.empty();
    }
  }

  @AfterAll
  static void stopNode() throws Exception {
    for (AutoCloseable started : new AutoCloseable[] {session, admin, cluster}) {
      if (started != null) {
        started.close();
      }
    }
  }

  private static long micros(Duration fromNow) {
    return Instant.now().plus(fromNow).toEpochMilli() * 1000;
  }

  @Test
  void entitiesOlderThanTheMinimumTimestampAreIndexedRepairedAndDeleted() {
    for (int id = 1; id <= 2; id++) {
      admin.execute(
          "INSERT INTO app.old (id, name, city) VALUES (?, 'old', 'Oslo') USING TIMESTAMP ?",
          id,
          micros(Duration.ofDays(-2)));
    }
    Options shortLease = Options.builder().lease(Duration.ofSeconds(1)).build();
    try (IndexedTable<User> users =
        Widerow.on(session, shortLease).table("app", "old", User.class).open()) {
      users.maintenance().add(User.BY_CITY);
      users.maintenance().add(User.COVERING);
      users.delete(1);
      users.flush();
      users.maintenance().repair();

      assertThat(User.ids(users.find(where("city").is("Oslo")))).containsExactly(2);
      assertThat(users.maintenance().verify().isClean()).isTrue();
      // A drop deletes at the greatest timestamp, which the other guardrail refuses.
      users.maintenance().drop(User.COVERING.name());
      assertThat(admin.execute("SELECT * FROM app.old_idx").all()).hasSize(1);
    }
  }

  @Test
  void lookupsThatMayNotShareARequestAreSentAlone() {
    try (IndexedTable<User> users =
        Widerow.on(session).table("app", "users", User.class).indexes(User.BY_CITY).open()) {
      users.saveAll(User.many(50, "Oslo"));

      assertThat(users.find(where("city").is("Oslo")).list()).hasSize(50);
    }
  }

  @Test
  void aRefusalNamesTheSettingAndHoldsNoValue() {
    try (IndexedTable<EntityRow> rows =
        Widerow.on(session).table("app", "notes", EntityRow.class).open()) {
      assertRefused(
          rows.update("secret").set("name", "secret".repeat(20_000))::execute,
          "column_value_size_fail_threshold");
      assertRefused(
          rows.update("secret").set("marks", List.of(1, 2, 3, 4))::execute,
          "items_per_collection_fail_threshold");
      assertRefused(
          rows.update("secret").remove("marks", 1)::execute,
          "read_before_write_list_operations_enabled");
      assertRefused(
          rows.withTimestamp(micros(Duration.ofHours(-2))).update("secret").set("name", "x")
              ::execute,
          "minimum_timestamp_fail_threshold");
    }
  }

  private static void assertRefused(ThrowingCallable write, String setting) {
    assertThatThrownBy(write)
        .hasMessageContaining("was not applied")
        .hasMessageContaining(setting)
        .hasMessageNotContaining("secret");
  }
}
