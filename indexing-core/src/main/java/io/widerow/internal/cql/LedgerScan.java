package io.widerow.internal.cql;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.Row;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Ledger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Reads the ledgers of neighbouring entities by their tokens. For a table without clustering. */
public final class LedgerScan {
  private static final int PAGE = 2000;

  private final TokenScan<Row> scan;

  public LedgerScan(Requests requests, TableShape shape) {
    String table = HelperTable.ledger(shape.table()).name();
    scan =
        new TokenScan<>(
            requests,
            table,
            "SELECT entity_partition, entry, value, entity_row FROM " + requests.qualified(table),
            row -> row);
  }

  /**
   * Starts the read, and gives the ledger of any of {@code entities}, which lie between the tokens.
   */
  public Function<EntityKey, CompletableFuture<Ledger>> read(
      long firstToken, long lastToken, Set<EntityKey> entities) {
    Map<Bytes, List<Row>> cells = new HashMap<>();
    entities.forEach(entity -> cells.put(entity.partition(), new ArrayList<>()));
    CompletableFuture<Void> scanned =
        entities.isEmpty()
            ? Futures.done()
            : scan.run(
                firstToken - 1,
                lastToken,
                PAGE,
                page -> {
                  for (Row row : page.rows()) {
                    List<Row> wanted = cells.get(Call.bytes(row, 0));
                    if (wanted != null) {
                      wanted.add(row);
                    }
                  }
                  return Futures.done();
                });
    return entity ->
        scanned.thenApply(
            done -> LedgerFormat.parse(requireNonNull(cells.get(entity.partition()))));
  }
}
