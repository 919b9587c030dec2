package io.widerow.it.schema;

import static io.widerow.it.schema.Subject.assertOutOfUse;
import static io.widerow.it.schema.Subject.awaitRefusal;
import static io.widerow.it.schema.Subject.ids;
import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.error.SchemaException;
import io.widerow.error.UniqueViolationException;
import io.widerow.index.Index;
import io.widerow.it.support.Eventually;
import io.widerow.query.Condition;
import io.widerow.testkit.ChildJvmCluster;
import io.widerow.testkit.Cluster;
import io.widerow.testkit.ClusterSpec;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** On a node of its own, with a role that lacks UNMASK. */
class MasksIT {
  private static final String EMAIL = "ana@example.com";
  private static final Condition IN_OSLO = where("city").is("Oslo");
  private static final Index BY_CITY = Index.named("by_city").on("city").coveringAll().build();
  private static final Index LOGIN = Index.named("login").on("email").unique().build();

  private static Cluster cluster;
  private static CqlSession admin;
  private static CqlSession clerk;

  @BeforeAll
  static void start() {
    cluster =
        ChildJvmCluster.start(
            ClusterSpec.ofNodes(1)
                .withSetting("authenticator", "PasswordAuthenticator")
                .withSetting("authorizer", "CassandraAuthorizer")
                .withSetting("dynamic_data_masking_enabled", "true"));
    admin = Eventually.get("the node's first role", () -> logIn("cassandra"));
    cluster.createKeyspace(admin, "app");
    admin.execute("CREATE ROLE clerk WITH LOGIN = true AND PASSWORD = 'clerk'");
    Stream.of("SELECT", "MODIFY", "SELECT_MASKED", "CREATE", "DROP")
        .forEach(right -> admin.execute("GRANT " + right + " ON KEYSPACE app TO clerk"));
    clerk = logIn("clerk").orElseThrow();
  }

  @AfterAll
  static void stop() {
    try (Cluster stopped = cluster;
        CqlSession first = admin;
        CqlSession second = clerk) {}
  }

  private static Optional<CqlSession> logIn(String role) {
    try {
      return Optional.of(cluster.sessionBuilder().withAuthCredentials(role, role).build());
    } catch (AllNodesFailedException notYet) {
      return Optional.empty();
    }
  }

  /** The admin owns the table, since its creator would get UNMASK. */
  private static IndexedTable<Map<String, Object>> create(
      String name, String rest, Index... indexes) {
    admin.execute("CREATE TABLE app." + name + " (id int, city text, " + rest + ")");
    return open(name, indexes);
  }

  @SuppressWarnings("unchecked") // A class literal cannot name the type's arguments.
  private static IndexedTable<Map<String, Object>> open(String name, Index... indexes) {
    return Widerow.on(clerk, Subject.SHORT_LEASE)
        .table("app", name, (Class<Map<String, Object>>) (Class<?>) Map.class)
        .indexes(indexes)
        .open();
  }

  private static Map<String, Object> ana(int id) {
    return Map.of("id", id, "city", "Oslo", "email", EMAIL);
  }

  @Test
  void aMaskedColumnIsNeitherIndexedNorCoveredNorFilteredBy() {
    try (var table = create("early", "email text MASKED WITH DEFAULT, PRIMARY KEY (id)", BY_CITY)) {
      table.save(ana(1));
      table.flush();

      assertThat(table.find(IN_OSLO).first().orElseThrow()).containsEntry("email", "****");
      assertThatThrownBy(() -> table.find(IN_OSLO.and(where("email").is(EMAIL))).list())
          .hasMessageContaining("masked");
      for (Index index :
          new Index[] {LOGIN, Index.named("i").on("city").covering("email").build()}) {
        assertThatThrownBy(() -> open("early", index))
            .isInstanceOf(SchemaException.class)
            .hasMessageContaining("masked");
      }
    }
  }

  @Test
  void aLaterMaskShowsNoClearValueAndLetsInNoDuplicate() {
    try (var table = create("late", "email text, PRIMARY KEY (id)", BY_CITY, LOGIN)) {
      table.save(ana(1));
      table.flush();
      admin.execute("ALTER TABLE app.late ALTER email MASKED WITH DEFAULT");
      clerk.refreshSchema();

      assertOutOfUse(table, IN_OSLO, "by_city", "masked");
      assertOutOfUse(table, where("email").is(EMAIL), "login", "masked");
      assertThatThrownBy(() -> table.save(ana(2))).hasMessageContainingAll("login", "masked");
      table.maintenance().build("by_city");
      assertThat(table.find(IN_OSLO).first().orElseThrow()).containsEntry("email", "****");

      admin.execute("ALTER TABLE app.late ALTER email DROP MASKED");
      table.maintenance().build("login");
      assertThat(ids(table, where("email").is(EMAIL))).containsExactly(1);
      assertThatThrownBy(() -> table.save(ana(2))).isInstanceOf(UniqueViolationException.class);
    }
  }

  @Test
  void aMaskedKeyStopsEveryIndexAndDeletesNoOtherEntity() {
    try (var table = create("keyed", "email text, PRIMARY KEY (id, email)", BY_CITY)) {
      table.save(ana(1));
      admin.execute("ALTER TABLE app.keyed ALTER email MASKED WITH DEFAULT");
      clerk.refreshSchema();

      assertOutOfUse(table, IN_OSLO, "by_city", "masked");
      assertThatThrownBy(() -> table.deletePartition(1)).hasMessageContaining("masked");
      table.maintenance().drop("by_city");
    }
  }

  @Test
  void anEntityIsFoundByItsMaskedKey() {
    try (var table = create("single", "email text, PRIMARY KEY (email)", BY_CITY)) {
      table.save(ana(1));
      admin.execute("ALTER TABLE app.single ALTER email MASKED WITH DEFAULT");
      awaitRefusal(table, IN_OSLO);

      assertThat(Stream.generate(() -> table.getAsync(EMAIL)).limit(50).toList())
          .allSatisfy(
              read ->
                  assertThat(read.toCompletableFuture().join())
                      .contains(Map.of("id", 1, "city", "Oslo", "email", "****")));
    }
  }
}
