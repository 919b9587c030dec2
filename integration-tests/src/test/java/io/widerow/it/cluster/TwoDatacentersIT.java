package io.widerow.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.widerow.testkit.CassandraExtension;
import io.widerow.testkit.Cluster;
import io.widerow.testkit.ClusterSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TwoDatacentersIT {
  @RegisterExtension
  static final CassandraExtension cassandra =
      CassandraExtension.onOwnCluster(
          ClusterSpec.ofNodes(1).withDatacenters(2).withSetting("tombstone_warn_threshold", 77));

  @Test
  void aWriteToEachQuorumIsReadLocallyInTheOtherDataCentre(CqlSession session) {
    cassandra.ddl("CREATE TABLE t (id int PRIMARY KEY)");
    session.execute(
        SimpleStatement.newInstance("INSERT INTO t (id) VALUES (1)")
            .setConsistencyLevel(ConsistencyLevel.EACH_QUORUM));

    Cluster second = cassandra.ownCluster().datacenter("datacenter2");
    try (CqlSession remote = second.sessionBuilder().withKeyspace(cassandra.keyspace()).build()) {
      ResultSet rows = remote.execute("SELECT id FROM t WHERE id = 1");

      assertThat(rows.all()).hasSize(1);
      assertThat(rows.getExecutionInfo().getCoordinator().getDatacenter()).isEqualTo("datacenter2");
    }
  }

  @Test
  void aSettingReachesTheServer(CqlSession session) {
    String select =
        "SELECT value FROM system_views.settings WHERE name = 'tombstone_warn_threshold'";

    assertThat(session.execute(select).one().getString(0)).isEqualTo("77");
  }

  @Test
  void anUnknownDataCentreIsRefusedWithTheRightOnes() {
    assertThatThrownBy(() -> cassandra.ownCluster().datacenter("mars"))
        .hasMessageContaining("[datacenter1, datacenter2]");
  }
}
