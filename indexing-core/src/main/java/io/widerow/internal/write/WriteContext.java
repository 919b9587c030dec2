package io.widerow.internal.write;

import io.widerow.config.Options;
import io.widerow.internal.async.Environment;
import io.widerow.internal.async.Futures;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.store.Mutation;
import io.widerow.internal.store.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the protocols share: the store, the clock, and the arithmetic of TTLs. */
public record WriteContext(Store store, Environment environment, Options options) {
  private static final Logger LOG = LoggerFactory.getLogger(WriteContext.class);
  private static final long MAX_TTL = Duration.ofDays(20 * 365).toSeconds();
  // By default Cassandra refuses an expiry after 19 January 2038; this is a day short of that.
  private static final long LAST_EXPIRY = Integer.MAX_VALUE - Duration.ofDays(1).toSeconds();

  long nowSeconds() {
    return environment.nowMicros() / 1_000_000;
  }

  int marginSeconds() {
    return (int) options.ttlMargin().toSeconds();
  }

  /** The TTL of something that must outlive {@code seconds}; none if Cassandra has none so long. */
  int outliving(long seconds) {
    long ttl = seconds + marginSeconds();
    return ttl > MAX_TTL || nowSeconds() + ttl > LAST_EXPIRY ? 0 : (int) ttl;
  }

  /**
   * The TTL of a ledger cell that must outlast every write that could still come for its entity.
   */
  int retention(TableShape shape, long entityLife) {
    return outliving(entityLife + shape.gcGraceSeconds());
  }

  /** No write with a timestamp below this one can still be under way. */
  public long horizon(TableShape shape) {
    return environment.nowMicros()
        - TimeUnit.SECONDS.toMicros((long) shape.gcGraceSeconds() + marginSeconds());
  }

  /** The rows of {@code keys}, and the directory entries that a scan needs to find them. */
  public List<Mutation> putRows(
      BoundIndex index, Bytes entity, Collection<Bytes> keys, long version, int ttl) {
    List<Mutation> puts = new ArrayList<>(keys.size());
    for (Bytes key : keys) {
      puts.add(new Mutation.PutRow(index.row(key, entity), version, ttl));
    }
    if (index.placement().isBucketed()) {
      // Dated now, so that repair can tell an empty bucket from one that is being filled.
      long now = Math.max(version, environment.nowMicros());
      keys.stream()
          .map(index::directoryRow)
          .distinct()
          .forEach(entry -> puts.add(new Mutation.PutRow(entry, now, 0)));
    }
    return puts;
  }

  /** Ends background work that has failed: it costs time later, and never an answer. */
  CompletableFuture<Void> inBackground(TableShape shape, CompletableFuture<Void> work) {
    return work.exceptionally(
        failure -> {
          Throwable cause = Futures.cause(failure);
          LOG.debug("Index clean-up on {} failed with {}", shape, cause.getClass().getName());
          options.listener().onBackgroundFailure(shape.toString(), cause);
          return null;
        });
  }
}
