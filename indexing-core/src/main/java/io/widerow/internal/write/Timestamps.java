package io.widerow.internal.write;

import io.widerow.error.InvalidInputException;
import io.widerow.internal.async.Environment;
import io.widerow.internal.entity.TableShape;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Write timestamps that rise strictly, whatever the clock does. */
public final class Timestamps {
  private static final long MAX_LEAD_MICROS = TimeUnit.DAYS.toMicros(365);

  private final Environment environment;
  private final AtomicLong last = new AtomicLong();

  public Timestamps(Environment environment) {
    this.environment = environment;
  }

  public long next() {
    return last.accumulateAndGet(
        environment.nowMicros(), (previous, now) -> Math.max(previous + 1, now));
  }

  /** Refuses a caller's timestamp so old that the tombstones which should hide it may be gone. */
  public static long checked(long timestamp, long now, TableShape shape) {
    if (timestamp < now - TimeUnit.SECONDS.toMicros(shape.gcGraceSeconds())) {
      throw new InvalidInputException(
          "Timestamp "
              + timestamp
              + " is older than gc_grace_seconds ("
              + shape.gcGraceSeconds()
              + ") of "
              + shape
              + "; timestamps are in microseconds");
    } else if (timestamp > now + MAX_LEAD_MICROS) {
      throw new InvalidInputException(
          "Timestamp " + timestamp + " is more than a year ahead; timestamps are in microseconds");
    }
    return timestamp;
  }
}
