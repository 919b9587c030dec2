package io.widerow.simulation;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The expiring cells of one write, which retries and replays may have sent several times.
 *
 * <p>Each copy's TTL starts at its own coordinator. So a copy that timed out can surface after the
 * acknowledged one has expired, and Cassandra shows the value again for a few seconds. The promises
 * except those seconds, and here they are cut off. A copy that would last a whole margin longer is
 * left alone, for the oracle to find.
 */
final class Copies {
  private final Set<Cell> cells = new LinkedHashSet<>();
  private long expiredAt = Cell.NEVER;

  void landed(List<Cell> copy, long second) {
    copy.stream().filter(cell -> cell.ttl > 0).forEach(cells::add);
    expire(second);
  }

  void expire(long second) {
    if (cells.stream().anyMatch(cell -> cell.expiresAt <= second)
        && cells.stream()
            .noneMatch(cell -> cell.expiresAt > second && Integer.bitCount(cell.replicas) > 1)) {
      expiredAt = Math.min(expiredAt, second);
    }
    for (Cell cell : cells) {
      if (cell.expiresAt > expiredAt
          && cell.expiresAt - expiredAt < Client.TTL_MARGIN.toSeconds()) {
        cell.expiresAt = expiredAt;
      }
    }
  }
}
