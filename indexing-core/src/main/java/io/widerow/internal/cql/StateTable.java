package io.widerow.internal.cql;

import io.widerow.config.WiderowListener.Request;
import io.widerow.internal.store.RetryingStore;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * Small notes about one entity table, by topic and item: clients' leases, and a build's progress.
 */
public final class StateTable {
  private static final String TOPIC = " WHERE table_name = ? AND topic = ?";

  private final Requests requests;
  private final String state;
  private final String table;

  public StateTable(Requests requests, String table) {
    this.requests = requests;
    this.state = requests.qualified(HelperTable.STATE.name());
    this.table = table;
  }

  /** A {@code ttl} of 0 keeps it for good. */
  public CompletableFuture<Void> put(String topic, String item, String value, int ttl) {
    return write(
        "UPDATE " + state + " USING TTL ? SET value = ?" + TOPIC + " AND item = ?",
        ttl,
        value,
        table,
        topic,
        item);
  }

  public CompletableFuture<Void> remove(String topic, String item) {
    return write("DELETE FROM " + state + TOPIC + " AND item = ?", table, topic, item);
  }

  public CompletableFuture<Void> clear(String topic) {
    return write("DELETE FROM " + state + TOPIC, table, topic);
  }

  public CompletableFuture<Map<String, String>> read(String topic) {
    return RetryingStore.retrying(
            requests.environment(),
            () ->
                requests.read(
                    Request.CATALOG,
                    requests.call("SELECT item, value FROM " + state + TOPIC, table, topic)))
        .thenApply(
            rows ->
                rows.stream()
                    .collect(Collectors.toMap(row -> row.getString(0), row -> row.getString(1))));
  }

  private CompletableFuture<Void> write(String cql, Object... values) {
    return RetryingStore.retrying(
            requests.environment(),
            () -> requests.write(Request.CATALOG, List.of(requests.call(cql, values))))
        .thenAccept(result -> {});
  }
}
