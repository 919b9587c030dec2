package io.widerow.error;

/** Another entity holds the value. Nothing was written. */
public final class UniqueViolationException extends WiderowException {
  private static final long serialVersionUID = 1;

  /** The name of the unique index. */
  private final String index;

  /**
   * Creates the exception.
   *
   * @param index the name of the unique index
   */
  public UniqueViolationException(String index) {
    super("Another entity already holds this value of the unique index " + index);
    this.index = index;
  }

  /** {@return the name of the unique index} */
  public String index() {
    return index;
  }
}
