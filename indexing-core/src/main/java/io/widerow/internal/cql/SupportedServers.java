package io.widerow.internal.cql;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.Version;
import io.widerow.error.SchemaException;
import org.jspecify.annotations.Nullable;

/** Refuses a server on which the promises are not known to hold. */
public final class SupportedServers {
  private static final int OLDEST_MAJOR = 4;

  private SupportedServers() {}

  /** Goes by the driver's metadata, and sends no request. */
  public static void check(CqlSession session) {
    session.getMetadata().getNodes().values().forEach(node -> check(node.getCassandraVersion()));
  }

  /** The driver has no version for a node that it has not yet seen up. */
  static void check(@Nullable Version version) {
    if (version != null && version.getMajor() < OLDEST_MAJOR) {
      throw new SchemaException(
          "Widerow needs Apache Cassandra 4.0 or later, since exact indexes rest on how it treats timestamps, read repair and conditional writes. A node reports version "
              + version
              + ", as do Cassandra 3 and other databases that speak CQL");
    }
  }
}
