package io.widerow.internal.store;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.widerow.internal.key.Bytes;
import java.util.Collection;
import java.util.List;

/**
 * "Index rows with these keys may exist at this version."
 *
 * @param id its cell within the lane; ids recur, so that a hot entity's ledger stays small
 * @param rowExpiresAt for an index that follows existence, the second since the epoch by which the
 *     entity will be gone, or {@link #NEVER}
 */
public record LedgerRecord(long lane, long id, long version, List<Bytes> keys, long rowExpiresAt) {
  public static final long NEVER = Long.MAX_VALUE;

  /**
   * A record whose id is a hash of its keys, so that it replaces an older one for the same rows.
   */
  public static LedgerRecord ofKeys(long lane, long version, Collection<Bytes> keys) {
    Hasher id = Hashing.murmur3_128().newHasher();
    keys.forEach(key -> id.putBytes(key.buffer()));
    return new LedgerRecord(lane, id.hash().asLong(), version, List.copyOf(keys), NEVER);
  }

  /** The same before and after the record is given a TTL. */
  public List<Long> identity() {
    return List.of(lane, id, version);
  }

  public LedgerRecord withRowExpiry(long epochSecond) {
    return new LedgerRecord(lane, id, version, keys, epochSecond);
  }
}
