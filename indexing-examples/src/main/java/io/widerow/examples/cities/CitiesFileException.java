package io.widerow.examples.cities;

import org.jspecify.annotations.Nullable;

/** A cities file cannot be read. The message names the file, the line and the cause. */
public final class CitiesFileException extends RuntimeException {
  private static final long serialVersionUID = 1;

  CitiesFileException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
