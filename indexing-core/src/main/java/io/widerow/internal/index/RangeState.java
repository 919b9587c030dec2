package io.widerow.internal.index;

/**
 * What the catalog holds of an index's ranges. Its size does not depend on their number.
 *
 * @param map the name of the stored map, which is also the id of the move that leads to it
 * @param copied how many of the move's transfers have been copied
 */
public record RangeState(String map, Phase phase, int copied) {
  /** The state of an index that has never been moved. */
  public static final RangeState INITIAL = new RangeState("", Phase.STABLE, 0);

  /** The steps of a move, in order. Clients may be one step apart, but never two. */
  public enum Phase {
    /** Deletes and invalidations also go to the new partitions. */
    PREPARING,
    /** Every write goes to both, and the live cells are copied. */
    COPYING,
    /** Reads go to the new partitions, and writes still to both. */
    SWITCHED,
    /** Nothing goes to the old partitions, and their rows are deleted. */
    DELETING,
    /** No move is under way. */
    STABLE
  }

  /** The state at the start of the next phase. */
  public RangeState next() {
    Phase next =
        switch (phase) {
          case PREPARING -> Phase.COPYING;
          case COPYING -> Phase.SWITCHED;
          case SWITCHED -> Phase.DELETING;
          case DELETING, STABLE -> Phase.STABLE;
        };
    return new RangeState(map, next, 0);
  }

  /** The same phase, with a checkpoint. */
  public RangeState withCopied(int transfers) {
    return new RangeState(map, phase, transfers);
  }
}
