package io.widerow.internal.catalog;

import com.google.common.base.Splitter;
import io.widerow.internal.cql.Requests;
import io.widerow.internal.cql.StateTable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The stored leases of one table's writing clients. */
final class LeaseTable {
  private static final String TOPIC = "lease";

  private final StateTable state;

  LeaseTable(Requests requests, String table) {
    state = new StateTable(requests, table);
  }

  /** {@code revision} is the oldest that the client may rely on during the lease. */
  CompletableFuture<Void> put(String client, long revision, Duration duration) {
    return state.put(
        TOPIC, client, revision + " " + duration.toMillis(), (int) duration.toSeconds() + 2);
  }

  CompletableFuture<Void> remove(String client) {
    return state.remove(TOPIC, client);
  }

  /**
   * The longest lease of a client that may rely on a view from before {@code revision}, or zero.
   */
  CompletableFuture<Duration> longestBefore(long revision, @Nullable String exceptClient) {
    return state.read(TOPIC).thenApply(leases -> longestBefore(leases, revision, exceptClient));
  }

  /** {@code leases} has each client's stored value, which is the same in every format. */
  static Duration longestBefore(
      Map<String, String> leases, long revision, @Nullable String exceptClient) {
    long millis = 0;
    for (Map.Entry<String, String> lease : leases.entrySet()) {
      List<String> fields = Splitter.on(' ').splitToList(lease.getValue());
      if (!lease.getKey().equals(exceptClient) && Long.parseLong(fields.get(0)) < revision) {
        millis = Math.max(millis, Long.parseLong(fields.get(1)));
      }
    }
    return Duration.ofMillis(millis);
  }
}
