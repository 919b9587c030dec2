package io.widerow.maintenance;

import io.widerow.error.WiderowException;

/** Entities share a value of a new unique index, which stays write-only until they do not. */
public final class DuplicatesException extends WiderowException {
  private static final long serialVersionUID = 1;

  /** What the build found. */
  private final Report report;

  /**
   * Creates the exception.
   *
   * @param index the name of the unique index
   * @param report what the build found
   */
  public DuplicatesException(String index, Report report) {
    super(
        "Unique index "
            + index
            + " cannot become ready: "
            + report.count(Finding.Kind.DUPLICATE)
            + " entities share a value with another. Change them and build it again, or drop it");
    this.report = report;
  }

  /** {@return what the build found; its examples name some of the entities} */
  public Report report() {
    return report;
  }
}
