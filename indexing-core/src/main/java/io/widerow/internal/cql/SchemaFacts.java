package io.widerow.internal.cql;

import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.ImmutableTable;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the system tables say about a keyspace that the driver's metadata leaves out.
 *
 * @param version the schema version of the node that was asked
 * @param truncatedAt by table id, in milliseconds of a server's clock
 * @param droppedAt by table and column, in milliseconds; it stays when the column is added again
 * @param masked the masked columns of each table
 */
public record SchemaFacts(
    @Nullable UUID version,
    Map<UUID, Long> truncatedAt,
    ImmutableTable<String, String, Long> droppedAt,
    ImmutableSetMultimap<String, String> masked) {
  public static final SchemaFacts UNREAD =
      new SchemaFacts(null, Map.of(), ImmutableTable.of(), ImmutableSetMultimap.of());
}
