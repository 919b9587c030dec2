package io.widerow.maintenance;

import io.widerow.index.Index;
import io.widerow.index.IndexState;

/**
 * One version of one index, as the catalog has it.
 *
 * @param definition its declaration
 * @param version 1, and higher for each replacement
 * @param state whether queries can use it
 * @param table the table that holds its rows
 * @param built the share of the table that its build has covered, from 0 to 1
 * @param reason why it is out of use and what to do about that; empty in any other state
 */
public record IndexInfo(
    Index definition, int version, IndexState state, String table, double built, String reason) {
  /**
   * Describes an index that is in use, and so has no {@link #reason}.
   *
   * @param definition its declaration
   * @param version 1, and higher for each replacement
   * @param state whether queries can use it
   * @param table the table that holds its rows
   * @param built the share of the table that its build has covered, from 0 to 1
   */
  public IndexInfo(Index definition, int version, IndexState state, String table, double built) {
    this(definition, version, state, table, built, "");
  }

  /** {@return the index's name, which its versions share} */
  public String name() {
    return definition.name();
  }

  @Override
  public String toString() {
    return "%s: %s%s, version %s, in %s%s"
        .formatted(
            name(),
            ReportText.name(state),
            state == IndexState.WRITE_ONLY ? " (" + (int) (100 * built) + "% built)" : "",
            version,
            table,
            reason.isEmpty() ? "" : ": " + reason);
  }
}
