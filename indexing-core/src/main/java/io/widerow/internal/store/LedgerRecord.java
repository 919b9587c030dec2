package io.widerow.internal.store;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.widerow.internal.key.Bytes;
import java.util.Collection;
import java.util.List;

/**
 * A ledger entry that says that index rows with these keys may exist at this version.
 *
 * @param id its cell within the lane; ids recur, so that a hot entity's ledger stays small
 * @param rowExpiresAt for an index that follows existence, the second since the epoch by which the
 *     entity will be gone, or {@link #NEVER}
 */
public record LedgerRecord(
    long lane, long id, long version, List<Bytes> keys, long rowExpiresAt, State state) {
  public static final long NEVER = Long.MAX_VALUE;

  /** At one version a later state replaces an earlier one, because its stored bytes are greater. */
  public enum State {
    /** In a blind index, it reaches a replica together with its entity write, or after it. */
    WRITTEN,
    /** No entity write is known to go with it. */
    TENTATIVE,
    /** Its write has landed. In an announced index, no other write was under way by then. */
    SETTLED
  }

  /** Its id is a hash of its keys, so that it replaces an older record of the same rows. */
  public static LedgerRecord ofKeys(long version, Collection<Bytes> keys, State state) {
    Hasher id = Hashing.murmur3_128().newHasher();
    keys.forEach(key -> id.putBytes(key.buffer()));
    return new LedgerRecord(0, id.hash().asLong(), version, List.copyOf(keys), NEVER, state);
  }

  /** Stands for a row that was seen in the index, and that the ledger may not name. */
  public static LedgerRecord ofRow(Bytes key, long version) {
    return ofKeys(version, List.of(key), State.TENTATIVE);
  }

  public LedgerRecord in(State newState) {
    return new LedgerRecord(lane, id, version, keys, rowExpiresAt, newState);
  }

  /** Whether both are the same cell at the same version, in whatever state. */
  public boolean isSameAs(LedgerRecord other) {
    return lane == other.lane && id == other.id && version == other.version;
  }
}
