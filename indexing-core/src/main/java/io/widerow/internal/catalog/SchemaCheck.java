package io.widerow.internal.catalog;

import static io.widerow.internal.catalog.SchemaBaseline.NEVER_DROPPED;

import io.widerow.error.InvalidInputException;
import io.widerow.internal.cql.HelperTable;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides what changes to the schema mean for the indexes in the catalog. An index stops covering a
 * column that was dropped. If its rows can no longer be trusted or kept, it goes out of use.
 *
 * <p>Both are permanent, since writers then leave the column or the index alone. So a writer stores
 * the result in the catalog before it relies on it, and undoing the change brings nothing back.
 */
record SchemaCheck(Schema schema, Listing listing) {

  /** The listing as it should be stored. Idempotent. */
  Listing result() {
    return listing.with(listing.entries().stream().map(this::checked).toList());
  }

  private IndexEntry checked(IndexEntry entry) {
    if (entry.outOfUse() != null) {
      return entry;
    }
    String reason = tableChange(entry);
    if (reason != null) {
      return entry.outOfUse(reason);
    }
    try {
      IndexEntry narrowed = entry.covering(stillCovered(entry));
      reason = columnChange(entry, narrowed, narrowed.bind(schema.shape()));
      return reason == null ? narrowed : entry.outOfUse(reason);
    } catch (InvalidInputException e) {
      return entry.outOfUse(String.valueOf(e.getMessage()));
    }
  }

  private @Nullable String tableChange(IndexEntry entry) {
    String table = schema.shape().table();
    SchemaBaseline baseline = entry.baseline();
    if (schema.table(table).isEmpty()) {
      return "table " + table + " was dropped";
    } else if (baseline == null
        ? !Objects.equals(listing.tableId(), schema.idOf(table))
        : !isSameTable(baseline, table)) {
      return "table " + table + " was dropped and created again";
    } else if (baseline != null
        && !entry.covered().isEmpty()
        && schema.wasTruncatedAfter(table, baseline.time())) {
      // The rows of any other index are checked against their entities.
      return "table " + table + " was truncated without its indexes";
    }
    for (HelperTable helper : List.of(HelperTable.ledger(table), entry.helperTable())) {
      if (!schema.isIntact(helper) || (baseline != null && !isSameTable(baseline, helper.name()))) {
        return "its helper table " + helper.name() + " was dropped or altered";
      } else if (baseline != null && schema.wasTruncatedAfter(helper.name(), baseline.time())) {
        return "its helper table " + helper.name() + " was truncated";
      }
    }
    return null;
  }

  private boolean isSameTable(SchemaBaseline baseline, String table) {
    return SchemaBaseline.identityOf(schema, table).equals(baseline.tables().get(table));
  }

  private List<String> stillCovered(IndexEntry entry) {
    List<String> covered = new ArrayList<>(entry.covered());
    for (int i = schema.shape().primaryKey().size(); i < covered.size(); i++) {
      if (wasDropped(entry, covered.get(i))) {
        covered.set(i, BoundIndex.DROPPED_COLUMN);
      }
    }
    return covered;
  }

  /** Format 1 noted no baseline, so there any drop may have come after the index. */
  private boolean wasDropped(IndexEntry entry, String name) {
    SchemaBaseline baseline = entry.baseline();
    Column column = schema.shape().find(name);
    return column == null
        || !column.name().equals(name)
        || SchemaBaseline.droppedAt(schema, name)
            != (baseline == null
                ? NEVER_DROPPED
                : baseline.columns().getOrDefault(name, NEVER_DROPPED));
  }

  private @Nullable String columnChange(IndexEntry entry, IndexEntry narrowed, BoundIndex index) {
    TableShape shape = schema.shape();
    SchemaBaseline baseline = entry.baseline();
    for (Column column : index.keyInputs()) {
      if (baseline == null
          ? !IndexEntry.typeOf(shape, column).equals(entry.types().get(column.name()))
          : baseline.columns().containsKey(column.name()) && wasDropped(entry, column.name())) {
        return "column " + column.name() + " was dropped and added again";
      }
    }
    if (index.followsExistence() && !narrowed.equals(entry)) {
      List<String> dropped = new ArrayList<>(entry.covered());
      dropped.removeAll(narrowed.covered());
      return "it covered the dropped columns " + dropped + ", and entities may have gone with them";
    }
    return baseline == null ? null : baseline.keyChange(SchemaBaseline.of(schema, index, 0));
  }
}
