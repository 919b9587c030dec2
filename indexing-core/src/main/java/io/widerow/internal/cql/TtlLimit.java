package io.widerow.internal.cql;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.widerow.config.WiderowListener.Request;
import io.widerow.error.InvalidInputException;
import io.widerow.internal.async.Futures;
import io.widerow.internal.async.Limiter;
import io.widerow.internal.store.RetryingStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Finds out whether the cluster accepts a TTL, before a write stores a claim or an index row for an
 * entity that Cassandra would then refuse. Expiry ends in January 2038 unless the cluster's storage
 * format or overflow policy allows more, and only the server knows which.
 */
public final class TtlLimit {
  private static final long OLD_LIMIT = Integer.MAX_VALUE;
  private static final long CLOCK_SKEW = Duration.ofDays(1).toSeconds();
  private static final int MAX_PROBES = 16;

  private final Requests requests;
  // Requests of the catalog bypass the session's limit, and a burst of writes would fill its
  // connections.
  private final Limiter probes = new Limiter(MAX_PROBES, Integer.MAX_VALUE);
  private volatile boolean passesOldLimit;

  public TtlLimit(Requests requests) {
    this.requests = requests;
  }

  /** Fails if the cluster refuses the TTL. Sends a request only if it may be too long. */
  public CompletableFuture<Void> check(int ttl) {
    long expiry =
        ttl == 0 || passesOldLimit ? 0 : requests.environment().nowMicros() / 1_000_000 + ttl;
    if (expiry < OLD_LIMIT - CLOCK_SKEW) {
      return Futures.done();
    }
    return probes.run(() -> passesOldLimit ? Futures.done() : ask(ttl, expiry));
  }

  private CompletableFuture<Void> ask(int ttl, long expiry) {
    return RetryingStore.retrying(requests.environment(), () -> probe(ttl))
        .exceptionallyCompose(failure -> failedFuture(explained(failure, ttl)))
        .thenAccept(
            accepted -> {
              if (expiry > OLD_LIMIT + CLOCK_SKEW) {
                passesOldLimit = true;
              }
            });
  }

  /** The server checks the TTL of an update even if it names no partition. */
  private CompletableFuture<Void> probe(int ttl) {
    String cql =
        "UPDATE "
            + requests.qualified(HelperTable.CATALOG.name())
            + " USING TTL ? SET name = '' WHERE table_name IN () AND index_id = 0";
    return requests
        .write(Request.CATALOG, List.of(requests.call(cql, ttl)))
        .thenAccept(result -> {});
  }

  private static Throwable explained(Throwable failure, int ttl) {
    Throwable refusal = Futures.cause(failure).getCause();
    return refusal != null && String.valueOf(refusal.getMessage()).contains("expiration date")
        ? new InvalidInputException(
            "A TTL of "
                + ttl
                + " seconds ends after 19 January 2038, which this cluster cannot store. Use a"
                + " shorter one, or Cassandra 5 with storage_compatibility_mode set to NONE",
            refusal)
        : Futures.cause(failure);
  }
}
