package io.widerow.error;

import org.jspecify.annotations.Nullable;

/** A request to Cassandra failed. The cause is the driver's exception. */
public final class RequestFailedException extends WiderowException {
  private static final long serialVersionUID = 1;

  /** What is known about the failure. */
  public enum Reason {
    /** Never reached a replica; worth retrying. */
    UNAVAILABLE,
    /** Timed out or lost its connection: a write may have been applied. */
    UNKNOWN_OUTCOME,
    /** Refused as invalid or unauthorised; a retry would be too. */
    REJECTED,
    /** A read met the server's tombstone limit. */
    TOO_MANY_TOMBSTONES
  }

  /** What is known about the failure. */
  private final Reason reason;

  /**
   * Creates the exception.
   *
   * @param reason what is known about the failure
   * @param message what failed, without any indexed value
   * @param cause the driver's exception, if there is one
   */
  public RequestFailedException(Reason reason, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
  }

  /** {@return what is known about the failure, and so whether a retry can help} */
  public Reason reason() {
    return reason;
  }
}
