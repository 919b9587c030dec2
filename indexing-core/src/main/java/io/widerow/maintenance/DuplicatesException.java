package io.widerow.maintenance;

import io.widerow.error.WiderowException;

/** Entities share a value of a new unique index, which stays write-only until they do not. */
public final class DuplicatesException extends WiderowException {
  private static final long serialVersionUID = 1;

  private final Report report;

  public DuplicatesException(String index, Report report) {
    super(
        "Unique index "
            + index
            + " cannot become ready: "
            + report.count(Finding.Kind.DUPLICATE)
            + " entities share a value with another. Change them and build it again, or drop it");
    this.report = report;
  }

  /** Its examples name some of the entities. */
  public Report report() {
    return report;
  }
}
