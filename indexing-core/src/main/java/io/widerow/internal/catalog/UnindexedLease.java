package io.widerow.internal.catalog;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.widerow.internal.async.Environment;
import io.widerow.internal.cql.CatalogTable;
import io.widerow.internal.cql.Requests;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A client's right to write, for a while, to a table that has no index. It is stored and renewed as
 * a {@link Lease} is, so whoever adds the first index waits for it. Unlike one, it needs nothing of
 * the table, which may have counters or not exist yet, and it is renewed only while it is in use.
 */
public final class UnindexedLease {

  private final Environment environment;
  private final CatalogTable catalog;
  private final LeaseTable leases;
  private final Duration duration;
  private final String client;
  private volatile long validUntil;
  private volatile long renewAt;

  // Negative unless the catalog was last seen to have no index for the table.
  private volatile long revision = -1;
  private @Nullable CompletableFuture<Boolean> renewal;

  public UnindexedLease(Requests requests, String table, Duration duration) {
    this.duration = duration;
    environment = requests.environment();
    catalog = new CatalogTable(requests, table);
    leases = new LeaseTable(requests, table);
    client = new UUID(environment.randomLong(), environment.randomLong()).toString();
    validUntil = environment.nanoTime();
  }

  /** Whether the lease holds now. If it is getting old, a renewal starts. */
  public boolean holds() {
    long now = environment.nanoTime();
    if (validUntil - now <= 0) {
      return false;
    } else if (renewAt - now <= 0) {
      // If this fails, the write that finds the lease ended tries again and reports why.
      renewAt = now + duration.toNanos() / 6;
      CompletableFuture<Boolean> unused = renew();
    }
    return true;
  }

  /** Gives true once the lease holds, or false if the table has an index. */
  public CompletableFuture<Boolean> take() {
    return holds() ? completedFuture(true) : renew();
  }

  private synchronized CompletableFuture<Boolean> renew() {
    if (renewal == null || renewal.isDone()) {
      // Reading first keeps a lease that nobody needs from delaying the changes to an indexed
      // table.
      renewal =
          (revision < 0 ? readCatalog() : completedFuture(true))
              .thenCompose(unindexed -> unindexed ? storeAndRead() : completedFuture(false));
    }
    return renewal;
  }

  private CompletableFuture<Boolean> storeAndRead() {
    long start = environment.nanoTime();
    long claimed = revision;

    return leases
        .put(client, claimed, duration)
        .thenCompose(done -> readCatalog())
        .thenCompose(
            unindexed -> {
              if (unindexed && revision < claimed) {
                // The catalog has started afresh, and the stored lease would not be waited for.
                return storeAndRead();
              }
              renewAt = start + duration.toNanos() / 3;
              validUntil = start + (unindexed ? duration.toNanos() : 0);
              return completedFuture(unindexed);
            });
  }

  private CompletableFuture<Boolean> readCatalog() {
    return catalog
        .read()
        .thenApply(
            contents -> {
              boolean unindexed =
                  contents.lines().stream().allMatch(line -> line.id() == CatalogHeader.ID);
              revision = unindexed ? contents.revision() : -1;
              return unindexed;
            });
  }
}
