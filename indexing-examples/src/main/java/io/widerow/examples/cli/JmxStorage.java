package io.widerow.examples.cli;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.widerow.compare.Storage;
import io.widerow.testkit.Addresses;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.management.JMException;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** Flushes and measures through each node's JMX port, as {@code nodetool} does. */
record JmxStorage(List<InetSocketAddress> nodes) implements Storage {
  private static final String METRICS = "org.apache.cassandra.metrics:";
  private static final Duration COMPACTION_PATIENCE = Duration.ofMinutes(2);

  private interface Call {
    long on(MBeanServerConnection node) throws IOException, JMException;
  }

  /** For nodes in child JVMs, which each know the loopback port that they were given. */
  static JmxStorage ofChildNodes(CqlSession session) {
    SimpleStatement port =
        SimpleStatement.newInstance(
            "SELECT value FROM system_views.system_properties WHERE name = 'cassandra.jmx.local.port'");
    return new JmxStorage(
        session.getMetadata().getNodes().values().stream()
            .map(
                node ->
                    Addresses.parse(
                        "127.0.0.1:"
                            + requireNonNull(session.execute(port.setNode(node)).one())
                                .getString(0)))
            .toList());
  }

  @Override
  public void flush(String keyspace) {
    sum(
        node -> {
          node.invoke(
              new ObjectName("org.apache.cassandra.db:type=StorageService"),
              "forceKeyspaceFlush",
              new Object[] {keyspace, new String[0]},
              new String[] {String.class.getName(), String[].class.getName()});
          return 0;
        });
    long deadline = System.nanoTime() + COMPACTION_PATIENCE.toNanos();
    while (compactingTables(keyspace) > 0) {
      if (System.nanoTime() - deadline > 0) {
        System.err.println("Compactions are still running, and will blur the figures");
        return;
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(500));
    }
  }

  @Override
  public long bytes(String keyspace, String table) {
    String size = ",keyspace=" + keyspace + ",name=LiveDiskSpaceUsed,scope=" + table;
    // A legacy index is a table of its own; SAI's files are counted with their table's.
    return metric("type=Table" + size, "Count") + metric("type=IndexTable" + size + ".*", "Count");
  }

  /** Unlike a table's own count, this one includes the compactions that are running. */
  private long compactingTables(String keyspace) {
    return sum(
        node ->
            node.getAttribute(
                            new ObjectName(
                                METRICS + "type=Compaction,name=PendingTasksByTableName"),
                            "Value")
                        instanceof Map<?, ?> keyspaces
                    && keyspaces.get(keyspace) instanceof Map<?, ?> tables
                ? tables.size()
                : 0);
  }

  private long metric(String pattern, String attribute) {
    return sum(
        node -> {
          long total = 0;
          for (ObjectName name : node.queryNames(new ObjectName(METRICS + pattern), null)) {
            total += ((Number) node.getAttribute(name, attribute)).longValue();
          }
          return total;
        });
  }

  /** Tries the connections first, so that a wrong address does not fail after a long load. */
  void checkReachable() {
    sum(node -> node.getMBeanCount());
  }

  @CanIgnoreReturnValue
  @SuppressWarnings("BanJNDI") // The operator names their own nodes, as they would to nodetool.
  private long sum(Call call) {
    long total = 0;
    for (InetSocketAddress node : nodes) {
      String address = Addresses.format(node);
      try (JMXConnector jmx =
          JMXConnectorFactory.connect(
              new JMXServiceURL("service:jmx:rmi:///jndi/rmi://" + address + "/jmxrmi"))) {
        total += call.on(jmx.getMBeanServerConnection());
      } catch (IOException | JMException | SecurityException e) {
        throw new CommandException(
            "Cannot use JMX at " + address + ": " + Throwables.getRootCause(e).getMessage(), e);
      }
    }
    return total;
  }
}
