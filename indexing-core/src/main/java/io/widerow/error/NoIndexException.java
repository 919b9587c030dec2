package io.widerow.error;

/** No index serves the query. The message gives the declaration of one that would. */
public final class NoIndexException extends WiderowException {
  private static final long serialVersionUID = 1;

  /**
   * Creates the exception.
   *
   * @param message the query, and an index that would serve it
   */
  public NoIndexException(String message) {
    super(message);
  }
}
