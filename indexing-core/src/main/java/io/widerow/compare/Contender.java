package io.widerow.compare;

/** A way to find rows by a column that is not their primary key. */
public enum Contender {
  WIDEROW("Widerow"),
  SAI("SAI"),
  LEGACY_INDEX("legacy 2i"),
  SASI("SASI"),
  VIEW("materialized view"),
  FILTERING("ALLOW FILTERING"),
  /** Lookup tables that the application keeps: it reads the row, then sends a logged batch. */
  HAND_KEPT("hand-kept table");

  private final String label;

  Contender(String label) {
    this.label = label;
  }

  /** Whether Cassandra does all the work, whoever writes to the table. */
  public boolean isNative() {
    return this != WIDEROW && this != HAND_KEPT;
  }

  @Override
  public String toString() {
    return label;
  }
}
