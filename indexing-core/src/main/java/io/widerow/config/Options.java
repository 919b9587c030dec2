package io.widerow.config;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Immutable settings. The defaults are safe; {@code docs/options.md} says when to change one.
 *
 * <pre>{@code
 * Options options = Options.builder().readProfile("reads").createTables(false).build();
 * Widerow widerow = Widerow.on(session, options);
 * }</pre>
 */
public final class Options {
  private static final Options DEFAULTS = builder().build();

  private final Builder values;

  private Options(Builder values) {
    this.values = values;
  }

  /** {@return the default settings} */
  public static Options defaults() {
    return DEFAULTS;
  }

  /** {@return a builder that starts from the defaults} */
  public static Builder builder() {
    return new Builder();
  }

  /** {@return a builder that starts from these settings} */
  public Builder toBuilder() {
    return values.copy();
  }

  /** {@return the execution profile for reads, or empty for the session's default} */
  public Optional<String> readProfile() {
    return Optional.ofNullable(values.readProfile);
  }

  /** {@return the execution profile for writes, or empty for the session's default} */
  public Optional<String> writeProfile() {
    return Optional.ofNullable(values.writeProfile);
  }

  /** {@return the value of {@link Builder#replaceConsistency}} */
  public boolean replacesConsistency() {
    return values.replacesConsistency;
  }

  /** {@return the value of {@link Builder#createTables}} */
  public boolean createsTables() {
    return values.createsTables;
  }

  /** {@return the value of {@link Builder#clock(Clock)}} */
  public Clock clock() {
    return values.clock;
  }

  /** {@return the value of {@link Builder#lease(Duration)}} */
  public Duration lease() {
    return values.lease;
  }

  /** {@return the value of {@link Builder#ttlMargin(Duration)}} */
  public Duration ttlMargin() {
    return values.ttlMargin;
  }

  /** {@return the value of {@link Builder#maxRequestsInFlight(int)}} */
  public int maxRequestsInFlight() {
    return values.maxRequestsInFlight;
  }

  /** {@return the value of {@link Builder#maxUnsweptWrites(int)}} */
  public int maxUnsweptWrites() {
    return values.maxUnsweptWrites;
  }

  /** {@return the value of {@link Builder#maxWaitingOperations(int)}} */
  public int maxWaitingOperations() {
    return values.maxWaitingOperations;
  }

  /** {@return the value of {@link Builder#scanBudget(int)}} */
  public int scanBudget() {
    return values.scanBudget;
  }

  /** {@return whether a writing client surveys and moves ranges in the background} */
  public boolean movesRanges() {
    return values.movesRanges;
  }

  /** {@return the rows a second that background moves read and copy, for each index} */
  public int moveRate() {
    return values.moveRate;
  }

  /** {@return the most rows that a partition of an index should hold} */
  public int maxPartitionRows() {
    return values.maxPartitionRows;
  }

  /** {@return the value of {@link Builder#listener(WiderowListener)}} */
  public WiderowListener listener() {
    return values.listener;
  }

  /**
   * Collects settings. Not thread-safe. Each method refuses a value out of range at once, with
   * {@link IllegalArgumentException}.
   */
  public static final class Builder {
    private @Nullable String readProfile;
    private @Nullable String writeProfile;
    private boolean replacesConsistency;
    private boolean createsTables = true;
    private Clock clock = Clock.systemUTC();
    private Duration lease = Duration.ofSeconds(10);
    private Duration ttlMargin = Duration.ofMinutes(1);
    private int maxRequestsInFlight = 256;
    private int maxUnsweptWrites = 4096;
    private int maxWaitingOperations = 1_000_000;
    private int scanBudget = 100_000;
    private boolean movesRanges = true;
    private int moveRate = 50_000;
    private int maxPartitionRows = 100_000;
    private WiderowListener listener = WiderowListener.NONE;

    private Builder() {}

    /**
     * Sets the driver's execution profile for reads. Its consistency level counts only until the
     * table has stored levels of its own: see {@link #replaceConsistency}.
     *
     * @param name a profile of the session; by default, its default profile
     * @return this builder
     */
    public Builder readProfile(String name) {
      readProfile = requireNonNull(name);
      return this;
    }

    /**
     * As {@link #readProfile(String)}, for writes.
     *
     * @param name a profile of the session; by default, its default profile
     * @return this builder
     */
    public Builder writeProfile(String name) {
      writeProfile = requireNonNull(name);
      return this;
    }

    /**
     * Sets whether opening a table stores this client's consistency levels in place of the table's.
     * Otherwise every client uses those of the first that opened it for writing. Follow the steps
     * in {@code docs/options.md}, since other clients must be restarted.
     *
     * @param replace false by default
     * @return this builder
     */
    public Builder replaceConsistency(boolean replace) {
      replacesConsistency = replace;
      return this;
    }

    /**
     * Sets whether missing helper tables are created. With false no DDL is sent, and a missing
     * table is an error that gives its CQL.
     *
     * @param create true by default
     * @return this builder
     */
    public Builder createTables(boolean create) {
      createsTables = create;
      return this;
    }

