package io.widerow.internal.index;

import io.widerow.index.Index;

/**
 * What the catalog noted when an index was added.
 *
 * @param generation the catalog's revision that added the index's first version; 0 if that was in
 *     format 1
 * @param initialFloor in microseconds, a time after every write that may have gone without
 *     announcing itself to this index; 0 in format 1
 * @param unicode the {@link UnicodeKeys#version} that made its keys; 0 for the JDK's tables, which
 *     format 1 used
 */
public record IndexOrigin(long generation, long initialFloor, int unicode) {
  /** For an index that has been there since before the first write. */
  public static final IndexOrigin BEFORE_ANY_WRITE =
      new IndexOrigin(0, Long.MIN_VALUE, UnicodeKeys.version());

  /** Whether its stored keys may differ from those that this client computes. */
  public boolean isOutdated(Index definition) {
    return unicode < UnicodeKeys.version() && UnicodeKeys.usedBy(definition);
  }

  /** Whether the index was added in format 1, which recorded no Unicode version. */
  public boolean isFormat1() {
    return unicode == 0;
  }
}
