package io.widerow.internal.cql;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import io.widerow.config.WiderowListener.Request;
import io.widerow.internal.store.RetryingStore;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One entity table's rows in the catalog. Every change is conditional on their shared revision. */
public final class CatalogTable {
  /** One version of one index, or the header, which has no definition and no state. */
  public record Line(
      long id,
      String name,
      @Nullable String definition,
      @Nullable String state,
      int format,
      String details) {}

  /** Revision 0, with no table id, is a table that the catalog has never heard of. */
  public record Contents(long revision, @Nullable UUID tableId, List<Line> lines) {
    public static final Contents EMPTY = new Contents(0, null, List.of());
  }

  private final Requests requests;
  private final String catalog;
  private final String table;

  public CatalogTable(Requests requests, String table) {
    this.requests = requests;
    this.catalog = requests.qualified(HelperTable.CATALOG.name());
    this.table = table;
  }

  public CompletableFuture<Contents> read() {
    return RetryingStore.retrying(
            requests.environment(),
            () ->
                requests.read(
                    Request.CATALOG,
                    requests.call(
                        "SELECT revision, table_id, index_id, name, definition, state, format,"
                            + " details FROM "
                            + catalog
                            + " WHERE table_name = ?",
                        table)))
        .thenApply(
            rows -> {
              return rows.isEmpty()
                  ? Contents.EMPTY
                  : new Contents(
                      rows.get(0).getLong(0),
                      rows.get(0).getUuid(1),
                      rows.stream().filter(row -> !row.isNull(2)).map(CatalogTable::line).toList());
            });
  }

  private static Line line(Row row) {
    return new Line(
        row.getLong(2),
        String.valueOf(row.getString(3)),
        row.getString(4),
        row.getString(5),
        row.getInt(6),
        String.valueOf(row.getString(7)));
  }

  /**
   * Gives false if the revision has moved on. Not retried: one that fails may have been applied.
   */
  public CompletableFuture<Boolean> replace(
      Contents before, @Nullable UUID tableId, List<Line> lines) {
    List<Call> calls = new ArrayList<>();
    calls.add(
        requests.call(
            "UPDATE "
                + catalog
                + " USING TTL 0 SET revision = ?, table_id = ? WHERE table_name = ? IF revision = ?",
            before.revision + 1,
            tableId,
            table,
            before.revision == 0 ? null : before.revision));
    for (Line line : before.lines) {
      if (lines.stream().noneMatch(kept -> kept.id == line.id)) {
        calls.add(
            requests.call(
                "DELETE FROM " + catalog + " WHERE table_name = ? AND index_id = ?",
                table,
                line.id));
      }
    }
    for (Line line : lines) {
      if (!before.lines.contains(line)) {
        calls.add(
            requests.call(
                "INSERT INTO "
                    + catalog
                    + " (table_name, index_id, name, definition, state, format, details) VALUES (?,"
                    + " ?, ?, ?, ?, ?, ?) USING TTL 0",
                table,
                line.id,
                line.name,
                line.definition,
                line.state,
                line.format,
                line.details));
      }
    }
    return requests.write(Request.CATALOG, calls).thenApply(AsyncResultSet::wasApplied);
  }
}
