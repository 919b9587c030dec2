package io.widerow.internal.read;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.CursorCipher;
import io.widerow.internal.key.CursorKeys;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns a position in a query's results into text and back. A cursor is URL-safe base64 of a format
 * byte and the position, encrypted, since a position holds the keys of a row that the caller may
 * not have been shown.
 */
record Cursors(CursorKeys keys, Plan plan) {
  /**
   * Where a page starts, and which way it is read.
   *
   * @param position the position just outside the page; null for either end of the results
   */
  record Start(@Nullable Bytes position, boolean goesBack) {}

  private static final int FORMAT = 2;
  private static final int FORMAT_GOING_BACK = 3;
  private static final int FORMAT_1_CHECK_BYTES = 8;
  private static final int MAX_LENGTH = 2 * EntityKey.MAX_BYTES;
  private static final BaseEncoding TEXT = BaseEncoding.base64Url().omitPadding();

  String write(Start start) {
    Bytes position = Objects.requireNonNullElse(start.position, Bytes.EMPTY);
    return TEXT.encode(
        Bytes.of(start.goesBack ? FORMAT_GOING_BACK : FORMAT)
            .concat(keys.current().encrypt(position, context(start.goesBack)))
            .toArray());
  }

  private Consumer<Hasher> context(boolean goesBack) {
    return hasher -> plan.identify(goesBack ? hasher.putInt(FORMAT_GOING_BACK) : hasher);
  }

  /** Null if it is no cursor of this plan. A web form asks for the first page with an empty one. */
  @Nullable Start read(@Nullable String cursor) {
    if (cursor == null || cursor.isEmpty()) {
      return new Start(null, false);
    }
    return cursor.length() <= MAX_LENGTH && TEXT.canDecode(cursor) ? decode(cursor) : null;
  }

  private @Nullable Start decode(String cursor) {
    byte[] bytes = TEXT.decode(cursor);
    // Base64 ignores the spare bits of the last character, and a change to them is damage too.
    if (!TEXT.encode(bytes).equals(cursor)) {
      return null;
    }
    Bytes body = Bytes.wrap(bytes).from(1);
    CursorCipher former = keys.former();
    boolean goesBack = bytes[0] == FORMAT_GOING_BACK;
    Bytes position = null;
    if (bytes[0] == FORMAT || goesBack) {
      position = keys.current().decrypt(body, context(goesBack));
      if (position == null && former != null) {
        position = former.decrypt(body, context(goesBack));
      }
    } else if (bytes[0] == 1 && former != null) {
      position = decodeFormat1(body);
    }
    return position == null ? null : new Start(position.length() == 0 ? null : position, goesBack);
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
