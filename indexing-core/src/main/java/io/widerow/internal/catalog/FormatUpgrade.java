package io.widerow.internal.catalog;

import com.google.common.collect.Iterables;
import io.widerow.index.IndexState;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * The part of an upgrade that only changes the catalog. Rebuilding indexes is left to maintenance.
 */
final class FormatUpgrade {
  private FormatUpgrade() {}

  /** Gives each index whose keys have changed a write-only successor. Idempotent. */
  static List<IndexEntry> entriesOf(Listing listing, LongSupplier ids, LongSupplier initialFloor) {
    List<IndexEntry> entries = new ArrayList<>();
    for (IndexEntry entry : listing.entries()) {
      if (entry.isOutdated()
          && entry.state() != IndexState.DROPPING
          && entry.equals(Iterables.getLast(listing.named(entry.name())))) {
        // One that was ready stays until its successor is, since it knows who holds unique values.
        entries.add(entry.state() == IndexState.READY ? entry : entry.in(IndexState.DROPPING));
        entries.add(
            entry.successor(ids.getAsLong(), listing.revision() + 1, initialFloor.getAsLong()));
      } else {
        entries.add(entry);
      }
    }
    return entries;
  }
}
