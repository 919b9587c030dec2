package io.widerow.index;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;

/**
 * The columns that an index's rows carry, besides the primary key and the key's own columns.
 *
 * @param kind how the columns are chosen
 * @param columns their names if the kind is {@link Kind#COLUMNS}; otherwise empty
 */
public record Covering(Kind kind, List<String> columns) {
  /** The rows carry no column. */
  public static final Covering NONE = new Covering(Kind.NONE, List.of());

  /** How the covered columns are chosen. */
  public enum Kind {
    /** The index is not covering. */
    NONE,
    /** The columns are listed. */
    COLUMNS,
    /** The table's regular columns when the index is made. */
    ALL
  }

  /**
   * Checks and copies the columns.
   *
   * @param kind how the columns are chosen
   * @param columns their names if the kind is {@link Kind#COLUMNS}; otherwise empty
   * @throws IllegalArgumentException if the kind takes none
   */
  public Covering {
    columns = List.copyOf(columns);
    checkArgument(kind == Kind.COLUMNS || columns.isEmpty(), "Covering %s takes no columns", kind);
  }
}
