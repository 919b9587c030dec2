package io.widerow.internal.write.shared;

import io.widerow.internal.async.Environment;
import io.widerow.internal.entity.TableShape;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * The clock, and the arithmetic of TTLs.
 *
 * @param margin what the delay of a write and the difference between two clocks may add up to
 */
public record Lifetimes(Environment environment, Duration margin) {
  private static final long MAX_TTL = Duration.ofDays(20 * 365).toSeconds();
  // By default Cassandra refuses an expiry after 19 January 2038; this is a day short of that.
  private static final long LAST_EXPIRY = Integer.MAX_VALUE - Duration.ofDays(1).toSeconds();

  public long nowMicros() {
    return environment.nowMicros();
  }

  public long nowSeconds() {
    return TimeUnit.MICROSECONDS.toSeconds(nowMicros());
  }

  public long marginMicros() {
    return margin.toNanos() / 1000;
  }

  /** The share of the margin that a client may use up itself before it sends a write. */
  public long slackMicros() {
    return marginMicros() / 4;
  }

  /** The TTL of something that must outlive {@code seconds}; none if Cassandra has none so long. */
  public int outliving(long seconds) {
    long ttl = seconds + margin.toSeconds();
    return ttl > MAX_TTL || nowSeconds() + ttl > LAST_EXPIRY ? 0 : (int) ttl;
  }

  /** The TTL of a ledger cell that must outlast any write that can come in {@code seconds}. */
  public int retention(TableShape shape, long seconds) {
    return outliving(seconds + shape.gcGraceSeconds());
  }

  /** No write with a timestamp below this one can still be under way. */
  public long horizon(TableShape shape) {
    return nowMicros() - TimeUnit.SECONDS.toMicros(shape.gcGraceSeconds()) - marginMicros();
  }
}
