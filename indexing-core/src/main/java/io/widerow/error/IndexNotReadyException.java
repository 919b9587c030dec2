package io.widerow.error;

/** The only index that serves the query is still being built, or is being dropped. */
public final class IndexNotReadyException extends WiderowException {
  private static final long serialVersionUID = 1;

  public IndexNotReadyException(String message) {
    super(message);
  }
}
