package io.widerow.examples.spark;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigRenderOptions;
import io.widerow.IndexedTable;
import io.widerow.TableBuilder;
import io.widerow.Widerow;
import java.io.Serializable;
import java.util.Map;
import java.util.function.Function;

/**
 * Where a table is, in a form that Spark can send to its executors.
 *
 * @param driverConfig the text of the Cassandra driver's configuration, with the contact points
 * @param keyspace the keyspace
 * @param table the table
 */
public record TableAddress(String driverConfig, String keyspace, String table)
    implements Serializable {
  private static final String DEFAULTS =
      """
      datastax-java-driver {
        # An executor is busy, and pauses for garbage collection.
        basic.request.timeout = 30 seconds
        advanced.connection.init-query-timeout = 20 seconds
        advanced.control-connection.timeout = 20 seconds
        basic.load-balancing-policy.class = DcInferringLoadBalancingPolicy
        # Each task has a session, and closing one takes two seconds by default.
        advanced.session-leak.threshold = 0
        advanced.netty.io-group.shutdown.quiet-period = 0
        advanced.netty.admin-group.shutdown.quiet-period = 0
      }
      """;

  /** Opens the table for {@code work} alone, so that no lease or clean-up outlives a task. */
  <R> R open(boolean writes, Function<IndexedTable<Map<String, Object>>, R> work) {
    String config =
        ConfigFactory.parseString(driverConfig)
            .withFallback(ConfigFactory.parseString(DEFAULTS))
            .resolve()
            .root()
            .render(ConfigRenderOptions.concise());
    try (CqlSession session =
            CqlSession.builder().withConfigLoader(DriverConfigLoader.fromString(config)).build();
        IndexedTable<Map<String, Object>> opened =
            writes ? builder(session).open() : builder(session).openReadOnly()) {
      return work.apply(opened);
    }
  }

  @SuppressWarnings("unchecked") // The library's maps go from column names to values.
  private TableBuilder<Map<String, Object>> builder(CqlSession session) {
    return Widerow.on(session)
        .table(keyspace, table, (Class<Map<String, Object>>) (Class<?>) Map.class);
  }

  /** Leaves out the configuration, which may hold a password. */
  @Override
  public String toString() {
    return keyspace + "." + table;
  }
}
