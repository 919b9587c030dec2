package io.widerow.maintenance;

import java.io.Serializable;

/**
 * A problem with one index row or entity. It holds the table's data, so keep it out of logs.
 *
 * @param kind what is wrong
 * @param index the index's name
 * @param entity the primary key as JSON; empty for a row that cannot be decoded
 * @param detail the index key as JSON, or what is wrong in words
 */
public record Finding(Kind kind, String index, String entity, String detail)
    implements Serializable {

  /** What can be wrong. Repair fixes the first four. */
  public enum Kind {
    /** A row that an entity needs is absent, or will expire too soon: queries miss the entity. */
    MISSING,
    /** The row of a key that the entity no longer has. It costs queries a read. */
    STALE,
    /** A confirmed row whose covered values the entity does not have: queries return them. */
    WRONGLY_CONFIRMED,
    /**
     * A row that no ledger names, too old to belong to a write under way. It costs queries a read.
     */
    ORPHANED,
    /** An entity whose keys are too big or cannot be computed. It is not in the index. */
    UNINDEXABLE,
    /** An entity that shares its value of a unique index with another. */
    DUPLICATE,
    /** Not damage: a difference that a write under way, or its clean-up, may explain. */
    PENDING
  }

  @Override
  public String toString() {
    return ReportText.name(kind)
        + " in "
        + index
        + ": "
        + ReportText.shortened(entity)
        + " "
        + ReportText.shortened(detail);
  }
}
