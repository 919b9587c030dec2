package io.widerow.error;

/** A write that Cassandra did not acknowledge, after the library's own retries. */
public final class WriteFailedException extends WiderowException {
  private static final long serialVersionUID = 1;

  private final boolean mayHaveApplied;
  private final long timestamp;

  public WriteFailedException(boolean mayHaveApplied, long timestamp, Throwable cause) {
    super(
        (mayHaveApplied ? "The write may have been applied: " : "The write was not applied: ")
            + cause.getMessage(),
        cause);
    this.mayHaveApplied = mayHaveApplied;
    this.timestamp = timestamp;
  }

  /** False means that the entity is certainly unchanged by this write. */
  public boolean mayHaveApplied() {
    return mayHaveApplied;
  }

  /** In microseconds. A retry at this timestamp cannot overwrite a later write. */
  public long timestamp() {
    return timestamp;
  }
}
