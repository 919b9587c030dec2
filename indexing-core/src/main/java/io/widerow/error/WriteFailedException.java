package io.widerow.error;

/**
 * A write that Cassandra did not acknowledge, after the library's own retries.
 *
 * <pre>{@code
 * try {
 *   users.save(ana);
 * } catch (WriteFailedException e) {
 *   users.withTimestamp(e.timestamp()).save(ana);
 * }
 * }</pre>
 *
 * <p>An append to a list is the one write that is not safe to repeat if it may have applied.
 */
public final class WriteFailedException extends WiderowException {
  private static final long serialVersionUID = 1;

  /** Whether the entity may have changed. */
  private final boolean mayHaveApplied;

  /** The write's timestamp, in microseconds. */
  private final long timestamp;

  /**
   * Creates the exception.
   *
   * @param mayHaveApplied whether the entity may have changed, or may yet
   * @param timestamp the write's timestamp, in microseconds since the epoch
   * @param cause the last failure
   */
  public WriteFailedException(boolean mayHaveApplied, long timestamp, Throwable cause) {
    super(
        (mayHaveApplied ? "The write may have been applied: " : "The write was not applied: ")
            + cause.getMessage(),
        cause);
    this.mayHaveApplied = mayHaveApplied;
    this.timestamp = timestamp;
  }

  /**
   * {@return whether the entity may have changed, or may yet} False means that this write certainly
   * leaves it unchanged.
   */
  public boolean mayHaveApplied() {
    return mayHaveApplied;
  }

  /**
   * {@return the write's timestamp, in microseconds since the epoch} A retry at this timestamp
   * cannot overwrite a later write.
   */
  public long timestamp() {
    return timestamp;
  }
}
