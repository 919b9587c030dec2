package io.widerow.it.engine;

import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.error.InvalidInputException;
import io.widerow.index.Index;
import io.widerow.it.support.TestKeyspace;
import io.widerow.testkit.ChildJvmCluster;
import io.widerow.testkit.Cluster;
import io.widerow.testkit.ClusterSpec;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A TTL that ends after January 2038 is accepted exactly if the cluster accepts it. */
class LongTtlIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();
  @RegisterExtension final Tables tables = new Tables(keyspace);

  private static final Duration LONGEST = Duration.ofDays(7300);
  private static final String COLUMNS = "id int PRIMARY KEY, email text";
  private static final Index UNIQUE =
      Index.named("by_email").partitionBy("email").unique().coveringAll().build();

  record Login(int id, String email) {}

  @Test
  void aClusterThatCannotStoreItRefusesItBeforeAnythingIsWritten() {
    tables.create(COLUMNS);
    IndexedTable<Login> logins = tables.open(Login.class, UNIQUE);

    assertThatThrownBy(() -> logins.withTtl(LONGEST).save(new Login(1, "a")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("storage_compatibility_mode");

    logins.save(new Login(2, "a"));
    assertThat(logins.find(where("email").is("a")).list()).containsExactly(new Login(2, "a"));
  }

  @Test
  void aClusterThatCanStoreItGivesItToTheEntity() {
    ClusterSpec spec = ClusterSpec.ofNodes(1).withSetting("storage_compatibility_mode", "NONE");
    try (Cluster cluster = ChildJvmCluster.start(spec);
        CqlSession session = cluster.connect()) {
      cluster.createKeyspace(session, "app");
      session.execute("CREATE TABLE app.logins (" + COLUMNS + ")");
      try (IndexedTable<Login> logins =
          Widerow.on(session).table("app", "logins", Login.class).indexes(UNIQUE).open()) {
        logins.withTtl(LONGEST).save(new Login(1, "a"));

        assertThat(session.execute("SELECT TTL(email) FROM app.logins").one().getInt(0))
            .isBetween((int) LONGEST.minusHours(1).toSeconds(), (int) LONGEST.toSeconds());
        assertThat(logins.find(where("email").is("a")).list()).containsExactly(new Login(1, "a"));
        assertThat(logins.maintenance().verify().isClean()).isTrue();
      }
    }
  }
}
