package io.widerow.error;

/** A value, column, timestamp or size that cannot be accepted. Nothing was written. */
public final class InvalidInputException extends WiderowException {
  private static final long serialVersionUID = 1;

  public InvalidInputException(String message) {
    super(message);
  }

  public InvalidInputException(String message, Throwable cause) {
    super(message, cause);
  }
}
