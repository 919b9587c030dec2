package io.widerow.internal.engine;

import io.widerow.error.InvalidInputException;
import io.widerow.internal.entity.Change;
import io.widerow.internal.entity.TableShape;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The TTL and the timestamp that a caller has chosen for some writes, if any. */
public record WriteSettings(@Nullable Integer ttl, @Nullable Long timestamp) {
  public static final WriteSettings DEFAULTS = new WriteSettings(null, null);
  private static final Duration MAX_TTL = Duration.ofDays(20 * 365);

  public WriteSettings withTtl(Duration duration) {
    if (duration.isNegative() || duration.compareTo(MAX_TTL) > 0) {
      throw new InvalidInputException(
          "A TTL must be from zero, which means none, to Cassandra's limit of 7300 days, not "
              + duration);
    }
    return new WriteSettings((int) duration.plusNanos(999_999_999).toSeconds(), timestamp);
  }

  public WriteSettings withTimestamp(long micros) {
    return new WriteSettings(ttl, micros);
  }

  /** Without a TTL of the caller's none is sent, so the table's default applies as in plain CQL. */
  Change appliedTo(Change change) {
    return ttl == null ? change.withDefaultTtl() : change;
  }

  public int ttlOn(TableShape shape) {
    return ttl == null ? shape.defaultTtl() : ttl;
  }
}