    /**
     * Sets the source of write timestamps, for tests.
     *
     * @param source the system's clock by default
     * @return this builder
     */
    public Builder clock(Clock source) {
      clock = requireNonNull(source);
      return this;
    }

    /**
     * Sets how long this client may rely on its view of the catalog. Another client's new index
     * waits this long. It is renewed three times in that period.
     *
     * @param duration from 0.5 seconds to an hour; 10 seconds by default
     * @return this builder
     */
    public Builder lease(Duration duration) {
      lease = between("lease", duration, Duration.ofMillis(500), Duration.ofHours(1));
      return this;
    }

    /**
     * Sets how much longer index rows live than an expiring entity. It must cover the longest delay
     * of a write, with its retries, plus the difference between any two clocks.
     *
     * @param margin from 2 seconds to a day; a minute by default
     * @return this builder
     */
    public Builder ttlMargin(Duration margin) {
      ttlMargin = between("ttlMargin", margin, Duration.ofSeconds(2), Duration.ofDays(1));
      return this;
    }

    /**
     * Limits the requests that are sent and not yet answered; further ones wait. Every table on a
     * session shares the limit, and the first that is opened sets it.
     *
     * @param requests a positive number; 256 by default
     * @return this builder
     */
    public Builder maxRequestsInFlight(int requests) {
      maxRequestsInFlight = positive("maxRequestsInFlight", requests);
      return this;
    }

    /**
     * Limits the writes of one table that are running or await their clean-up; further ones wait. A
     * write counts once more for each 4 KiB.
     *
     * @param writes a positive number; 4,096 by default
     * @return this builder
     */
    public Builder maxUnsweptWrites(int writes) {
      maxUnsweptWrites = positive("maxUnsweptWrites", writes);
      return this;
    }

    /**
     * Limits the calls on one table that may wait their turn; further ones fail with {@link
     * io.widerow.error.TooBusyException}.
     *
     * @param operations a positive number; 1,000,000 by default
     * @return this builder
     */
    public Builder maxWaitingOperations(int operations) {
      maxWaitingOperations = positive("maxWaitingOperations", operations);
      return this;
    }

    /**
     * Limits the index rows that one page may discard before it returns early with a cursor.
     *
     * @param rows a positive number; 100,000 by default
     * @return this builder
     */
    public Builder scanBudget(int rows) {
      scanBudget = positive("scanBudget", rows);
      return this;
    }

    /**
     * Chooses whether this client surveys and moves ranges in the background. One that does not
     * still follows the moves of others. If no client does, run {@code maintenance().rebalance()}.
     *
     * @param move true by default
     * @return this builder
     */
    public Builder moveRanges(boolean move) {
      movesRanges = move;
      return this;
    }

    /**
     * Limits the background surveys and moves of each index.
     *
     * @param rowsPerSecond 50,000 by default
     * @return this builder
     * @throws IllegalArgumentException if it is not positive
     */
    public Builder moveRate(int rowsPerSecond) {
      moveRate = positive("moveRate", rowsPerSecond);
      return this;
    }

    /**
     * Sets the most rows that a partition of an index should hold; it should also hold at most a
     * thousand times as many bytes. Ranges split well before that, and a larger partition of any
     * layout is reported. Give every client of a table the same value.
     *
     * @param rows from 100 to 10,000,000; 100,000 by default
     * @return this builder
     * @throws IllegalArgumentException if it is out of range
     */
    public Builder maxPartitionRows(int rows) {
      checkArgument(
          rows >= 100 && rows <= 10_000_000,
          "maxPartitionRows must be from 100 to 10000000, not %s",
          rows);
      maxPartitionRows = rows;
      return this;
    }

    /**
     * Sets the receiver of metrics.
     *
     * @param newListener {@link WiderowListener#NONE} by default
     * @return this builder
     */
    public Builder listener(WiderowListener newListener) {
      listener = requireNonNull(newListener);
      return this;
    }

    /** {@return the settings, which later calls on this builder do not change} */
    public Options build() {
      return new Options(copy());
    }

    private Builder copy() {
      Builder copy = new Builder();
      copy.readProfile = readProfile;
      copy.writeProfile = writeProfile;
      copy.createsTables = createsTables;
      copy.replacesConsistency = replacesConsistency;
      copy.clock = clock;
      copy.lease = lease;
      copy.ttlMargin = ttlMargin;
      copy.maxRequestsInFlight = maxRequestsInFlight;
      copy.maxUnsweptWrites = maxUnsweptWrites;
      copy.maxWaitingOperations = maxWaitingOperations;
      copy.scanBudget = scanBudget;
      copy.movesRanges = movesRanges;
      copy.moveRate = moveRate;
      copy.maxPartitionRows = maxPartitionRows;
      copy.listener = listener;
      return copy;
    }

    private static int positive(String name, int value) {
      checkArgument(value > 0, "%s must be positive, not %s", name, value);
      return value;
    }

    private static Duration between(String name, Duration value, Duration least, Duration most) {
      checkArgument(
          value.compareTo(least) >= 0 && value.compareTo(most) <= 0,
          "%s must be from %s to %s, not %s",
          name,
          least,
          most,
          value);
      return value;
    }
  }
}
