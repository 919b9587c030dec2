package io.widerow.internal.read;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import io.widerow.error.InvalidCursorException;
import io.widerow.internal.entity.EntityKey;
import io.widerow.internal.key.Bytes;

/**
 * Cursor format 1, in URL-safe base64: the format byte, a position, and 8 bytes of a hash of the
 * query and that position. A forged one can move a query within its own results, and no further.
 */
final class Cursors {
  private static final int FORMAT = 1;
  private static final int CHECK_BYTES = 8;
  private static final BaseEncoding TEXT = BaseEncoding.base64Url().omitPadding();

  private Cursors() {}

  static String write(Plan plan, Bytes position) {
    Hasher hasher = Hashing.murmur3_128().newHasher();
    plan.identify(hasher);
    Bytes check =
        Bytes.wrap(hasher.putBytes(position.buffer()).hash().asBytes()).slice(0, CHECK_BYTES);
    return TEXT.encode(Bytes.of(FORMAT).concat(position).concat(check).toArray());
  }

  static Bytes read(Plan plan, String cursor) {
    Bytes bytes =
        cursor.length() <= 2 * EntityKey.MAX_BYTES && TEXT.canDecode(cursor)
            ? Bytes.wrap(TEXT.decode(cursor))
            : Bytes.EMPTY;
    if (bytes.length() > 2 + CHECK_BYTES) {
      Bytes position = bytes.slice(1, bytes.length() - CHECK_BYTES);
      if (write(plan, position).equals(cursor)) {
        return position;
      }
    }
    throw new InvalidCursorException(
        "The cursor is damaged or belongs to another query; start again from the first page");
  }
}
