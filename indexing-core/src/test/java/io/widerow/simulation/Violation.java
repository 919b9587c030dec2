package io.widerow.simulation;

import java.util.function.Supplier;

/** A broken promise. */
final class Violation extends RuntimeException {
  private static final long serialVersionUID = 1;

  Violation(String message, Throwable cause) {
    super(message, cause);
  }

  static void unless(boolean holds, Supplier<String> message) {
    if (!holds) {
      throw new Violation(message.get(), null);
    }
  }
}
