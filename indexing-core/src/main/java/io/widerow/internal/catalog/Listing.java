package io.widerow.internal.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import io.widerow.internal.cql.ConsistencyLevels;
import io.widerow.internal.index.RangeState;
import io.widerow.internal.key.CursorKeys;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What the catalog holds for one table at one revision. */
public record Listing(
    long revision,
    @Nullable UUID tableId,
    @Nullable CatalogHeader header,
    List<IndexEntry> entries) {
  /** The versions of one index, oldest first. */
  public List<IndexEntry> named(String name) {
    return entries.stream().filter(entry -> entry.name().equals(name)).toList();
  }

  /** The stored levels; null until a client of format 2 has opened the table for writing. */
  public @Nullable ConsistencyLevels levels() {
    return header == null ? null : header.levels();
  }

  /** The revision whose older leases must end before this client writes; 0 if there is none. */
  public long fence() {
    return header == null ? 0 : header.fence();
  }

  public CursorKeys cursorKeys() {
    if (header != null) {
      return header.cursorKeys();
    }
    byte[] secret = Objects.requireNonNullElseGet(format1Secret(), CursorKeys::randomSecret);
    return CursorKeys.of(secret, secret);
  }

  /**
   * A read-only client cannot store a secret for a table of format 1, so it derives one from two
   * random ids that only the catalog's readers know.
   */
  private byte @Nullable [] format1Secret() {
    return entries.isEmpty()
        ? null
        : Hashing.sha256().hashString(tableId + " " + entries.get(0).id(), UTF_8).asBytes();
  }

  /**
   * Adds the header if there is none. It gets {@code chosen} if it is new, or on {@code replace}.
   */
  Listing withLevels(ConsistencyLevels chosen, boolean replace, Duration lease) {
    return with(
        header == null
            ? CatalogHeader.create(chosen, format1Secret(), lease)
            : replace ? header.withLevels(chosen) : header);
  }

  /** The state of each listed index that has ever been moved. */
  Map<Long, RangeState> ranges() {
    return header == null
        ? Map.of()
        : Map.copyOf(
            Maps.filterKeys(
                header.ranges(), id -> entries.stream().anyMatch(entry -> entry.id() == id)));
  }

  Listing withRanges(long index, RangeState state) {
    Map<Long, RangeState> states = new HashMap<>(ranges());
    states.put(index, state);
    return with(requireNonNull(header).withRanges(states));
  }

  /** How long a read-only client may rely on this listing, from the start of its read. */
  Duration maxViewAge() {
    return Duration.ofMillis(
        header == null ? CatalogHeader.MAX_VIEW_MILLIS : header.maxViewMillis());
  }

  /** How long after a change every read-only client has stopped relying on an earlier listing. */
  public Duration readOnlyClientWait() {
    return Lease.withClockDrift(maxViewAge());
  }

  Listing withFence(long fence) {
    return with(requireNonNull(header).withFence(fence));
  }

  Listing with(List<IndexEntry> others) {
    return new Listing(revision, tableId, header, others);
  }

  private Listing with(CatalogHeader other) {
    return new Listing(revision, tableId, other, entries);
  }
}
