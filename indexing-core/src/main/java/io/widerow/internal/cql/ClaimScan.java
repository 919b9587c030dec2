package io.widerow.internal.cql;

import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.key.Bytes;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Lists a table's claims, which are few: those of writes under way and of dead clients. */
public final class ClaimScan {
  private static final int PAGE = 100;

  private ClaimScan() {}

  /** Gives each claim's hash to {@code action}, one after another. */
  public static CompletableFuture<Void> forEach(
      Requests requests, TableShape shape, Function<Bytes, CompletableFuture<?>> action) {
    String table = requests.qualified(HelperTable.claims(shape.table()).name());
    return requests.forEachPage(
        requests.call("SELECT value_hash FROM " + table),
        PAGE,
        rows -> Futures.inTurn(rows, row -> action.apply(Call.bytes(row, 0))));
  }
}
