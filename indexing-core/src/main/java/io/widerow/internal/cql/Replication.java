package io.widerow.internal.cql;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.widerow.error.SchemaException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/**
 * Where a keyspace's replicas are, and where this client is.
 *
 * @param factors the replicas in each data centre; SimpleStrategy has one entry that names none
 * @param localDataCentres those whose nodes coordinate the client's requests; normally one
 */
public record Replication(Map<String, Integer> factors, Set<String> localDataCentres) {
  /** Reads the driver's metadata, and blocks only if that lacks the keyspace. */
  public static Replication of(CqlSession session, String keyspace) {
    CqlIdentifier id = CqlIdentifier.fromInternal(keyspace);
    Map<String, String> settings =
        session
            .getMetadata()
            .getKeyspace(id)
            .or(() -> session.refreshSchema().getKeyspace(id))
            .orElseThrow(() -> new SchemaException("There is no keyspace " + keyspace))
            .getReplication();
    if (settings.values().stream().anyMatch(value -> value.matches("\\d+/[1-9]\\d*"))) {
      throw new SchemaException(
          "Keyspace "
              + keyspace
              + " has transient replicas, with which a later read can miss what an earlier one saw; give it full replicas only");
    }
    return new Replication(
        ImmutableMap.copyOf(
            Maps.transformValues(
                Maps.filterValues(settings, value -> value.matches("[1-9]\\d*")),
                Integer::valueOf)),
        session.getMetadata().getNodes().values().stream()
            .filter(node -> node.getDistance() == NodeDistance.LOCAL)
            .map(Node::getDatacenter)
            .filter(Objects::nonNull)
            .collect(toImmutableSet()));
  }

  boolean spansDataCentres() {
    return factors.size() > 1;
  }

  int total() {
    return factors.values().stream().mapToInt(Integer::intValue).sum();
  }

  /** The replicas in the client's data centre. */
  int local() {
    return factors.getOrDefault(localDataCentre(), total());
  }

  String localDataCentre() {
    return String.join(" and ", new TreeSet<>(localDataCentres));
  }
}
