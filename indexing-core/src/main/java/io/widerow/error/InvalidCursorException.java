package io.widerow.error;

/** The cursor is damaged, or belongs to another query. */
public final class InvalidCursorException extends WiderowException {
  private static final long serialVersionUID = 1;

  /**
   * Creates the exception.
   *
   * @param message why the cursor is refused
   */
  public InvalidCursorException(String message) {
    super(message);
  }
}
