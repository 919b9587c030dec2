package io.widerow.error;

/** The table, the helper tables, the catalog or the settings cannot carry the indexes asked for. */
public final class SchemaException extends WiderowException {
  private static final long serialVersionUID = 1;

  public SchemaException(String message) {
    super(message);
  }

  public SchemaException(String message, Throwable cause) {
    super(message, cause);
  }
}
