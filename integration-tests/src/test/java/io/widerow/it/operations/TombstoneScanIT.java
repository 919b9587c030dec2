package io.widerow.it.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.servererrors.ReadFailureException;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.entity.EntityRow;
import io.widerow.index.Index;
import io.widerow.index.Layout;
import io.widerow.it.support.Parallel;
import io.widerow.it.support.TestClusters;
import io.widerow.it.support.TestKeyspace;
import io.widerow.maintenance.Report;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TombstoneScanIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onSharedNode();

  private static final int DEAD = TestClusters.TOMBSTONE_LIMIT * 3 / 2;
  private static final int LIVE_AT_EACH_END = 600;

  @Test
  void aPartitionWithMoreTombstonesThanTheLimitIsBuiltAndVerifiedRowForRow() {
    keyspace.ddl(
        "CREATE TABLE queue (tenant text, zone int, lane text, at timeuuid, state text, note text static,"
            + " PRIMARY KEY ((tenant, zone), lane, at)) WITH CLUSTERING ORDER BY (lane ASC, at DESC)");
    CqlSession session = keyspace.session();
    session.execute("INSERT INTO queue (tenant, zone, note) VALUES ('only static', 1, 'x')");
    int rows = DEAD + 2 * LIVE_AT_EACH_END;
    try (IndexedTable<EntityRow> table =
        Widerow.on(session).table(keyspace.name(), "queue", EntityRow.class).open()) {
      Parallel.forEach(
          IntStream.range(0, rows).iterator(),
          256,
          i -> {
            Object[] key = {
              "t",
              1,
              "é",
              com.datastax.oss.driver.api.core.uuid.Uuids.startOf(1_700_000_000_000L + i * 1000L)
            };
            return i < LIVE_AT_EACH_END || i >= rows - LIVE_AT_EACH_END
                ? table.update(key).set("state", "s" + i).executeAsync()
                : table.deleteAsync(key);
          });
      assertThatThrownBy(() -> session.execute("SELECT * FROM queue").all())
          .isInstanceOf(ReadFailureException.class);

      Report built =
          table
              .maintenance()
              .add(Index.named("by_state").on("state").layout(Layout.wideRow()).build());

      assertThat(built).isEqualTo(new Report(2 * LIVE_AT_EACH_END, 0, Map.of(), List.of()));
      Object partition =
          session
              .execute("SELECT partition FROM queue_idx_by_state LIMIT 1")
              .one()
              .getByteBuffer(0);
      PreparedStatement delete =
          session.prepare("DELETE FROM queue_idx_by_state WHERE partition = ? AND key = ?");
      Parallel.forEach(
          IntStream.range(0, DEAD).iterator(),
          64,
          i -> session.executeAsync(delete.bind(partition, UTF_8.encode("\u0003s2x" + i))));

      assertThat(table.maintenance().repair())
          .isEqualTo(new Report(2 * LIVE_AT_EACH_END, 2 * LIVE_AT_EACH_END, Map.of(), List.of()));
    }
  }
}
