package io.widerow.testing;

import static java.util.stream.Collectors.toSet;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Iterables;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.internal.cql.HelperTable;
import io.widerow.internal.cql.Shapes;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.Names;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.entity.Values;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.RowId;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.Serialized;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** The helper tables of one entity table, read with plain CQL and none of the engine's I/O. */
public final class HelperTables {
  // Small pages, because the server's tombstone limit is for each page.
  private static final int PAGE = 50;
  private static final byte FORMAT_1_INTENT = 1;
  private static final byte INTENT = 3;
  private static final byte RECORD = 2;

  /** An index row or a directory entry. {@code confirmed} is null unless it is confirmed. */
  public record StoredRow(RowId id, Long version, Bytes confirmed) {}

  /** One key of one ledger record. {@code entity} is as {@link #ledgerKey} gives it. */
  public record RecordedKey(long index, List<Bytes> entity, Bytes key) {}

  private final CqlSession session;
  private final TableShape shape;

  public HelperTables(CqlSession session, String keyspace, String table) {
    this.session = session;
    shape =
        Shapes.of(
            Shapes.find(session, keyspace, table),
            new Values(session.getContext().getCodecRegistry()),
            null);
  }

  public TableShape shape() {
    return shape;
  }

  /** The catalog's indexes, in every state. */
  public List<BoundIndex> indexes() {
    String cql = "SELECT * FROM " + qualified(HelperTable.CATALOG.name()) + " WHERE table_name = ?";
    return scan(cql, shape.table()).stream()
        .filter(row -> !row.isNull("definition"))
        .map(this::bind)
        .toList();
  }

  private BoundIndex bind(Row row) {
    try {
      JsonNode details = new ObjectMapper().readTree(row.getString("details"));
      return new BoundIndex(
          shape,
          row.getLong("index_id"),
          details.path("table").asText(),
          Index.fromJson(row.getString("definition")),
          IndexState.valueOf(row.getString("state")),
          details.path("covered").valueStream().map(JsonNode::asText).toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public List<Cells> entities() {
    List<Cells> entities = new ArrayList<>();
    for (Row row : scan("SELECT * FROM " + shape.cql())) {
      Cells cells = new Cells(shape);
      for (Column column : shape.columns()) {
        cells.set(column, row.getBytesUnsafe(CqlIdentifier.fromInternal(column.name())));
      }
      // Static cells alone make a row without a clustering.
      if (cells.get(Iterables.getLast(shape.primaryKey())) != null) {
        entities.add(cells);
      }
    }
    return entities;
  }

  /** Every live row of every index table, directory entries included. */
  public List<StoredRow> indexRows() {
    List<StoredRow> rows = new ArrayList<>();
    for (String table : indexes().stream().map(BoundIndex::table).collect(toSet())) {
      for (Row row : scan("SELECT * FROM " + qualified(table))) {
        rows.add(
            new StoredRow(
                new RowId(table, bytes(row, "partition"), bytes(row, "key")),
                row.get("version", Long.class),
                confirmed(row)));
      }
    }
    return rows;
  }

  public List<Long> indexIds() {
    return indexes().stream().map(BoundIndex::id).toList();
  }

  /** The number of rows in each partition of the index tables. */
  public Collection<Long> rowsPerPartition() {
    return indexRows().stream()
        .collect(Collectors.groupingBy(row -> row.id().partition(), Collectors.counting()))
        .values();
  }

  /** Every live cell of the ledger. */
  public List<Row> ledger() {
    return scan("SELECT * FROM " + qualified(HelperTable.ledger(shape.table()).name()));
  }

  public List<Row> openIntents() {
    return ledger().stream()
        .filter(cell -> kind(cell) == INTENT || kind(cell) == FORMAT_1_INTENT)
        .toList();
  }

  public List<RecordedKey> recordedKeys() {
    List<RecordedKey> recorded = new ArrayList<>();
    for (Row cell : Iterables.filter(ledger(), cell -> kind(cell) == RECORD)) {
      long index = bytes(cell, "entry").buffer().getLong();
      List<Bytes> entity = List.of(bytes(cell, "entity_partition"), bytes(cell, "entity_row"));
      ByteBuffer afterTimes = bytes(cell, "value").from(2 * Long.BYTES).buffer();
      Serialized.splitFields(afterTimes)
          .forEach(key -> recorded.add(new RecordedKey(index, entity, Bytes.copyOf(key))));
    }
    return recorded;
  }

  /** How the ledger names an entity. */
  public static List<Bytes> ledgerKey(EntityKey entity) {
    return List.of(entity.partition(), entity.row());
  }

  /** The claims on unique values that are held now. */
  public List<Row> claims() {
    return indexes().stream().anyMatch(index -> index.definition().isUnique())
        ? scan("SELECT * FROM " + qualified(HelperTable.claims(shape.table()).name()))
        : List.of();
  }

  private static Bytes confirmed(Row row) {
    Bytes confirmed = bytes(row, "confirmed");
    return Bytes.EMPTY.equals(confirmed) ? null : confirmed;
  }

  private static int kind(Row cell) {
    return bytes(cell, "entry").at(Long.BYTES);
  }

  private static Bytes bytes(Row row, String column) {
    return row.isNull(column) ? null : Bytes.copyOf(row.getBytesUnsafe(column));
  }

  private String qualified(String table) {
    return Names.qualified(shape.keyspace(), table);
  }

  private List<Row> scan(String cql, Object... values) {
    return session
        .execute(
            SimpleStatement.newInstance(cql, values)
                .setPageSize(PAGE)
                .setConsistencyLevel(ConsistencyLevel.LOCAL_QUORUM))
        .all();
  }
}
