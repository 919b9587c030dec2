package io.widerow.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.servererrors.ReadFailureException;
import com.google.common.collect.Lists;
import io.widerow.it.support.SentRequest;
import io.widerow.it.support.TestClusters;
import io.widerow.it.support.TestKeyspace;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SharedNodeIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  private static final String INSERT = "INSERT INTO t (p, c, v) VALUES (?, ?, 'x')";
  private final CqlSession session = keyspace.session();

  @BeforeAll
  static void createTable() {
    keyspace.ddl("CREATE TABLE t (p int, c int, v text, PRIMARY KEY (p, c))");
  }

  @Test
  void theRecorderSeesEachBatchAndEachPageWithItsCql() {
    PreparedStatement insert = session.prepare(INSERT);
    String select = "SELECT c FROM t WHERE p = 1";
    BatchStatement batch =
        BatchStatement.newInstance(
                BatchType.UNLOGGED, insert.bind(1, 1), insert.bind(1, 2), insert.bind(1, 3))
            .setConsistencyLevel(ConsistencyLevel.ALL);
    long before = keyspace.requests().count();

    List<SentRequest> sent =
        keyspace
            .requests()
            .during(
                () -> {
                  session.execute(batch);
                  session.execute(SimpleStatement.newInstance(select).setPageSize(2)).all();
                });

    assertThat(sent)
        .extracting(SentRequest::cql)
        .containsExactly(List.of(INSERT, INSERT, INSERT), List.of(select), List.of(select));
    assertThat(sent).extracting(SentRequest::isRead).containsExactly(false, true, true);
    assertThat(sent)
        .extracting(SentRequest::consistency)
        .containsExactly("ALL", "LOCAL_ONE", "LOCAL_ONE");
    assertThat(keyspace.requests().count() - before).isEqualTo(3);
  }

  @Test
  void theRecorderSeesTheServersWarnings() {
    List<SentRequest> sent =
        keyspace.requests().during(() -> session.execute("SELECT count(*) FROM t"));

    assertThat(sent.get(0).warnings()).anyMatch(warning -> warning.contains("Aggregation query"));
  }

  @Test
  void aReadFailsJustPastTheTombstoneLimit() {
    PreparedStatement delete = session.prepare("DELETE v FROM t WHERE p = 2 AND c = ?");
    List<Integer> rows = IntStream.rangeClosed(0, TestClusters.TOMBSTONE_LIMIT).boxed().toList();
    for (List<Integer> some : Lists.partition(rows, 500)) {
      session.execute(
          BatchStatement.newInstance(BatchType.UNLOGGED)
              .addAll(some.stream().map(c -> delete.bind(c)).toList()));
    }

    assertThat(session.execute("SELECT * FROM t WHERE p = 2 AND c > 0").all()).isEmpty();
    assertThatThrownBy(() -> session.execute("SELECT * FROM t WHERE p = 2"))
        .isInstanceOf(ReadFailureException.class);
  }

  @Test
  void viewsAndSasiIndexesAreEnabled() {
    keyspace.ddl(
        "CREATE TABLE people (id int PRIMARY KEY, name text)",
        "CREATE CUSTOM INDEX ON people (name) USING 'org.apache.cassandra.index.sasi.SASIIndex'",
        "CREATE MATERIALIZED VIEW by_name AS SELECT name, id FROM people"
            + " WHERE name IS NOT NULL AND id IS NOT NULL PRIMARY KEY (name, id)");
    session.execute("INSERT INTO people (id, name) VALUES (7, 'Ana')");

    assertThat(session.execute("SELECT id FROM by_name WHERE name = 'Ana'").all()).hasSize(1);
  }

  @Test
  void neitherTheServerNorTheOldDriverIsOnTheClassPath() {
    ClassLoader loader = getClass().getClassLoader();

    assertThat(loader.getResource("org/apache/cassandra/service/CassandraDaemon.class")).isNull();
    assertThat(loader.getResource("com/datastax/driver/core/Cluster.class")).isNull();
  }
}
