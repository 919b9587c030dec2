package io.widerow.error;

import org.jspecify.annotations.Nullable;

/**
 * The root of everything that Widerow throws for its own reasons. Messages hold no indexed value.
 */
public class WiderowException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public WiderowException(String message) {
    super(message);
  }

  public WiderowException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
