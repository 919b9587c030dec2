package io.widerow.internal.cql;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Reads the catalog of every entity table, because two of them can derive one helper table name.
 */
public final class CatalogScan {
  private CatalogScan() {}

  /**
   * Whether any index in the keyspace keeps, or any dynamic one would keep, its rows in {@code
   * table}.
   */
  public static CompletableFuture<Boolean> isInUse(Requests requests, String table) {
    String field = "\"table\":\"" + table + "\"";
    AtomicBoolean used = new AtomicBoolean();
    return requests
        .forEachPage(
            requests.call(
                "SELECT table_name, details FROM "
                    + requests.qualified(HelperTable.CATALOG.name())),
            1000,
            rows ->
                completedFuture(
                    used.compareAndSet(
                        false,
                        rows.stream()
                            .anyMatch(
                                row ->
                                    HelperTable.shared(String.valueOf(row.getString(0)))
                                            .name()
                                            .equals(table)
                                        || String.valueOf(row.getString(1)).contains(field)))))
        .thenApply(done -> used.get());
  }
}
