package io.widerow.compare;

/** A way to find rows by a column that is not their primary key. */
public enum Contender {
  /** This library, with its default options. */
  WIDEROW("Widerow"),
  /** Storage-attached indexes, of Cassandra 5.0 and later. */
  SAI("SAI"),
  /** Cassandra's original secondary indexes. */
  LEGACY_INDEX("legacy 2i"),
  /** SSTable-attached secondary indexes, which are off by default. */
  SASI("SASI"),
  /** Materialized views, which are off by default. */
  VIEW("materialized view"),
  /** A scan with ALLOW FILTERING, and no index. */
  FILTERING("ALLOW FILTERING"),
  /** Lookup tables that the application keeps: it reads the row, then sends a logged batch. */
  HAND_KEPT("hand-kept table");

  private final String label;

  Contender(String label) {
    this.label = label;
  }

  /**
   * Whether Cassandra does all the work, whoever writes to the table.
   *
   * @return false for the contenders that clients maintain
   */
  public boolean isNative() {
    return this != WIDEROW && this != HAND_KEPT;
  }

  @Override
  public String toString() {
    return label;
  }
}
