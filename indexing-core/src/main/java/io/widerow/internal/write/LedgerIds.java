package io.widerow.internal.write;

import io.widerow.internal.async.Environment;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.store.Intent;

/**
 * This client's id in ledgers. Using one id again and again keeps a hot entity's ledger small, and
 * is safe because the client runs one announced operation per entity at a time.
 */
final class LedgerIds {
  private static final int STRIPES = 1 << 12;

  private final Environment environment;
  private final long[] lastTimestamps = new long[STRIPES];
  private long id;

  LedgerIds(Environment environment) {
    this.environment = environment;
    id = environment.randomLong();
  }

  synchronized long current() {
    return id;
  }

  /** An earlier close would hide an intent at a timestamp no higher, so that one gets a new id. */
  synchronized Intent intent(EntityKey entity, long timestamp) {
    int stripe = entity.hashCode() & (STRIPES - 1);
    if (timestamp <= lastTimestamps[stripe]) {
      return new Intent(environment.randomLong(), timestamp);
    }
    lastTimestamps[stripe] = timestamp;
    return new Intent(id, timestamp);
  }

  /** After a failure, cells with the old id may be open or still on their way. */
  synchronized void retire() {
    id = environment.randomLong();
  }
}
