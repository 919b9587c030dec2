package io.widerow.error;

/** The only index that serves the query is still being built, or is being dropped. */
public final class IndexNotReadyException extends WiderowException {
  private static final long serialVersionUID = 1;

  /**
   * Creates the exception.
   *
   * @param message which index, and how to build it
   */
  public IndexNotReadyException(String message) {
    super(message);
  }
}
