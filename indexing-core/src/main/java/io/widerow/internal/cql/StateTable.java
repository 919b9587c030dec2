package io.widerow.internal.cql;

import io.widerow.config.WiderowListener.Request;
import io.widerow.error.RequestFailedException.Reason;
import io.widerow.internal.async.Futures;
import io.widerow.internal.store.RetryingStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * Small notes about one entity table, by topic and item: clients' leases, and a build's progress.
 */
public final class StateTable {
  private static final String TOPIC = " WHERE table_name = ? AND topic = ?";
  // Items are random UUIDs or decimal numbers, so they spread over these characters.
  private static final String ALPHABET = "-0123456789abcdef";
  private static final String AFTER_EVERY_ITEM = "~";
  private static final int LONGEST_PREFIX = 5;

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

  /** Removes the items that lie strictly between each two of {@code items}, which are in order. */
  public CompletableFuture<Void> removeBetween(String topic, List<String> items) {
    String cql = "DELETE FROM " + state + TOPIC + " AND item > ? AND item < ?";
    return RetryingStore.retrying(
            requests.environment(),
            () ->
                requests.write(
                    Request.CATALOG,
                    IntStream.range(1, items.size())
                        .mapToObj(
                            i -> requests.call(cql, table, topic, items.get(i - 1), items.get(i)))
                        .toList()))
        .thenAccept(result -> {});
  }

  public CompletableFuture<Optional<String>> get(String topic, String item) {
    String cql = "SELECT value FROM " + state + TOPIC + " AND item = ?";
    return RetryingStore.retrying(
            requests.environment(),
            () -> requests.read(Request.CATALOG, requests.call(cql, table, topic, item)))
        .thenApply(rows -> rows.stream().findFirst().map(row -> row.getString(0)));
  }

  public CompletableFuture<Void> clear(String topic) {
    return write("DELETE FROM " + state + TOPIC, table, topic);
  }

  /**
   * Every removed or expired item leaves a tombstone, such as the lease of each client that ever
   * closed. Where they pass the server's limit, the items are read in smaller ranges.
   */
  public CompletableFuture<Map<String, String>> read(String topic) {
    Map<String, String> items = new ConcurrentHashMap<>();
    return read(topic, "", "", AFTER_EVERY_ITEM, items).thenApply(done -> items);
  }

  /** Most items from {@code from} to before {@code to} start with {@code prefix}. */
  private CompletableFuture<Void> read(
      String topic, String prefix, String from, String to, Map<String, String> items) {
    String cql = "SELECT item, value FROM " + state + TOPIC + " AND item >= ? AND item < ?";
    return RetryingStore.retrying(
            requests.environment(),
            () -> requests.read(Request.CATALOG, requests.call(cql, table, topic, from, to)))
        .thenAccept(rows -> rows.forEach(row -> items.put(row.getString(0), row.getString(1))))
        .exceptionallyCompose(
            failure -> {
              if (!RetryingStore.has(failure, Reason.TOO_MANY_TOMBSTONES)
                  || prefix.length() == LONGEST_PREFIX) {
                return CompletableFuture.failedFuture(failure);
              }
              // In turn, so that a failure with another cause ends after a few requests.
              CompletableFuture<Void> parts = Futures.done();
              for (int i = 0; i < ALPHABET.length(); i++) {
                String longer = prefix + ALPHABET.charAt(i);
                String start = i == 0 ? from : longer;
                String end = i + 1 == ALPHABET.length() ? to : prefix + ALPHABET.charAt(i + 1);
                parts = parts.thenCompose(done -> read(topic, longer, start, end, items));
              }
              return parts;
            });
  }

  private CompletableFuture<Void> write(String cql, Object... values) {
    return RetryingStore.retrying(
            requests.environment(),
            () -> requests.write(Request.CATALOG, List.of(requests.call(cql, values))))
        .thenAccept(result -> {});
  }
}
