package io.widerow.testing;

import com.datastax.oss.driver.api.core.CqlSession;
import com.google.common.collect.Sets;
import io.widerow.internal.entity.Cells;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.Lanes;
import io.widerow.internal.index.Placement;
import io.widerow.internal.index.RowId;
import io.widerow.internal.key.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Checks that an entity table, its index tables and its ledger agree and hold nothing stale. Flush
 * the table first. The rows kept for keys that an entity will have once a cell expires count as
 * stale, so check a table with mixed TTLs after they have run out.
 */
public final class ThreeTableCheck {
  private final HelperTables tables;
  private final List<String> faults = new ArrayList<>();
  private final Map<RowId, HelperTables.StoredRow> unclaimedRows = new HashMap<>();
  private final Set<RowId> directory = new HashSet<>();
  private final Set<HelperTables.RecordedKey> unclaimedRecords;

  // Before 5.0 no read tells a collection's TTL, so the library must expect it to expire any time.
  private final boolean hidesCollectionTtls;

  private ThreeTableCheck(HelperTables tables, boolean hidesCollectionTtls) {
    this.tables = tables;
    this.hidesCollectionTtls = hidesCollectionTtls;
    for (HelperTables.StoredRow row : tables.indexRows()) {
      if (Placement.isDirectory(row.id().partition())) {
        directory.add(row.id());
      } else if (unclaimedRows.put(row.id().logical(), row) != null) {
        faults.add("stale second copy of a row in " + row.id().table());
      }
    }
    unclaimedRecords = new HashSet<>(tables.recordedKeys());
  }

  /** One line for each fault. Each starts with missing, stale, wrong, unconfirmed or open. */
  public static List<String> faults(CqlSession session, String keyspace, String table) {
    boolean before5 =
        session.getMetadata().getNodes().values().stream()
            .anyMatch(node -> node.getCassandraVersion().getMajor() < 5);
    return new ThreeTableCheck(new HelperTables(session, keyspace, table), before5).check();
  }

  private List<String> check() {
    List<BoundIndex> indexes = tables.indexes();
    for (Cells entity : tables.entities()) {
      for (BoundIndex index : indexes) {
        index.keys(entity, Lanes.ALL).forEach(key -> check(index, entity, key));
        if (hidesCollectionTtls) {
          allowKeysWithoutCollections(index, entity);
        }
      }
    }
    for (BoundIndex index : indexes) {
      unclaimedRows.keySet().stream()
          .filter(row -> index.placement().owns(row.partition()))
          .toList()
          .forEach(row -> report("stale row", index, unclaimedRows.remove(row).id().key()));
      for (HelperTables.RecordedKey record : unclaimedRecords) {
        if (record.index() == index.id()) {
          report("stale record", index, record.key());
        }
      }
    }
    unclaimedRows.keySet().forEach(row -> faults.add("stale row of no index in " + row.table()));
    count("open intents", tables.openIntents().size());
    count("open claims", tables.claims().size());
    return faults;
  }

  private void check(BoundIndex index, Cells entity, Bytes key) {
    EntityKey entityKey = entity.key(tables.shape());
    RowId id = index.row(key, entityKey);
    HelperTables.StoredRow row = unclaimedRows.remove(id);
    if (row == null || row.version() == null) {
      report("missing row", index, id.key());
    } else if (row.confirmed() == null) {
      List<Column> present = index.inputs().stream().filter(in -> entity.get(in) != null).toList();
      boolean mayExpire = hidesCollectionTtls && present.stream().anyMatch(Column::isMultiCell);
      if (index.isCovering() && !present.isEmpty() && !mayExpire) {
        report("unconfirmed row", index, id.key());
      }
    } else if (!row.confirmed().equals(Bytes.copyOf(index.pack(entity)))) {
      report("wrong covered values", index, id.key());
    }
    if (!unclaimedRecords.remove(
        new HelperTables.RecordedKey(index.id(), HelperTables.ledgerKey(entityKey), key))) {
      report("missing record", index, id.key());
    }
    if (index.placement().isBucketed() && !directory.contains(index.directoryRow(key))) {
      report("missing directory entry", index, id.key());
    }
  }

  private void allowKeysWithoutCollections(BoundIndex index, Cells entity) {
    EntityKey entityKey = entity.key(tables.shape());
    for (Set<Column> gone : Sets.powerSet(Sets.filter(index.keyInputs(), Column::isMultiCell))) {
      Cells later = entity.copy();
      gone.forEach(column -> later.set(column, null));
      for (Bytes key : index.keys(later, Lanes.ALL)) {
        unclaimedRows.remove(index.row(key, entityKey));
        unclaimedRecords.remove(
            new HelperTables.RecordedKey(index.id(), HelperTables.ledgerKey(entityKey), key));
      }
    }
  }

  private void report(String fault, BoundIndex index, Bytes key) {
    faults.add(fault + " in " + index.name() + ": " + index.describe(key) + " " + key);
  }

  private void count(String fault, long count) {
    if (count > 0) {
      faults.add(fault + ": " + count);
    }
  }
}
