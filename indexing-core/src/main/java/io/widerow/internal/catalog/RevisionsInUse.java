package io.widerow.internal.catalog;

/**
 * Works out the revision that a client states in its lease: the oldest that any of its operations
 * may still rely on. A view that has been replaced stays in use until its own time is up. Times are
 * monotonic nanoseconds. Not thread-safe.
 */
final class RevisionsInUse {
  private long newest;
  private long oldest;
  private long oldViewEndsAt;

  /** {@code reached} is a revision that the catalog has reached already. */
  RevisionsInUse(long reached, long now) {
    newest = reached;
    oldest = reached;
    oldViewEndsAt = now;
  }

  /** The revision for a lease that is written at {@code now}. */
  long oldestAt(long now) {
    oldest = now - oldViewEndsAt >= 0 ? newest : oldest;
    return oldest;
  }

  void adopt(long revision) {
    newest = revision;
  }

  /** Notes that a view which was still valid has been replaced, and ends by {@code time}. */
  void keepOldViewUntil(long time) {
    oldViewEndsAt = time;
  }

  /**
   * Starts again if the catalog has, as after a TRUNCATE of it, and tells whether it did. The
   * stored lease then names a revision in the future, so nobody would wait for it.
   */
  boolean restartIfAhead(long stored) {
    if (stored >= oldest) {
      return false;
    }
    newest = 0;
    oldest = 0;
    return true;
  }
}
