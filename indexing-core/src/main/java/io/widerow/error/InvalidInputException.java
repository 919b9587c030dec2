package io.widerow.error;

/** A value, column, timestamp or size that cannot be accepted. Nothing was written. */
public final class InvalidInputException extends WiderowException {
  private static final long serialVersionUID = 1;

  /**
   * Creates the exception.
   *
   * @param message what is wrong, without any indexed value
   */
  public InvalidInputException(String message) {
    super(message);
  }

  /**
   * Creates the exception with a cause.
   *
   * @param message what is wrong, without any indexed value
   * @param cause the underlying failure
   */
  public InvalidInputException(String message, Throwable cause) {
    super(message, cause);
  }
}
