package io.widerow.internal.engine;

import io.widerow.error.InvalidInputException;
import io.widerow.internal.entity.TableShape;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The TTL and the timestamp that a caller has chosen for some writes, if any. */
public record WriteSettings(@Nullable Integer ttl, @Nullable Long timestamp) {
  public static final WriteSettings DEFAULTS = new WriteSettings(null, null);
  private static final Instant LAST_EXPIRY = Instant.parse("2038-01-19T00:00:00Z");

  public WriteSettings withTtl(Duration duration) {
    if (duration.isNegative()
        || duration.compareTo(Duration.between(Instant.now(), LAST_EXPIRY)) > 0) {
      throw new InvalidInputException(
          "A TTL must be zero, which means none, or end before 19 January 2038, not " + duration);
    }
    return new WriteSettings((int) duration.plusNanos(999_999_999).toSeconds(), timestamp);
  }

  public WriteSettings withTimestamp(long micros) {
    return new WriteSettings(ttl, micros);
  }

  public int ttlOn(TableShape shape) {
    return ttl == null ? shape.defaultTtl() : ttl;
  }
}
