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

  private final Reason reason;

  public RequestFailedException(Reason reason, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }
}
