package io.widerow.index;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;

/** The columns that an index's rows carry, besides the primary key and the key's own columns. */
public record Covering(Kind kind, List<String> columns) {
  public static final Covering NONE = new Covering(Kind.NONE, List.of());

  /** ALL means the table's regular columns when the index is made. */
  public enum Kind {
    NONE,
    COLUMNS,
    ALL
  }

  public Covering {
    columns = List.copyOf(columns);
    checkArgument(kind == Kind.COLUMNS || columns.isEmpty(), "Covering %s takes no columns", kind);
  }
}
