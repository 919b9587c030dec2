package io.widerow.error;

/** Another entity holds the value. Nothing was written. */
public final class UniqueViolationException extends WiderowException {
  private static final long serialVersionUID = 1;

  private final String index;

  public UniqueViolationException(String index) {
    super("Another entity already holds this value of the unique index " + index);
    this.index = index;
  }

  public String index() {
    return index;
  }
}
