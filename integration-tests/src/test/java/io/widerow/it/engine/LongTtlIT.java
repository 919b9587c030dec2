package io.widerow.it.engine;

import static io.widerow.query.Condition.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.collection.WideRows;
import io.widerow.error.InvalidInputException;
import io.widerow.index.Index;
import io.widerow.it.support.TestKeyspace;
import io.widerow.testkit.ChildJvmCluster;
import io.widerow.testkit.Cluster;
import io.widerow.testkit.ClusterSpec;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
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
  void wideRowsRefuseItToo() {
    WideRows<String, Void> groups =
        Widerow.on(keyspace.session()).wideRows(keyspace.name(), "groups").openGroups(String.class);

    assertThatThrownBy(() -> groups.withTtl(LONGEST).add("admins", "ana"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("storage_compatibility_mode");

    assertThat(keyspace.session().execute("SELECT * FROM groups")).isEmpty();
    groups.withTtl(Duration.ofDays(1)).add("admins", "ana");
    assertThat(groups.contains("admins", "ana")).isTrue();
  }

  @Test
  void aBurstOfWritesAsksTheClusterAFewAtATime() {
    FaultySession session = new FaultySession(keyspace.session());
    WideRows<String, Void> groups =
        Widerow.on(session)
            .wideRows(keyspace.name(), "burst")
            .openGroups(String.class)
            .withTtl(LONGEST);
    assertThatThrownBy(() -> groups.add("admins", "ana")).isInstanceOf(InvalidInputException.class);
    CompletableFuture<Void> answering = new CompletableFuture<>();
    AtomicInteger sent = new AtomicInteger();
    session.answerWith(
        statement -> {
          sent.incrementAndGet();
          return answering.thenCompose(now -> session.forward(statement));
        });

    List<CompletionStage<Void>> adds =
        Stream.generate(() -> groups.addAsync("admins", "ana", null)).limit(100).toList();

    assertThat(sent).hasValueBetween(1, 16);
    answering.complete(null);
    for (CompletionStage<Void> add : adds) {
      assertThatThrownBy(add.toCompletableFuture()::join)
          .hasCauseInstanceOf(InvalidInputException.class);
    }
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
