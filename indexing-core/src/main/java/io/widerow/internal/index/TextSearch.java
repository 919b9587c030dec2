package io.widerow.internal.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.type.DataTypes;
import io.widerow.internal.key.Bytes;
import io.widerow.internal.key.KeyEncoding;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A search for a needle in a text, both already folded.
 *
 * <p>The index has a key for each suffix of the text, cut to {@link #KEY_CHARACTERS}. Every
 * substring is the start of a suffix, so a short needle is one range of keys. A longer one is
 * looked up by as much of it as a key holds, and the text then decides.
 */
record TextSearch(String needle, boolean atEnd) {
  /** In code points. Part of the stored format. */
  static final int KEY_CHARACTERS = 12;

  /** The empty text has one key, so that an empty needle finds it. */
  static List<Bytes> keysOf(String text) {
    int[] points = text.codePoints().toArray();
    List<Bytes> keys = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    // One more than the limit is enough for the index to refuse the entity.
    for (int start = 0;
        start < Math.max(1, points.length) && seen.size() <= BoundIndex.MAX_KEYS_PER_ENTITY;
        start++) {
      String suffix = new String(points, start, Math.min(KEY_CHARACTERS, points.length - start));
      if (seen.add(suffix)) {
        keys.add(key(suffix));
      }
    }
    return keys;
  }

  private static Bytes key(String text) {
    return KeyEncoding.encode(DataTypes.TEXT, UTF_8.encode(text), false);
  }

  boolean matches(String text) {
    return atEnd ? text.endsWith(needle) : text.contains(needle);
  }

  boolean occursOnceIn(String text) {
    int first = text.indexOf(needle);
    return first >= 0 && first == text.lastIndexOf(needle);
  }

  /** Whether every text with a key in {@link #span} matches. */
  boolean isDecidedByKeys() {
    return length() < KEY_CHARACTERS || (length() == KEY_CHARACTERS && !atEnd);
  }

  Span span() {
    int length = length();
    if (length >= KEY_CHARACTERS) {
      int start = needle.offsetByCodePoints(0, atEnd ? length - KEY_CHARACTERS : 0);
      return Span.point(
          key(needle.substring(start, needle.offsetByCodePoints(start, KEY_CHARACTERS))));
    } else if (atEnd && length > 0) {
      return Span.point(key(needle));
    }
    Bytes prefix = KeyEncoding.prefix(UTF_8.encode(needle));
    return Span.between(Span.Cut.before(prefix), Span.Cut.after(prefix));
  }

  private int length() {
    return needle.codePointCount(0, needle.length());
  }
}
