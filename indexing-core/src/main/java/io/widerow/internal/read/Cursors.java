package io.widerow.internal.read;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import io.widerow.error.InvalidCursorException;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.CursorCipher;
import io.widerow.internal.key.CursorKeys;
import org.jspecify.annotations.Nullable;

/**
 * Turns a position in a query's results into text and back. A cursor is URL-safe base64 of a format
 * byte and the position, encrypted, since a position holds the keys of a row that the caller may
 * not have been shown.
 */
record Cursors(CursorKeys keys, Plan plan) {
  private static final int FORMAT = 2;
  private static final int FORMAT_1_CHECK_BYTES = 8;
  private static final int MAX_LENGTH = 2 * EntityKey.MAX_BYTES;
  private static final BaseEncoding TEXT = BaseEncoding.base64Url().omitPadding();

  String write(Bytes position) {
    return TEXT.encode(
        Bytes.of(FORMAT).concat(keys.current().encrypt(position, plan::identify)).toArray());
  }

  /** Null for the first page, which a web form asks for with an empty cursor. */
  @Nullable Bytes read(@Nullable String cursor) {
    if (cursor == null || cursor.isEmpty()) {
      return null;
    }
    Bytes position =
        cursor.length() <= MAX_LENGTH && TEXT.canDecode(cursor) ? decode(cursor) : null;
    if (position == null) {
      throw new InvalidCursorException(
          "The cursor is damaged or belongs to another query; start again from the first page");
    }
    return position;
  }

  private @Nullable Bytes decode(String cursor) {
    byte[] bytes = TEXT.decode(cursor);
    // Base64 ignores the spare bits of the last character, and a change to them is damage too.
    if (!TEXT.encode(bytes).equals(cursor)) {
      return null;
    }
    Bytes body = Bytes.wrap(bytes).from(1);
    CursorCipher former = keys.former();
    if (bytes[0] == FORMAT) {
      Bytes position = keys.current().decrypt(body, plan::identify);
      return position != null || former == null ? position : former.decrypt(body, plan::identify);
    }
    return bytes[0] == 1 && former != null ? decodeFormat1(body) : null;
  }

  /**
   * The position in clear, then part of a hash. A forged one only moves a query within its results.
   */
  private @Nullable Bytes decodeFormat1(Bytes body) {
    int length = body.length() - FORMAT_1_CHECK_BYTES;
    if (length <= 1) {
      return null;
    }
    Hasher hasher = Hashing.murmur3_128().newHasher();
    plan.identify(hasher);
    Bytes position = body.slice(0, length);
    Bytes hash = Bytes.wrap(hasher.putBytes(position.buffer()).hash().asBytes());
    return hash.slice(0, FORMAT_1_CHECK_BYTES).equals(body.from(length)) ? position : null;
  }
}
