package io.widerow.internal.maintenance;

import io.widerow.internal.catalog.Catalog;
import io.widerow.internal.catalog.Listing;
import io.widerow.internal.cql.Ddl;
import io.widerow.internal.cql.HelperTable;
import java.util.Set;

/**
 * Empties a table and its helper tables. Cassandra truncates one table at a time, and a write in
 * between would leave them inconsistent. So the indexes go out of use first, and start again as new
 * ones.
 */
record Truncation(String table, Catalog catalog, CatalogBarrier barrier, Ddl ddl) {
  private static final Set<HelperTable.Kind> OF_ONE_TABLE =
      Set.of(HelperTable.Kind.INDEX, HelperTable.Kind.LEDGER, HelperTable.Kind.CLAIMS);

  /** Gives the catalog with the new indexes, which are write-only. */
  Listing run() {
    // This comes first, so that nothing has changed if Cassandra refuses, as it does while a node
    // is down.
    ddl.truncate(table);
    Listing stopped = catalog.markAllOutOfUse("truncate() is under way, or did not finish");
    barrier.awaitWriters(stopped.revision());
    catalog.tablesFor(stopped.entries()).stream()
        .filter(helper -> OF_ONE_TABLE.contains(helper.kind()) && ddl.exists(helper))
        .forEach(helper -> ddl.truncate(helper.name()));
    return catalog.restartEmptied();
  }
}
