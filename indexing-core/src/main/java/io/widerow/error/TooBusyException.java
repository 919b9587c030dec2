package io.widerow.error;

/**
 * More calls are waiting than the options allow, or those under way hold a quarter of the heap. The
 * operation was not started; try again once others have finished.
 */
public final class TooBusyException extends WiderowException {
  private static final long serialVersionUID = 1;

  /**
   * Creates the exception.
   *
   * @param message which limit was reached
   */
  public TooBusyException(String message) {
    super(message);
  }

  /** Has no stack trace, since a flood of refused calls must not itself fill the heap. */
  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }
}
