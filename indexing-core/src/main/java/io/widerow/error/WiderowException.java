package io.widerow.error;

import org.jspecify.annotations.Nullable;

/**
 * The root of everything that Widerow throws for its own reasons. Messages hold no indexed value.
 */
public class WiderowException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /**
   * Creates the exception.
   *
   * @param message what failed, without any indexed value
   */
  public WiderowException(String message) {
    super(message);
  }

  /**
   * Creates the exception with a cause.
   *
   * @param message what failed, without any indexed value
   * @param cause the underlying failure, or null
   */
  public WiderowException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
