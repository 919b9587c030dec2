package io.widerow.internal.cql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import io.widerow.error.SchemaException;
import io.widerow.internal.entity.Names;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A table that the library keeps. {@code docs/storage.md} describes the columns.
 *
 * @param favoursReads whether it is created to do more compaction, so that a read meets fewer files
 */
public record HelperTable(String name, Kind kind, boolean favoursReads) {
  public static final HelperTable CATALOG = new HelperTable("widerow_catalog", Kind.CATALOG);
  public static final HelperTable STATE = new HelperTable("widerow_state", Kind.STATE);
  public static final int DEFAULT_GC_GRACE_SECONDS = 864_000;
  private static final int MAX_NAME = 48;
  // Paxos state has this as its TTL, and conditional writes time out if that is too long to store.
  private static final int MAX_PAXOS_GRACE_SECONDS = 365 * 86_400;

  // Most reads want a few hundred bytes, and each decompresses a whole chunk.
  private static final String SMALL_CHUNKS =
      " AND compression = {'class': 'LZ4Compressor', 'chunk_length_in_kb': 4}";
  private static final String LEVELLED = " AND compaction = {'class': 'LeveledCompactionStrategy'}";
  private static final Pattern BETWEEN_COLUMNS = Pattern.compile(", (?![^<]*>)");

  /** The shapes. The first column is the partition key, and the next few cluster. */
  public enum Kind {
    INDEX(1, "partition blob, key blob, version bigint, confirmed blob"),
    LEDGER(2, "entity_partition blob, entity_row blob, entry blob, value blob"),
    CLAIMS(
        0,
        "value_hash blob, claim_token uuid, committed boolean, first_hash blob, stored_write blob"),
    CATALOG(
        1,
        "table_name text, index_id bigint, name text, definition text, state text, format int,"
            + " details text, revision bigint static, table_id uuid static"),
    STATE(2, "table_name text, topic text, item text, value text"),
    /** The entity table of indexed collections. */
    ITEMS(0, "id text, properties map<text, text>, containers set<tuple<text, text, boolean>>");

    private final int clustering;
    private final String columns;

    Kind(int clustering, String columns) {
      this.clustering = clustering;
      this.columns = columns;
    }

    /** From each column's name to its type. */
    Map<String, String> columns() {
      return Maps.transformValues(
          Splitter.on(BETWEEN_COLUMNS)
              .withKeyValueSeparator(Splitter.on(' ').limit(2))
              .split(columns),
          type -> type.replace(" static", ""));
    }

    List<String> primaryKey() {
      return List.copyOf(columns().keySet()).subList(0, 1 + clustering);
    }
  }

  public HelperTable(String name, Kind kind) {
    this(name, kind, false);
  }

  public static HelperTable ledger(String table) {
    return new HelperTable(name(table + "_index_entries"), Kind.LEDGER);
  }

  public static HelperTable claims(String table) {
    return new HelperTable(name(table + "_index_claims"), Kind.CLAIMS);
  }

  /** The table that dynamic indexes share. */
  public static HelperTable shared(String table) {
    return new HelperTable(name(table + "_idx"), Kind.INDEX);
  }

  public static HelperTable index(String table, String index, int version) {
    return new HelperTable(
        name(table + "_idx" + (version == 1 ? "" : version) + "_" + index), Kind.INDEX);
  }

  /** A name that is too long keeps its start and gains a hash of the whole. */
  public static String name(String wanted) {
    return wanted.length() <= MAX_NAME
        ? wanted
        : wanted.substring(0, MAX_NAME - 9)
            + "_"
            + Hashing.murmur3_32_fixed().hashString(wanted, UTF_8);
  }

  /** Whether {@code found} has this kind's primary key and columns. Further columns do no harm. */
  public boolean fits(TableMetadata found) {
    return hasKeyOf(found)
        && kind.columns().entrySet().stream()
            .allMatch(
                wanted ->
                    found
                        .getColumn(CqlIdentifier.fromInternal(wanted.getKey()))
                        .filter(
                            column -> column.getType().asCql(false, true).equals(wanted.getValue()))
                        .isPresent());
  }

  /** The refusal of a table that has this name and does not fit. */
  public SchemaException inTheWay(String keyspace) {
    return new SchemaException(
        "Table %s.%s is in the way: Widerow needs that name for a table with the unmasked columns %s and the primary key %s. If it is Widerow's own and was altered, drop it and try again"
            .formatted(keyspace, name, kind.columns(), kind.primaryKey()));
  }

  boolean hasKeyOf(TableMetadata found) {
    return found.getPartitionKey().size() == 1
        && Lists.transform(found.getPrimaryKey(), column -> column.getName().asInternal())
            .equals(kind.primaryKey());
  }

  /** Tombstones must last as long as the entity table's, which says how late a write may be. */
  public String createCql(String keyspace, int entityGraceSeconds) {
    int gcGraceSeconds = entityGraceSeconds == 0 ? DEFAULT_GC_GRACE_SECONDS : entityGraceSeconds;
    return "CREATE TABLE IF NOT EXISTS "
        + Names.qualified(keyspace, name)
        + " ("
        + kind.columns
        + ", PRIMARY KEY ("
        + String.join(", ", kind.primaryKey())
        + "))"
        + (kind == Kind.CATALOG || kind == Kind.STATE
            ? ""
            : " WITH gc_grace_seconds = "
                + (kind == Kind.CLAIMS
                    ? Math.min(gcGraceSeconds, MAX_PAXOS_GRACE_SECONDS)
                    : gcGraceSeconds)
                + SMALL_CHUNKS)
        + (favoursReads ? LEVELLED : "")
        + ";";
  }
}
