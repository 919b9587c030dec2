package io.widerow.error;

/** No index serves the query. The message gives the declaration of one that would. */
public final class NoIndexException extends WiderowException {
  private static final long serialVersionUID = 1;

  public NoIndexException(String message) {
    super(message);
  }
}
