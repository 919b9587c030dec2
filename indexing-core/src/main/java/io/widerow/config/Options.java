package io.widerow.config;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Immutable settings. The defaults are safe; {@code docs/options.md} says when to change one. */
public final class Options {
  private static final Options DEFAULTS = builder().build();

  private final Builder values;

  private Options(Builder values) {
    this.values = values;
  }

  public static Options defaults() {
    return DEFAULTS;
  }

  public static Builder builder() {
    return new Builder();
  }

  public Builder toBuilder() {
    return values.copy();
  }

  public Optional<String> readProfile() {
    return Optional.ofNullable(values.readProfile);
  }

  public Optional<String> writeProfile() {
    return Optional.ofNullable(values.writeProfile);
  }

  public boolean replacesConsistency() {
    return values.replacesConsistency;
  }

  public boolean createsTables() {
    return values.createsTables;
  }

  public Clock clock() {
    return values.clock;
  }

  public Duration lease() {
    return values.lease;
  }

  public Duration ttlMargin() {
    return values.ttlMargin;
  }

  public int maxRequestsInFlight() {
    return values.maxRequestsInFlight;
  }

  public int maxUnsweptWrites() {
    return values.maxUnsweptWrites;
  }

  public int maxWaitingOperations() {
    return values.maxWaitingOperations;
  }

  public int scanBudget() {
    return values.scanBudget;
  }

  public WiderowListener listener() {
    return values.listener;
  }

  /** Not thread-safe. Each method refuses a bad value at once. */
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
    private WiderowListener listener = WiderowListener.NONE;

    private Builder() {}

    /** The driver's execution profile for reads. Unset, the session's default profile. */
    public Builder readProfile(String name) {
      readProfile = requireNonNull(name);
      return this;
    }

    /** The driver's execution profile for writes. Unset, the session's default profile. */
    public Builder writeProfile(String name) {
      writeProfile = requireNonNull(name);
      return this;
    }

    public Builder replaceConsistency(boolean replace) {
      replacesConsistency = replace;
      return this;
    }

    /** With false, no DDL is sent: a missing helper table is an error that gives its CQL. */
    public Builder createTables(boolean create) {
      createsTables = create;
      return this;
    }

    /** The source of write timestamps. */
    public Builder clock(Clock source) {
      clock = requireNonNull(source);
      return this;
    }

    /** How long a client may rely on its view of the catalog; a new index waits this long. */
    public Builder lease(Duration duration) {
      lease = between("lease", duration, Duration.ofMillis(500), Duration.ofHours(1));
      return this;
    }

    /** Must exceed both the clock skew between nodes and the longest delay of a request. */
    public Builder ttlMargin(Duration margin) {
      ttlMargin = between("ttlMargin", margin, Duration.ofSeconds(2), Duration.ofDays(1));
      return this;
    }

    /** Shared by every table on a session; the first table that is opened sets it. */
    public Builder maxRequestsInFlight(int requests) {
      maxRequestsInFlight = positive("maxRequestsInFlight", requests);
      return this;
    }

    /** Writes of one table that are running or await their clean-up; further ones wait. */
    public Builder maxUnsweptWrites(int writes) {
      maxUnsweptWrites = positive("maxUnsweptWrites", writes);
      return this;
    }

    /** Asynchronous calls on one table that may wait their turn; further ones are refused. */
    public Builder maxWaitingOperations(int operations) {
      maxWaitingOperations = positive("maxWaitingOperations", operations);
      return this;
    }

    /** Index rows that one page may discard before it returns early with a cursor. */
    public Builder scanBudget(int rows) {
      scanBudget = positive("scanBudget", rows);
      return this;
    }

    public Builder listener(WiderowListener newListener) {
      listener = requireNonNull(newListener);
      return this;
    }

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
