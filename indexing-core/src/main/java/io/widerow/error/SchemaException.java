package io.widerow.error;

/** The table, the helper tables, the catalog or the settings cannot carry the indexes asked for. */
public final class SchemaException extends WiderowException {
  private static final long serialVersionUID = 1;

  /**
   * Creates the exception.
   *
   * @param message what is wrong, and what to do
   */
  public SchemaException(String message) {
    super(message);
  }

  /**
   * Creates the exception with a cause.
   *
   * @param message what is wrong, and what to do
   * @param cause the underlying failure
   */
  public SchemaException(String message, Throwable cause) {
    super(message, cause);
  }
}
