package io.widerow.error;

/** The cursor is damaged, or belongs to another query. */
public final class InvalidCursorException extends WiderowException {
  private static final long serialVersionUID = 1;

  public InvalidCursorException(String message) {
    super(message);
  }
}
