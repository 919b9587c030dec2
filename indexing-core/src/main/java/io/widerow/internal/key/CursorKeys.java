package io.widerow.internal.key;

import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;

/**
 * The ciphers of one table's cursors.
 *
 * @param former for a table that came from format 1, the one that read-only clients used before the
 *     upgrade; such a table also accepts cursors of format 1
 */
public record CursorKeys(CursorCipher current, @Nullable CursorCipher former) {
  private static final int SECRET_BYTES = 32;
  private static final SecureRandom RANDOM = new SecureRandom();

  public static CursorKeys of(byte[] current, byte @Nullable [] former) {
    return new CursorKeys(
        new CursorCipher(current), former == null ? null : new CursorCipher(former));
  }

  public static byte[] randomSecret() {
    byte[] secret = new byte[SECRET_BYTES];
    RANDOM.nextBytes(secret);
    return secret;
  }
}
