package io.widerow.internal.store;

import io.widerow.internal.key.Bytes;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A write's hold on a unique value while it is under way.
 *
 * @param first the write's first value, whose claim decides for all of them
 * @param write the stored write, once it is committed; null while it is only reserved
 */
public record Claim(UUID token, Bytes first, @Nullable Bytes write) {
  public boolean isCommitted() {
    return write != null;
  }

  /** Whether a swap that expects {@code expected} applies to what it {@code found}. */
  public static boolean matches(@Nullable Claim expected, Optional<Claim> found) {
    return expected == null
        ? found.isEmpty()
        : found
            .filter(
                claim ->
                    claim.token.equals(expected.token)
                        && claim.isCommitted() == expected.isCommitted())
            .isPresent();
  }
}
