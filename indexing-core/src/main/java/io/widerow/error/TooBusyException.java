package io.widerow.error;

/** More operations are waiting than the options allow. The operation was not started. */
public final class TooBusyException extends WiderowException {
  private static final long serialVersionUID = 1;

  public TooBusyException(String message) {
    super(message);
  }

  /** Has no stack trace, since a flood of refused calls must not itself fill the heap. */
  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }
}
