package io.widerow.testkit;

/** A cluster could not be started or reached. The message is one line, fit to show to a user. */
public final class ClusterException extends RuntimeException {
  private static final long serialVersionUID = 1;

  ClusterException(String message) {
    super(message);
  }

  ClusterException(String message, Throwable cause) {
    super(message, cause);
  }
}
