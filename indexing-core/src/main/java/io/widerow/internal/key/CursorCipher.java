package io.widerow.internal.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.function.Consumer;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Authenticated encryption with a synthetic IV: an HMAC of the context and the plain text is both
 * the tag and the counter of AES-CTR. It needs no random nonce, so one key serves any number of
 * cursors.
 */
public final class CursorCipher {
  private static final int TAG_BYTES = 16;
  // Padding keeps the length of a cursor from telling the length of a value.
  private static final int PADDING_STEP = 64;
  private static final int PADDING_MARK = 0x80;
  // Finding a cipher's provider costs more than encrypting a cursor.
  private static final ThreadLocal<Cipher> AES = ThreadLocal.withInitial(CursorCipher::newCipher);

  private final HashFunction hmac;
  private final SecretKeySpec key;

  CursorCipher(byte[] secret) {
    HashFunction derive = Hashing.hmacSha256(secret);
    hmac = Hashing.hmacSha256(derive.hashString("authenticate", UTF_8).asBytes());
    key = new SecretKeySpec(derive.hashString("encrypt", UTF_8).asBytes(), "AES");
  }

  /** {@code context} is authenticated and not included, so decryption must be given the same. */
  public Bytes encrypt(Bytes plain, Consumer<Hasher> context) {
    byte[] padded =
        Arrays.copyOf(plain.toArray(), (plain.length() / PADDING_STEP + 1) * PADDING_STEP);
    padded[plain.length()] = (byte) PADDING_MARK;
    byte[] tag = tag(padded, context);
    return Bytes.wrap(tag).concat(Bytes.wrap(counterMode(tag, padded)));
  }

  /** Null unless {@link #encrypt} made it, with this key and context. */
  public @Nullable Bytes decrypt(Bytes encrypted, Consumer<Hasher> context) {
    if (encrypted.length() <= TAG_BYTES) {
      return null;
    }
    byte[] tag = encrypted.slice(0, TAG_BYTES).toArray();
    byte[] padded = counterMode(tag, encrypted.from(TAG_BYTES).toArray());
    return MessageDigest.isEqual(tag, tag(padded, context))
        ? Bytes.wrap(padded)
            .slice(0, com.google.common.primitives.Bytes.lastIndexOf(padded, (byte) PADDING_MARK))
        : null;
  }

  private byte[] tag(byte[] padded, Consumer<Hasher> context) {
    Hasher hasher = hmac.newHasher().putInt(padded.length).putBytes(padded);
    context.accept(hasher);
    return Arrays.copyOf(hasher.hash().asBytes(), TAG_BYTES);
  }

  private byte[] counterMode(byte[] counter, byte[] input) {
    try {
      Cipher cipher = AES.get();
      cipher.init(Cipher.ENCRYPT_MODE, key, new IvParameterSpec(counter));
      return cipher.doFinal(input);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JDK cannot encrypt with AES-256", e);
    }
  }

  private static Cipher newCipher() {
    try {
      return Cipher.getInstance("AES/CTR/NoPadding");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JDK has no AES in counter mode", e);
    }
  }
}
